import type { HostSpeed } from '@steadfetch/store';
import type { HostWait } from '../waiting.ts';

/**
 * It is `unknown` where a host waits for something that has no known end, such as an operator. `slowest` is the host
 * that the run will end with.
 */
export type TimeLeft =
  { type: 'estimate'; seconds: number; slowest: HostWait | undefined } | { type: 'unknown'; slowest: HostWait };

const OPEN_ENDED: HostWait['cause'][] = ['paused', 'breaker_open', 'route', 'sign_in', 'resolver'];

/**
 * A run ends when its slowest host does. Each host needs its wait plus its URLs at the pace that its limits allow, and
 * hosts that share limits take turns. The URLs that no wait or rate holds back also need their time at `recentRate`.
 */
export function timeLeft(
  pending: number,
  recentRate: number,
  hosts: HostWait[],
  speeds: HostSpeed[],
  now: number,
): TimeLeft | null {
  const stopped = hosts.find(({ cause }) => OPEN_ENDED.includes(cause));
  if (stopped) return { type: 'unknown', slowest: stopped };

  const gates = new Map<string, { waiting: number; working: number; host: HostWait }>();
  let unhindered = pending;
  for (const host of hosts) {
    const { target_host, gate, cause, urls, until, limits, runs } = host;
    const { seconds = 0, attempts_per_url = 1 } = speeds.find((speed) => speed.host === target_host) ?? {};
    const perRequest = Math.max(1 / (limits.rate ?? Infinity), seconds / limits.concurrency) * runs;
    const times = gates.get(gate) ?? { waiting: 0, working: 0, host };
    times.waiting = Math.max(times.waiting, until ? (Date.parse(until) - now) / 1000 : 0);
    times.working += urls * attempts_per_url * perRequest;
    gates.set(gate, times);
    if (cause !== 'concurrency') unhindered -= urls;
  }
  const [slowest] = [...gates.values()]
    .map(({ waiting, working, host }) => ({ host, seconds: waiting + working }))
    .sort((a, b) => b.seconds - a.seconds);
  const seconds = Math.max(recentRate > 0 ? unhindered / recentRate : 0, slowest?.seconds ?? 0);
  return seconds > 0 ? { type: 'estimate', seconds: Math.ceil(seconds), slowest: slowest?.host } : null;
}

import type { HostSpeed } from '@steadfetch/store';
import type { HostWait } from '../waiting.ts';

/** `unknown` where a host waits for something that has no known end, such as an operator. */
export type TimeLeft = { type: 'estimate'; seconds: number } | { type: 'unknown'; host: string };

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
  if (stopped) return { type: 'unknown', host: stopped.target_host };

  const gates = new Map<string, { waiting: number; working: number }>();
  let unhindered = pending;
  for (const { target_host, gate, cause, urls, until, limits, runs } of hosts) {
    const { seconds = 0, attempts_per_url = 1 } = speeds.find(({ host }) => host === target_host) ?? {};
    const perRequest = Math.max(1 / (limits.rate ?? Infinity), seconds / limits.concurrency) * runs;
    const times = gates.get(gate) ?? { waiting: 0, working: 0 };
    times.waiting = Math.max(times.waiting, until ? (Date.parse(until) - now) / 1000 : 0);
    times.working += urls * attempts_per_url * perRequest;
    gates.set(gate, times);
    if (cause !== 'concurrency') unhindered -= urls;
  }
  const byHosts = [...gates.values()].map(({ waiting, working }) => waiting + working);
  const seconds = Math.max(recentRate > 0 ? unhindered / recentRate : 0, ...byHosts);
  return seconds > 0 ? { type: 'estimate', seconds: Math.ceil(seconds) } : null;
}

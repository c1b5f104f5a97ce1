import { pausedBy, Rules, rulesOf } from '@steadfetch/config';
import type { HostState } from '@steadfetch/core';
import { limitsOf, stricter } from '@steadfetch/policy';
import type { Context } from './context.ts';

const SHARED = 'shared/';

export async function hostStates({ store, gate }: Context, most: number): Promise<HostState[]> {
  const [{ policy, holds, runs }, rows] = await Promise.all([store.fleet.controls(-1), store.progress.hosts(most)]);
  const rulesByRun = new Map(runs.map((run) => [run.id, rulesOf(policy, run)]));
  const fleetRules = new Rules(policy, {});
  const held = holds.filter((hold) => hold.kind === 'host').map((hold) => hold.name);
  const isHeld = pausedBy(held);
  const idle = held
    .filter((name) => !rows.some((row) => pausedBy([name])(row.host)))
    .map((host) => ({ host, pending: 0, runs: [] }));

  const hosts = [...rows.filter((row) => !row.host.startsWith(SHARED)), ...idle].map((row) => {
    const active = row.runs.flatMap((run) => rulesByRun.get(run) ?? []);
    const applying = (active.length > 0 ? active : [fleetRules]).map((rules) => rules.for(row.host));
    return { ...row, applying, gate: applying[0]?.gate ?? row.host };
  });
  const states = await gate.inspect(hosts.map(({ host, gate }) => ({ name: host, gate })));

  return states.map((state, i) => {
    const { host, pending, applying, gate } = hosts[i] as (typeof hosts)[number];
    const limits = applying.map(({ settings }) => limitsOf(settings)).reduce(stricter);
    const open = Object.values(state.breakers ?? {}).find((breaker) => breaker.opened);
    const time = (ms: number | undefined): string | null => (ms ? new Date(ms).toISOString() : null);
    return {
      host,
      backlog: pending,
      in_flight: state.inFlight,
      breaker: open ? 'open' : 'closed',
      breaker_error: open?.error ?? null,
      probe_at: pending > 0 ? time(open?.probeAt) : null,
      paused: held.includes(host) || isHeld(host) || applying.some(({ settings }) => settings.paused),
      paused_until: time(state.pausedUntil),
      max_concurrency: limits.concurrency,
      max_rate: limits.rate,
      learnt_concurrency: state.concurrency ?? null,
      learnt_rate: state.rate === undefined ? null : Number(state.rate.toPrecision(3)),
      shared_with: gate.startsWith(SHARED) ? gate.slice(SHARED.length) : null,
    };
  });
}

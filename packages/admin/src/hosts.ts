import { pausedBy, Rules, rulesOf, sharedPatternOf } from '@steadfetch/config';
import type { HostState } from '@steadfetch/core';
import { type SavedState, trippedBreakers } from '@steadfetch/gate';
import { limitsOf, type Pace, stricter } from '@steadfetch/policy';
import type { Context } from './context.ts';
import { crawlDelays } from './crawl-delays.ts';

/** The gate's own rate is no finding about the host, as the search for a higher limit may take it to twice the estimate. */
export function learntRate({ rate, pace }: SavedState): number | null {
  if (rate === undefined) return null;
  const { estimate }: Partial<Pace> = JSON.parse(pace ?? '{}');
  return Number(Math.min(rate, estimate?.limit ?? rate).toPrecision(3));
}

export async function hostStates({ store, gate }: Context, most: number): Promise<HostState[]> {
  const [{ policy, holds, runs }, rows] = await Promise.all([store.fleet.controls(-1), store.progress.hosts(most)]);
  const rulesByRun = new Map(runs.map((run) => [run.id, { name: run.name, rules: rulesOf(policy, run) }]));
  const fleetRules = new Rules(policy, {});
  const held = holds.filter((hold) => hold.kind === 'host').map(({ name }) => ({ name, covers: pausedBy([name]) }));
  // A pause that covers none of the hosts is listed under its own name.
  const pauses = held
    .filter(({ name, covers }) => !rows.some(({ host }) => host === name || covers(host)))
    .map(({ name }) => ({ host: name, pending: 0, runs: [] }));

  const hosts = [...rows.filter((row) => !sharedPatternOf(row.host)), ...pauses].map((row) => {
    const active = row.runs.flatMap((run) => rulesByRun.get(run) ?? []);
    const applying = (active.length > 0 ? active : [{ rules: fleetRules }]).map(({ rules }) => rules.for(row.host));
    return {
      ...row,
      runIds: row.runs,
      runs: active.map(({ name }) => name),
      applying,
      gate: applying[0]?.gate ?? row.host,
    };
  });
  const [states, crawlDelayOf] = await Promise.all([
    gate.inspect(hosts.map(({ host, gate }) => ({ name: host, gate }))),
    crawlDelays(
      store,
      hosts.map(({ host }) => host),
    ),
  ]);

  return states.map((state, i) => {
    const { host, pending, runs, runIds, applying, gate } = hosts[i] as (typeof hosts)[number];
    const limits = applying.map(({ settings }) => limitsOf(settings)).reduce(stricter);
    const [open] = trippedBreakers(state, runIds);
    const time = (ms: number | undefined): string | null => (ms ? new Date(ms).toISOString() : null);
    const pausedAs = held.filter(({ name, covers }) => name === host || covers(host)).map(({ name }) => name);
    const byPolicy = applying.every(({ settings }) => settings.paused);
    return {
      host,
      backlog: pending,
      in_flight: state.inFlight,
      breaker: open ? 'open' : 'closed',
      breaker_error: open?.error ?? null,
      probe_at: pending > 0 ? time(open?.probeAt) : null,
      paused: pausedAs.length > 0 || byPolicy,
      paused_until: time(state.pausedUntil),
      max_concurrency: limits.concurrency,
      max_rate: limits.rate,
      learnt_concurrency: state.concurrency ?? null,
      learnt_rate: learntRate(state),
      shared_with: sharedPatternOf(gate),
      paused_as: pausedAs,
      paused_by_policy: byPolicy,
      paused_in: runs.filter((_, run) => applying[run]?.settings.paused),
      crawl_delay_seconds: Math.max(...applying.map(({ settings }) => crawlDelayOf(host, settings) ?? 0)) || null,
      runs,
    };
  });
}

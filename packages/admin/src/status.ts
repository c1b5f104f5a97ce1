import { pausedBy, type Rules, rulesOf } from '@steadfetch/config';
import {
  FLEET_QUEUE,
  NotFoundError,
  ServiceError,
  type ServiceOutage,
  type Status,
  type Waiting,
} from '@steadfetch/core';
import type { SavedState } from '@steadfetch/gate';
import { concurrencyDetail, limitsOf, pausedDetail, rateDetail, stricter } from '@steadfetch/policy';
import type { LaneRow, RunRow, Store } from '@steadfetch/store';

const MOST_WAITING = 20;
/** A worker that has sent no heartbeat for this long has missed several. */
const SILENT_MS = 2000;

export const pendingOf = (run: RunRow): number => run.total - run.ok - run.failed - run.skipped;

export const briefStatus = (run: RunRow): Status => ({
  run_id: run.name,
  state: run.state,
  total: run.total,
  ok: run.ok,
  failed: run.failed,
  skipped: run.skipped,
  pending: pendingOf(run),
  undelivered: run.undelivered,
  requests: run.requests,
  bytes: run.bytes,
  cost: Number(run.cost.toPrecision(10)),
  workers: run.workers,
  created_at: run.created_at.toISOString(),
  last_progress_at: run.progress_at?.toISOString() ?? null,
  blocked_reason: run.blocked_reason,
  outage: null,
  waiting: [],
  not_followed: run.not_followed,
  broken_chains: run.broken_chains,
  skipped_duplicates: run.skipped_duplicates,
  link_checks: run.link_checks,
});

/** Answers "why is it not faster?" for one host. */
function causeOf(
  lane: LaneRow,
  run: RunRow,
  rules: Rules,
  held: boolean,
  otherRuns: { name: string; rules: Rules }[],
): Pick<Waiting, 'cause' | 'detail'> & { until?: Date | null } {
  const { settings } = rules.for(lane.host);
  if (run.state === 'paused')
    return { cause: 'paused', detail: `the run is paused; to go on: steadfetch resume ${run.name}` };
  if (settings.paused || held) return { cause: 'paused', detail: pausedDetail(lane.host, settings.paused) };
  if (lane.cause && lane.cause !== 'paused') return { cause: lane.cause, detail: lane.detail ?? '', until: lane.until };
  if (lane.queued === 0 && lane.resting > 0) {
    return {
      cause: 'backoff',
      detail: 'retries are backing off; see base_backoff_seconds and max_backoff_seconds',
      until: lane.due_at,
    };
  }
  if (run.workers === 0)
    return { cause: 'concurrency', detail: run.queue === FLEET_QUEUE ? 'no worker is alive' : 'its fetch has stopped' };
  if (lane.starved)
    return { cause: 'concurrency', detail: "the workers' slots are all in use; add workers or raise --concurrency" };
  const own = { name: run.name, limits: limitsOf(settings) };
  const all = [own, ...otherRuns.map(({ name, rules }) => ({ name, limits: limitsOf(rules.for(lane.host).settings) }))];
  const configured = all.map(({ limits }) => limits).reduce(stricter);
  const whose = (key: 'rate' | 'concurrency'): string => {
    const strictest = all.find(({ limits }) => limits[key] === configured[key]);
    return strictest === own ? '' : ` in run ${strictest?.name}, which is on this host too`;
  };
  const learnt: SavedState = lane.memory ?? {};
  const { rate, concurrency } = stricter(configured, {
    concurrency: learnt.concurrency ?? Infinity,
    rate: learnt.rate ?? null,
  });
  // A rate that needs every slot to be reached is not what holds the host back.
  if (rate !== null && (lane.queued <= concurrency || rate < 50))
    return { cause: 'rate', detail: rateDetail(rate, configured) + whose('rate') };
  return { cause: 'concurrency', detail: concurrencyDetail(concurrency, configured) + whose('concurrency') };
}

export async function rowOf(store: Store, name: string): Promise<RunRow> {
  const run = await store.progress.run(name);
  if (!run) throw new NotFoundError(`there is no run "${name}"; \`steadfetch status\` lists the runs`);
  return run;
}

/** The service that all of a run's workers are waiting for, if any. */
async function outageOf(store: Store, run: RunRow): Promise<ServiceOutage | null> {
  const workers = (await store.fleet.workers()).filter(({ queue }) => queue === run.queue);
  const heard = workers.filter(({ silent_ms }) => silent_ms < SILENT_MS);
  if (heard.length > 0) return heard.every(({ outage }) => outage) ? (heard[0]?.outage ?? null) : null;
  // A Postgres that refuses every write refuses the heartbeats too, so the workers cannot say it themselves.
  try {
    await store.ledger.testWrite();
    return null;
  } catch (error) {
    if (error instanceof ServiceError) return { service: 'Postgres', cause: error.message };
    throw error;
  }
}

export async function statusOf(store: Store, name: string): Promise<Status> {
  const run = await rowOf(store, name);
  if (pendingOf(run) + run.link_checks.pending === 0 || (run.state !== 'running' && run.state !== 'paused'))
    return briefStatus(run);
  const outage = run.state === 'running' ? await outageOf(store, run) : null;
  if (outage) return { ...briefStatus(run), outage };
  const lanes = await store.progress.lanes(run, MOST_WAITING);
  const { policy, holds, runs } = await store.fleet.controls(null, [
    ...new Set(lanes.flatMap((lane) => lane.other_runs ?? [])),
  ]);
  const others = runs.map((other) => ({ ...other, rules: rulesOf(policy, other) }));
  const rules = rulesOf(policy, run);
  const isHeld = pausedBy(holds.filter((hold) => hold.kind === 'host').map((hold) => hold.name));
  const waiting = lanes.map((lane): Waiting => {
    const otherRuns = others.filter((other) => lane.other_runs?.includes(other.id));
    const { cause, detail, until } = causeOf(lane, run, rules, isHeld(lane.host), otherRuns);
    return { target_host: lane.host, cause, urls: lane.pending, until: until?.toISOString() ?? null, detail };
  });
  return { ...briefStatus(run), waiting };
}

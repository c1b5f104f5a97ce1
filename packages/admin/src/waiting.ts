// Answers "why is it not faster?" for each of a run's hosts.
import { pausedBy, rulesOf } from '@steadfetch/config';
import { FLEET_QUEUE, type Settings, type Waiting } from '@steadfetch/core';
import type { SavedState } from '@steadfetch/gate';
import {
  concurrencyDetail,
  domainConcurrencyOf,
  domainDetail,
  type Limits,
  limitsOf,
  pausedDetail,
  rateDetail,
  stricter,
} from '@steadfetch/policy';
import type { LaneRow, RunRow, Store } from '@steadfetch/store';
import { crawlDelays } from './crawl-delays.ts';

export interface HostWait extends Waiting {
  gate: string;
  /** The strictest of what is configured, learnt, and asked for by robots.txt. */
  limits: Limits;
  /** How many runs share those limits, this one included. */
  runs: number;
}

type Explanation = Pick<Waiting, 'cause' | 'detail'> & { until?: Date | null };

/** What keeps a lane from working at its limits, if anything does. */
function obstacleOf(lane: LaneRow, run: RunRow, settings: Settings, held: boolean): Explanation | null {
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
  if (run.archive_behind)
    return {
      cause: 'concurrency',
      detail: 'too many bodies wait for the archive; fetching goes on as they are written',
    };
  if (lane.full_domain) {
    const detail = domainDetail({ name: lane.full_domain, concurrency: domainConcurrencyOf(settings) });
    return { cause: 'concurrency', detail };
  }
  if (lane.starved)
    return { cause: 'concurrency', detail: "the workers' slots are all in use; add workers or raise --concurrency" };
  return null;
}

/** The limits in force on a lane, and the one that holds it back. `all` has the run's own first, then other runs'. */
function limitOf(
  lane: LaneRow,
  all: { name: string; limits: Limits }[],
  crawlDelay: number | null,
): Explanation & { limits: Limits } {
  const configured = all.map(({ limits }) => limits).reduce(stricter);
  const whose = (key: 'rate' | 'concurrency'): string => {
    const strictest = all.find(({ limits }) => limits[key] === configured[key]);
    return strictest === all[0] ? '' : ` in run ${strictest?.name}, which is on this host too`;
  };
  const learnt: SavedState = lane.memory ?? {};
  const limits = [
    configured,
    { concurrency: learnt.concurrency ?? Infinity, rate: learnt.rate ?? null },
    { concurrency: Infinity, rate: crawlDelay && 1 / crawlDelay },
  ].reduce(stricter);
  const { rate, concurrency } = limits;
  // A rate that needs every slot to be reached is not what holds the host back.
  if (rate !== null && (lane.queued <= concurrency || rate < 50))
    return { limits, cause: 'rate', detail: rateDetail(rate, configured, crawlDelay) + whose('rate') };
  return { limits, cause: 'concurrency', detail: concurrencyDetail(concurrency, configured) + whose('concurrency') };
}

/** Up to `most` hosts of a run: those that wait for a known cause, then those with the most URLs pending. */
export async function hostWaits(store: Store, run: RunRow, most: number): Promise<HostWait[]> {
  const lanes = await store.progress.lanes(run, most);
  const [{ policy, holds, runs }, crawlDelayOf] = await Promise.all([
    store.fleet.controls(null, [...new Set(lanes.flatMap((lane) => lane.other_runs ?? []))]),
    crawlDelays(
      store,
      lanes.map((lane) => lane.host),
    ),
  ]);
  const own = { ...run, rules: rulesOf(policy, run) };
  const others = runs.map((other) => ({ ...other, rules: rulesOf(policy, other) }));
  const isHeld = pausedBy(holds.filter((hold) => hold.kind === 'host').map((hold) => hold.name));
  return lanes.map((lane) => {
    const { host, gate, pending } = lane;
    const { settings } = own.rules.for(host);
    const sharing = [own, ...others.filter(({ id }) => lane.other_runs?.includes(id))];
    const configured = sharing.map(({ name, rules }) => ({ name, limits: limitsOf(rules.for(host).settings) }));
    const limit = limitOf(lane, configured, crawlDelayOf(host, settings));
    const { cause, detail, until } = obstacleOf(lane, run, settings, isHeld(host)) ?? limit;
    return {
      target_host: host,
      cause,
      urls: pending,
      until: until?.toISOString() ?? null,
      detail,
      gate,
      limits: limit.limits,
      runs: sharing.length,
    };
  });
}

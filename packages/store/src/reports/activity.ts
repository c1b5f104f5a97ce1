import { FLEET_QUEUE, type RouteDefinition, type RunState } from '@steadfetch/core';
import type { Database } from '../database/database.ts';

/** A run's outcomes in the `seconds` from `at`, which is in seconds since 1970. */
export interface Bucket {
  at: number;
  seconds: number;
  ok: number;
  failed: number;
  skipped: number;
  retried: number;
}

export interface FleetTotals {
  runs: Partial<Record<RunState, number>>;
  pending: number;
  /** Over all runs that are kept, also those of a `fetch`, since the fleet may have handed one over. */
  failed: number;
  undelivered: number;
  workers: number;
  slots: number;
  busy: number;
  stalled_seconds: number;
}

const RATE_SECONDS = 15;

/** A run's whole life in at most `most` equal spans. Those in which nothing happened are left out. */
export function outcomesOverTime(db: Database, run: number, most: number): Promise<Bucket[]> {
  return db.rows(
    `with span as materialized (
       select date_part('epoch', min(at)) as start, ceil((date_part('epoch', max(at) - min(at)) + 1) / $2) as seconds
       from steadfetch.progress where run = $1)
     select start + floor((date_part('epoch', at) - start) / seconds) * seconds as at, seconds,
       sum(ok) as ok, sum(failed) as failed, sum(skipped) as skipped, sum(retried) as retried
     from steadfetch.progress, span where run = $1 group by 1, 2 order by 1`,
    [run, most],
  );
}

/** URLs that a run has finished a second, of late. */
export async function recentRate(db: Database, run: number): Promise<number> {
  const [row] = await db.rows<{ rate: number }>(
    `select coalesce(sum(ok + failed), 0) / least(${RATE_SECONDS}, greatest(1,
       date_part('epoch', now() - (select min(at) from steadfetch.progress where run = $1)))) as rate
     from steadfetch.progress where run = $1 and at > now() - interval '${RATE_SECONDS} seconds'`,
    [run],
  );
  return row?.rate ?? 0;
}

export interface RouteSpend {
  route: string;
  /** As its runs' own policies define it. It is null for the fleet's route, or a built-in one. */
  definition: RouteDefinition | null;
  /** The latest few of them. */
  runs: string[];
  requests: number;
  bytes: number;
  cost: number;
}

const MOST_RUN_NAMES = 4;

/** What each route has carried, over all runs that are kept. */
export function routeSpend(db: Database): Promise<RouteSpend[]> {
  return db.rows(
    `select route, definition::json, sum(requests) as requests, sum(bytes) as bytes, sum(cost) as cost,
       (array_agg(name order by id desc))[1:${MOST_RUN_NAMES}] as runs
     from (select s.*, r.id, r.name, (r.policy -> 'routes' -> s.route)::text as definition
           from steadfetch.route_spend s join steadfetch.runs r on r.id = s.run where r.expires_at is null) spend
     group by route, spend.definition order by cost desc, bytes desc limit 200`,
  );
}

/** The fleet's open runs and live workers. A `fetch` is no part of it. */
export async function fleetTotals(db: Database): Promise<FleetTotals> {
  const [totals] = await db.rows<FleetTotals>(
    `with open as (select *, steadfetch.unfinished(r) as pending from steadfetch.runs r
       where closed_at is null and queue = $1 and expires_at is null)
     select count(*) as workers, coalesce(sum(slots), 0) as slots, coalesce(sum(busy), 0) as busy,
       (select coalesce(json_object_agg(state, n), '{}') from (select state, count(*) as n from open group by 1) s) as runs,
       (select coalesce(sum(pending), 0) from open) as pending,
       (select coalesce(sum(failed), 0) from steadfetch.runs where expires_at is null) as failed,
       (select coalesce(sum(undelivered), 0) from steadfetch.runs where queue = $1) as undelivered,
       (select coalesce(max(date_part('epoch', now() - coalesce(progress_at, created_at))), 0) from open
         where state = 'running' and pending > 0) as stalled_seconds
     from steadfetch.live_workers where queue = $1`,
    [FLEET_QUEUE],
  );
  return totals as FleetTotals;
}

/** The runs that are blocked because a route cannot be used. */
export function routeBlocks(db: Database): Promise<{ run: string; route: string; reason: string }[]> {
  return db.rows(
    `select name as run, blocked_route as route, blocked_reason as reason from steadfetch.runs
     where closed_at is null and blocked_route is not null order by id`,
  );
}

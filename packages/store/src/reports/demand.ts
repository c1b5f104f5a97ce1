import { FLEET_QUEUE, type JsonObject } from '@steadfetch/core';
import type { Database } from '../database/database.ts';

/** What one run has for one host. */
export interface Demand {
  run: number;
  host: string;
  gate: string;
  /** URLs that are jobs and are not backing off, as far as a live worker could be holding them. */
  taken: number;
  /** URLs that could start, up to the lane's window. A session's later steps are not among them. */
  available: number;
  /** It waits for a time that has not come, or has a probe to send and nothing more. */
  waiting: boolean;
  probing: boolean;
  memory: JsonObject | null;
  /** How many lanes it stands for. */
  weight: number;
}

const SAMPLE = 2000;
/** Counting stops here, far past what any fleet has slots for. */
const MOST_LANES = 100_000;

/** A sample of the run `r`'s lanes among those whose ids `query` gives. */
const sampleOf = (query: string): string => `
  select id, n::float8 / least(n, r.share) as weight
  from (select count(*) as n from (${query} limit ${MOST_LANES}) counted) c, (${query} limit r.share) sample`;

const STARVED =
  'select lane as id from steadfetch.starved_lanes where run = r.id and not parked order by priority desc, since, lane';
const OTHERS = `select id from (select id from steadfetch.lanes where run = r.id and live order by id limit ${MOST_LANES}) l
  where not exists (select from steadfetch.starved_lanes where lane = l.id and not parked offset 0)`;

/** The lanes of the fleet's running runs, or a sample of them. It needs no worker to be alive. */
export function demandOf(db: Database): Promise<Demand[]> {
  return db.rows(
    `with running as (
       select id, greatest(10, ${SAMPLE} / count(*) over ()) as share from steadfetch.runs
       where closed_at is null and queue = $1 and state = 'running'
     ), due as materialized (
       select lane, count(*) as jobs from steadfetch.open_claims
       where queue = $1 and not cancelled and coalesce(due_at <= now(), true) group by lane)
     select l.run, l.host, l.gate, sample.weight, w.waiting, w.probing,
       case when exists (select from steadfetch.live_workers where queue = $1) then coalesce(jobs, 0) else 0 end as taken,
       coalesce(jobs, 0) + (select count(*) from steadfetch.backlog_head(l.id, c.cursor, c.size)) as available,
       (select memory from steadfetch.hosts where name = l.gate)
     from running r
     cross join lateral ((${sampleOf(OTHERS)}) union all (${sampleOf(STARVED)})) sample
     cross join lateral (select * from steadfetch.lanes where id = sample.id limit 1) l
     cross join steadfetch.counters_of(l.id) c
     left join due on due.lane = l.id
     cross join lateral (
       select coalesce(bool_or(wake_at > now()), false) as waiting, coalesce(bool_or(probe is not null), false) as probing
       from steadfetch.waits where gate = l.gate and queue = $1 and lane in (0, l.id)) w`,
    [FLEET_QUEUE],
  );
}

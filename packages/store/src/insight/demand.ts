import { FLEET_QUEUE, type JsonObject } from '@steadfetch/core';
import type { Database } from '../database.ts';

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

/** Each half has an index of its own. */
const half = (where: string, order: string): string => `
  select l.*, n::float8 / least(n, r.share) as weight
  from (select count(*) as n from (select from steadfetch.lanes where run = r.id and ${where} order by ${order} limit ${MOST_LANES}) c) c,
    (select * from steadfetch.lanes where run = r.id and ${where} order by ${order} limit r.share) l`;

/** The lanes of the fleet's running runs, or a sample of them. It needs no worker to be alive. */
export function demandOf(db: Database): Promise<Demand[]> {
  return db.rows(
    `with running as (
       select id, greatest(10, ${SAMPLE} / count(*) over ()) as share from steadfetch.runs
       where closed_at is null and queue = $1 and state = 'running'
     ), due as materialized (
       select lane, count(*) as jobs from steadfetch.claims where queue = $1 and coalesce(due_at <= now(), true) group by lane)
     select l.run, l.host, l.gate, l.weight, w.waiting, w.probing,
       case when exists (select from steadfetch.live_workers where queue = $1) then coalesce(jobs, 0) else 0 end as taken,
       coalesce(jobs, 0) + (select count(*) from (select from steadfetch.backlog where lane = l.id order by rank, seq limit l.size) b) as available,
       (select memory from steadfetch.hosts where name = l.gate)
     from running r cross join lateral (
       (${half('live and starved_at is null', 'id')}) union all (${half('starved_at is not null', 'priority desc, starved_at, id')})) l
     left join due on due.lane = l.id
     cross join lateral (
       select coalesce(bool_or(wake_at > now()), false) as waiting, coalesce(bool_or(probe is not null), false) as probing
       from steadfetch.waits where gate = l.gate and queue = $1 and lane in (0, l.id)) w`,
    [FLEET_QUEUE],
  );
}

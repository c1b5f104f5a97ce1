import { type Layer, RESULT_STATES, type Reason, type ResultState } from '@steadfetch/core';
import type { Database } from '../database/database.ts';
import { CAUSE_ID, conditionOf, METHOD, UNSAFE, type UrlSet } from '../results/filter.ts';

export interface UrlRow {
  position: number;
  idem_key: string;
  url: string;
  state: ResultState;
  host: string;
  method: string;
  attempts: number;
  reason: Reason | null;
  layer: Layer | null;
  error: string | null;
  http_status: number | null;
  /** The bytes of its stored body and data. */
  size: number;
  depth: number;
  found_on: { url: string; position: number } | null;
}

export interface UrlCount {
  urls: number;
  /** How many of them a retry would send again although the site may have acted on them. */
  unsafe: number;
}

export type DepthCount = Record<'depth' | ResultState, number>;

export interface UrlGroup {
  host: string;
  reason: Reason;
  layer: Layer | null;
  status: number | null;
  urls: number;
  /** Its most common errors. */
  causes: { id: string; error: string | null; urls: number }[];
  /** The URLs of all groups, also of those past the limit. */
  total: number;
}

/** Where a page of a list begins or ends, as a place in the run's input. */
export type Cursor = { after: number } | { before: number };

const MOST_CAUSES = 3;

/** Up to `most` URLs of a set on one side of the cursor, in input order. */
export function listUrls(db: Database, run: number, set: UrlSet, cursor: Cursor, most: number): Promise<UrlRow[]> {
  const [side, order, position] = 'after' in cursor ? ['>', 'asc', cursor.after] : ['<', 'desc', cursor.before];
  const values: unknown[] = [run, position, most];
  return db.rows(
    `select seq as position, encode(key, 'hex') as idem_key, url, state, host, ${METHOD} as method, attempts, reason, layer, error,
       http_status, size, depth, (select json_build_object('url', url, 'position', seq) from steadfetch.urls
         where run = $1 and seq = u.found_on) as found_on
     from (select * from steadfetch.urls u where ${conditionOf(set, values)} and seq ${side} $2 order by seq ${order} limit $3) u
     order by seq`,
    values,
  );
}

export async function countUrls(db: Database, run: number, set: UrlSet): Promise<UrlCount> {
  const values: unknown[] = [run];
  const [count] = await db.rows<UrlCount>(
    `select count(*) as urls, count(*) filter (where ${UNSAFE}) as unsafe from steadfetch.urls u where ${conditionOf(set, values)}`,
    values,
  );
  return count as UrlCount;
}

/** Whether the run has a URL of any host but this one. */
export async function hasOtherHost(db: Database, run: number, host: string): Promise<boolean> {
  const rows = await db.rows(`select 1 from steadfetch.urls u where ${conditionOf({}, [])} and host <> $2 limit 1`, [
    run,
    host,
  ]);
  return rows.length > 0;
}

export function countByDepth(db: Database, run: number): Promise<DepthCount[]> {
  const states = RESULT_STATES.map((state) => `count(*) filter (where state = '${state}') as ${state}`);
  return db.rows(`select depth, ${states} from steadfetch.urls u where ${conditionOf({}, [])} group by 1 order by 1`, [
    run,
  ]);
}

/**
 * A set of failed or skipped URLs by host, reason and layer, the largest groups first. The status divides a group only
 * where it is the reason. In an outage, for example, it says only whether a URL was tried before the breaker opened.
 */
export function urlGroups(db: Database, run: number, set: UrlSet, most: number): Promise<UrlGroup[]> {
  const values: unknown[] = [run, most];
  return db.rows(
    `with causes as materialized (
       select host, reason, layer, case when reason = 'http_status' then http_status end as status,
         error, count(*) as urls, min(seq) as first
       from steadfetch.urls u where ${conditionOf(set, values)} group by 1, 2, 3, 4, 5)
     select host, reason, layer, status, urls, total, (select json_agg(c) from (
         select ${CAUSE_ID} as id, error, urls from causes where host = g.host and reason = g.reason
           and layer is not distinct from g.layer and status is not distinct from g.status
         order by urls desc, first limit ${MOST_CAUSES}) c) as causes
     from (select host, reason, layer, status, sum(urls) as urls, (select sum(urls) from causes) as total, min(first) as first
           from causes group by 1, 2, 3, 4 order by urls desc, first limit $2) g`,
    values,
  );
}

/** What the ledger has of the URL that a job names. */
export interface JobUrl {
  run_id: string;
  method: string;
  state: ResultState;
  unsafe: boolean;
}

/** One answer for each job, in their order: null where its run has been pruned. */
export async function urlsOfJobs(db: Database, jobs: { run: number; seq: number }[]): Promise<(JobUrl | null)[]> {
  const rows = await db.rows<{ found: JobUrl | null }>(
    `select (select json_build_object('run_id', (select name from steadfetch.runs where id = j.run), 'method', ${METHOD},
         'state', state, 'unsafe', ${UNSAFE}) from steadfetch.urls u where u.run = j.run and u.seq = j.seq) as found
     from unnest($1::int[], $2::int[]) with ordinality j (run, seq, n) order by n`,
    [jobs.map((job) => job.run), jobs.map((job) => job.seq)],
  );
  return rows.map((row) => row.found);
}

/** Those of the tickets whose deliveries the ledger still has. A delivery that is sent again gets a new ticket. */
export async function knownDeliveries(db: Database, tickets: number[]): Promise<Set<number>> {
  const rows = await db.rows<{ ticket: number }>('select ticket from steadfetch.deliveries where ticket = any($1)', [
    tickets,
  ]);
  return new Set(rows.map((row) => row.ticket));
}

import { removeResults } from '../copies/prune.ts';
import type { Database } from '../database/database.ts';
import { likePattern } from '../database/like.ts';

export interface PruneOptions {
  /** Only the runs whose names match, such as `shop-*`. The default is all runs. */
  pattern?: string;
  olderThanSeconds: number;
  dryRun?: boolean;
}

export interface Pruned {
  /** The runs that were removed, or with `dryRun` would be. */
  runs: string[];
  urls: number;
}

const BATCH = 1000;

/** The tables with a `run` column whose rows need only be deleted. Claims go first, so that no late commit adds a row. */
const TABLES = [
  'claims',
  'evidence',
  'deliveries',
  'progress',
  'route_spend',
  'sessions',
  'producers',
  'waits',
  'field_counts',
  'crawls',
  'deep_links',
  'redirects',
];

/** Each statement deletes a batch of the rows of the runs `$1`, and gives a row unless there were none left. */
const REMOVALS = [
  ...TABLES.map(
    (table) => `delete from steadfetch.${table}
      where ctid = any(array(select ctid from steadfetch.${table} where run = any($1::int[]) limit ${BATCH})) returning 1`,
  ),
  `with gone as (delete from steadfetch.lanes where ctid = any(array(select ctid from steadfetch.lanes where run = any($1::int[]) limit ${BATCH})) returning id),
     starved as (delete from steadfetch.starved_lanes where lane = any(array(table gone)))
   delete from steadfetch.lane_counters where lane = any(array(table gone)) returning 1`,
];

/** A finished run that no open run compares itself with. Results that other runs have as copies outlast their run. */
const prunable = (seconds: string): string => `closed_at < now() - ${seconds} * interval '1 second' and not exists (
  select from steadfetch.runs later where later.closed_at is null and later.options ->> 'since' = r.name)
  and not exists (select from steadfetch.producers where run = r.id and until > now())`;

/** Hosts that are in no run any more, and of which nothing was learnt lately. A pause that a host asked for stays. */
const UNUSED_HOSTS = `with gone as (
    delete from steadfetch.hosts where ctid = any(array(
      select ctid from steadfetch.hosts h where at < steadfetch.ms(now()) - $1::float8 * 1000
        and coalesce((memory ->> 'pausedUntil')::float8, 0) < steadfetch.ms(now())
        and not exists (select from steadfetch.lanes where gate = h.name)
        and not exists (select from steadfetch.lanes where host = h.name) limit ${BATCH * 100})) returning 1)
  select from gone limit 1`;

/** Removes runs that have been marked as `pruning`. */
export async function removeRuns(db: Database, runs: number[]): Promise<void> {
  for (const removal of REMOVALS) while ((await db.rows(removal, [runs])).length > 0);
  for (const run of runs) await removeResults(db, run);
  await db.rows('delete from steadfetch.runs where id = any($1::int[])', [runs]);
}

/** Removes the bodies that no result needs any more. Commits wait meanwhile, so these batches are smaller. */
export async function removeBodies(db: Database): Promise<void> {
  while ((await db.call<number>('remove_unused_bodies', BATCH / 10)) > 0);
}

/**
 * Removes finished runs in small batches. A run is marked first, so that nothing
 * reopens it half removed, and a prune that was interrupted is finished by the next.
 */
export async function prune(db: Database, { pattern = '*', olderThanSeconds, dryRun }: PruneOptions): Promise<Pruned> {
  const chosen = await db.rows<{ id: number; name: string; total: number }>(
    `select id, name, total from steadfetch.runs r
     where name like $2 and expires_at is null and (pruning or (${prunable('$1')})) order by id`,
    [olderThanSeconds, likePattern(pattern)],
  );
  const pruned: Pruned = { runs: [], urls: 0 };
  for (const run of chosen) {
    if (!dryRun) {
      // The test is a statement of its own, so that it sees what the lock's last holder did.
      await db.script(`set transaction isolation level read committed; select steadfetch.lock_ledger();
        update steadfetch.runs r set pruning = true where id = ${run.id} and ${prunable(`${Number(olderThanSeconds)}`)}`);
      if ((await db.rows('select from steadfetch.runs where id = $1 and pruning', [run.id])).length === 0) continue;
      await removeRuns(db, [run.id]);
    }
    pruned.runs.push(run.name);
    pruned.urls += run.total;
  }
  if (dryRun) return pruned;
  await removeBodies(db);
  const expired = `delete from steadfetch.robots where ctid = any(array(select ctid from steadfetch.robots
    where reader is null and coalesce(fetched_at, retry_at, '-infinity') < now() - interval '1 day' limit ${BATCH * 10})) returning 1`;
  while ((await db.rows(expired)).length > 0);
  while ((await db.rows(UNUSED_HOSTS, [olderThanSeconds])).length > 0);
  return pruned;
}

/** Of these queues, those that belong to no `fetch` or `get` that is starting or at work. */
export async function unusedQueues(db: Database, queues: string[]): Promise<string[]> {
  const rows = await db.rows<{ name: string }>(
    `select unnest($1::text[]) as name
     except select queue from steadfetch.live_workers
     except select 'steadfetch-run-' || run from steadfetch.producers where until > now()`,
    [queues],
  );
  return rows.map((row) => row.name);
}

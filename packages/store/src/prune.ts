import type { Database } from './database.ts';

export interface Pruned {
  /** The runs that were removed, or with `dryRun` would be. */
  runs: string[];
  urls: number;
}

const BATCH = 1000;

/** The other tables with a `run` column. */
const TABLES = [
  'evidence',
  'deliveries',
  'progress',
  'route_spend',
  'sessions',
  'producers',
  'waits',
  'lanes',
  'cancelled_claims',
  'tallies',
  'crawls',
  'page_links',
  'deep_links',
  'redirects',
];

/** A finished run that no open run compares itself with. A 304 copies its body or its place in the archive, so finished runs depend on no other. */
const PRUNABLE = `closed_at < now() - $1 * interval '1 second' and not exists (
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

async function removeRows(db: Database, run: number): Promise<void> {
  for (let more = true; more; ) {
    const rows = await db.rows(
      `with gone as (
         delete from steadfetch.urls where ctid = any(array(select ctid from steadfetch.urls where run = $1 limit ${BATCH})) returning key
       ), pages as (delete from steadfetch.pages where idem_key = any(array(select encode(key, 'hex') from gone))),
       archived as (delete from steadfetch.archived where key = any(array(select key from gone))),
       rejected as (delete from steadfetch.rejected_pages where idem_key = any(array(select encode(key, 'hex') from gone)))
       select from gone limit 1`,
      [run],
    );
    more = rows.length > 0;
  }
  for (const table of TABLES) {
    const sql = `delete from steadfetch.${table}
      where ctid = any(array(select ctid from steadfetch.${table} where run = $1 limit ${BATCH})) returning 1`;
    while ((await db.rows(sql, [run])).length > 0);
  }
}

/**
 * Removes finished runs in small batches that take none of the workers' locks. A run is marked first, so that nothing
 * reopens it half removed, and a prune that was interrupted is finished by the next.
 */
export async function prune(db: Database, olderThanSeconds: number, dryRun: boolean): Promise<Pruned> {
  const chosen = await db.rows<{ id: number; name: string; total: number }>(
    `select id, name, total from steadfetch.runs r where pruning or (${PRUNABLE}) order by id`,
    [olderThanSeconds],
  );
  const pruned: Pruned = { runs: [], urls: 0 };
  for (const run of chosen) {
    if (!dryRun) {
      const marked = await db.rows(
        `update steadfetch.runs r set pruning = true from steadfetch.lock_ledger() where id = $2 and (pruning or (${PRUNABLE})) returning 1`,
        [olderThanSeconds, run.id],
      );
      if (marked.length === 0) continue;
      await removeRows(db, run.id);
      await db.rows('delete from steadfetch.runs where id = $1', [run.id]);
    }
    pruned.runs.push(run.name);
    pruned.urls += run.total;
  }
  if (dryRun) return pruned;
  const expired = `delete from steadfetch.robots where ctid = any(array(select ctid from steadfetch.robots
    where reader is null and coalesce(fetched_at, retry_at, '-infinity') < now() - interval '1 day' limit ${BATCH * 10})) returning 1`;
  while ((await db.rows(expired)).length > 0);
  while ((await db.rows(UNUSED_HOSTS, [olderThanSeconds])).length > 0);
  return pruned;
}

/** Of these queues, those that belong to no `fetch` that is starting or at work. */
export async function unusedQueues(db: Database, queues: string[]): Promise<string[]> {
  const rows = await db.rows<{ name: string }>(
    `select unnest($1::text[]) as name
     except select 'steadfetch-run-' || id from steadfetch.runs r
     where exists (select from steadfetch.live_workers where queue = 'steadfetch-run-' || r.id)
       or exists (select from steadfetch.producers where run = r.id and until > now())`,
    [queues],
  );
  return rows.map((row) => row.name);
}

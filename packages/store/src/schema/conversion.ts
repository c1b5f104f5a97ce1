// A migration that changes every stored page does so in batches, after its own transaction. See migrations/008-ledger.sql.
import type { Log } from '@steadfetch/core';
import type { Database } from '../database/database.ts';

/** Any number of processes may take turns. */
const NEXT_BATCH = `set transaction isolation level read committed; set local statement_timeout = 0; do $$ begin
  perform pg_advisory_xact_lock(hashtext('steadfetch.migrations'), 0);
  if exists (select from steadfetch.conversion where not finished) then perform steadfetch.convert_next(); end if;
end $$`;
const REPORT_MS = 5000;
/** A vacuum lets later batches use the room of the rows that earlier ones replaced, so that the tables do not double. */
const VACUUM_EVERY = 10;

/** Finishes the conversion that a migration has left, if there is one. */
export async function convert(db: Database, log: Log): Promise<void> {
  if ((await db.rows("select where to_regclass('steadfetch.conversion') is not null")).length === 0) return;
  let reportedAt = performance.now() - REPORT_MS + 1000;
  for (let batches = 1; ; batches++) {
    const [left] = await db.rows<{ percent: number; pass: number }>(
      'select least(99, 100 * done / greatest(total, 1)) as percent, pass from steadfetch.conversion where not finished',
    );
    if (!left) break;
    if (performance.now() - reportedAt >= REPORT_MS) {
      reportedAt = performance.now();
      log.warn({ percent: left.percent }, `upgrading the stored pages: ${left.percent}%; it is safe to interrupt this`);
    }
    await db.script(NEXT_BATCH);
    if (left.pass === 2 && batches % VACUUM_EVERY === 0) await db.script('vacuum (skip_locked) steadfetch.bodies');
  }
  const warnings = await db.rows<{ warning: string }>(
    `with told as (update steadfetch.conversion set warnings = '{}' where warnings <> '{}')
     select unnest(warnings) as warning from steadfetch.conversion`,
  );
  for (const { warning } of warnings) log.warn({}, warning);
}

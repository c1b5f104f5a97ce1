import type { Database } from '../database/database.ts';
import { ensureCopies, releaseCopies } from './gather.ts';

const BATCH = 1000;

/** Removes a run's copies and results, but for the results that another run has as copies. */
export async function removeResults(db: Database, run: number): Promise<void> {
  const readers = await db.rows<{ id: number }>(
    `select id from steadfetch.runs
     where options ->> 'since' = (select name from steadfetch.runs where id = $1) and copies_at is null and not pruning`,
    [run],
  );
  for (const { id } of readers) await ensureCopies(db, id);
  await releaseCopies(db, run);
  for (let after: number | undefined = -(2 ** 31); after !== undefined; ) {
    const [batch]: { last: number }[] = await db.rows(
      `select max(seq) as last, steadfetch.remove_results($1, array_agg(seq))
       from (select seq from steadfetch.urls where run = $1 and seq > $2 order by seq limit ${BATCH}) batch having count(*) > 0`,
      [run, after],
    );
    after = batch?.last;
  }
}

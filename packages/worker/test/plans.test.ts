import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { eventually, quick, start } from '../../sdk/test/harness.ts';

test("a session's steps do not scan the ledger, also once it has statistics", async () => {
  const { steadfetch, another, sql } = await start();
  const site = await startOrigin();
  // A connection's counts are in the views for certain only when it has ended.
  const others = `select from pg_stat_activity
    where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()`;
  const scanned = async (client) => {
    await client.close(0);
    await eventually(() => sql(others)).toEqual([]);
    return sql(`select seq_scan from pg_stat_user_tables where relid = 'steadfetch.urls'::regclass`);
  };
  const policy = quick({ mode: 'sticky' }, { budget: { requests: 5 } });
  await steadfetch.enqueue(site.urls(10_000), { run: 'r', policy });
  await sql('analyze steadfetch.urls');
  const before = await scanned(steadfetch);

  const worker = await another();
  await worker.fetch(null, { run: 'r' });
  expect(site.hits).toHaveLength(5);
  expect(await scanned(worker)).toEqual(before);
});

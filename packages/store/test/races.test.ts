// Two sessions at once. One holds its transaction open, and the test waits until the other waits for it.
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { prune } from '../src/index.ts';
import { addRun, commit, drain, freshStore, stored, urls } from './fixture.ts';

async function openTransaction(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`begin; ${statement}`);
  return () => client.query('commit');
}

const waiters = (sql, count) =>
  expect
    .poll(() => sql("select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"), {
      interval: 5,
    })
    .toHaveLength(count);

test('a retry that meets the commit of a cancelled URL leaves it with its page, and in no backlog', async () => {
  const { store, sql, url } = await freshStore();
  const { run, jobs } = await addRun(store, urls(2));
  await store.runs.cancelUrls(run, 'a.test');
  const release = await openTransaction(url, 'lock steadfetch.bodies');
  const committing = commit(store, stored(jobs[0]));
  await waiters(sql, 1);
  const retrying = store.runs.retry(run, [1, 2]);
  await waiters(sql, 2);
  await release();
  await committing;
  expect(await retrying).toBe(1);
  expect(await sql('select seq from steadfetch.backlog')).toEqual([{ seq: 2 }]);
  expect(await store.progress.run('r')).toMatchObject({ ok: 1, skipped: 0 });
});

test("a commit's counts survive an update of the run's row that asked for no lock", async () => {
  const { store, sql, url } = await freshStore();
  const { jobs } = await addRun(store, urls(2));
  const release = await openTransaction(url, 'update steadfetch.runs set reads_sitemap = true');
  const committing = commit(store, stored(jobs[0]));
  await waiters(sql, 1);
  await release();
  await committing;
  expect(await store.progress.run('r')).toMatchObject({ total: 2, ok: 1 });
});

test('prune spares a run that a new one has just chosen to be compared with', async () => {
  const { store, sql, url } = await freshStore();
  await drain(store, (await addRun(store, urls(1), 'monday')).jobs);
  const release = await openTransaction(
    url,
    `select steadfetch.open_run('tuesday', null, '{"since": "monday"}', false, 'q', 'p')`,
  );
  const pruning = prune(store.db, { olderThanSeconds: 0 });
  await waiters(sql, 1);
  await release();
  expect((await pruning).runs).toEqual([]);
});

import { FLEET_QUEUE } from '@steadfetch/core';
import { expect, test } from 'vitest';
import { addRun, commit, freshStore, stored, urls, WORKER } from './fixture.ts';

const POLICY = { archive: { to: '/warc' } };

/** What a worker commits for a page of a run with an archive. The store never looks into a record. */
const archived = (job, record) =>
  stored(job, record, {
    body: { type: 'record', form: `warc ${job.seq}`, charset: 'utf-8', record: Buffer.from(record) },
  });
async function writeFile({ archiving }, run, file, records) {
  await archiving.files.add({ archive: '/warc', file }, 'w');
  await archiving.end(
    run,
    records,
    records.map((_, offset) => ({ archive: '/warc', file, offset })),
  );
}
const filesOf = (sql) => sql('select warc_file from steadfetch.results order by position');

test('records go to one live worker, and the first file that is reported wins', async () => {
  const { store, sql } = await freshStore();
  const { archiving, fleet, progress } = store;
  const { run, jobs } = await addRun(store, urls(2), 'r', POLICY);
  await fleet.heartbeat(WORKER);
  const { work } = await store.ledger.commit(
    FLEET_QUEUE,
    jobs.map((job) => archived(job, `record ${job.seq}`)),
  );
  expect([work.toArchive, await progress.run('r')]).toMatchObject([[run], { state: 'running', ok: 2 }]);

  const first = await archiving.begin(run, WORKER.id);
  expect(first.map(({ record }) => String(record))).toEqual(['record 1', 'record 2']);
  // Stated outright, so that the test does not depend on how long it takes.
  await sql(`update steadfetch.workers set seen_at = now() + interval '1 hour'`);
  expect(await archiving.begin(run, 'other')).toEqual([]);
  await fleet.leave(WORKER.id);
  const second = await archiving.begin(run, 'other');
  await writeFile(store, run, 'second', second);
  await writeFile(store, run, 'first', first);
  expect(await filesOf(sql)).toEqual([{ warc_file: 'second' }, { warc_file: 'second' }]);
  expect(await sql('select state, archive_bytes::int from steadfetch.runs')).toEqual([
    { state: 'done', archive_bytes: 0 },
  ]);
});

test('a page that is replaced while its file is written keeps its new body, with or without the archive', async () => {
  const { store, sql } = await freshStore();
  const { archiving } = store;
  const { run, jobs } = await addRun(store, urls(2), 'r', POLICY);
  const refetch = async (seq) => {
    await sql('select steadfetch.reopen_urls($1, $2), steadfetch.reopen_run($1)', [run, [seq]]);
    return { ...(await store.ledger.refill(FLEET_QUEUE)).jobs[0], hasResponse: true };
  };
  await commit(store, ...jobs.map((job) => archived(job, 'old')));
  const old = await archiving.begin(run, 'w');
  await commit(store, archived(await refetch(1), 'newer'));
  await writeFile(store, run, 'old', old);
  expect(await filesOf(sql)).toEqual([{ warc_file: null }, { warc_file: 'old' }]);
  expect(await store.progress.run('r')).toMatchObject({ state: 'running' });

  await store.fleet.applyPolicy(run, {});
  await commit(store, stored(await refetch(2), 'in Postgres'));
  expect(await archiving.destination(run)).toEqual({ name: 'r', archive: '/warc' });
  const next = await archiving.begin(run, 'w');
  expect(next.map(({ record }) => String(record))).toEqual(['newer']);
  await writeFile(store, run, 'new', next);
  expect(await filesOf(sql)).toEqual([{ warc_file: 'new' }, { warc_file: null }]);
  expect([await store.results.one(run, 2), await store.progress.run('r')]).toMatchObject([
    { body: 'in Postgres' },
    { state: 'done' },
  ]);
});

test('a run whose archive is far behind gets no jobs, and its clock stands still, until that has caught up', async () => {
  const { store, sql } = await freshStore();
  const { run, jobs } = await addRun(store, urls(100), 'r', POLICY);
  await sql('update steadfetch.runs set archive_bytes = 512 << 20');
  expect(await commit(store, ...jobs.map((job) => archived(job, 'record')))).toEqual([]);
  expect(await store.ledger.refill(FLEET_QUEUE)).toMatchObject({ jobs: [] });
  expect(await store.fleet.heartbeat(WORKER)).toMatchObject({ clocks: { [run]: 0 } });
  expect(await store.progress.run('r')).toMatchObject({ archive_behind: true });
  await sql('update steadfetch.runs set archive_bytes = archive_bytes - (512 << 20)');
  expect((await store.ledger.refill(FLEET_QUEUE)).jobs).toHaveLength(jobs.length);
});

import { FLEET_QUEUE, OutdatedError } from '@steadfetch/core';
import { freshServices } from '@steadfetch/testkit';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { MIGRATIONS } from '../src/migrations/index.ts';
import { drain, freshStore, openStore, resultsOf, WORKER } from './fixture.ts';
import data from './version-1.sql?raw';

async function versionOne() {
  const { env, sql } = await freshServices();
  await sql(`create schema steadfetch; ${MIGRATIONS[0]} ${data}`);
  return { sql, url: env.DATABASE_URL };
}

test("a database of version 1 opens whole, its run goes on, and users' own objects survive", async () => {
  const { sql, url } = await versionOne();
  const files = () => sql(`select pg_relation_filenode('steadfetch.' || t) from unnest('{urls,evidence}'::text[]) t`);
  const before = await files();
  const store = await openStore(url);
  expect(await files(), 'a table was rewritten').toEqual(before);

  expect(
    await sql("select name from steadfetch.runs where state = 'blocked' and blocked_cause is distinct from name"),
  ).toEqual([]);
  expect(await store.runs.blockedByRoute('my pool')).toEqual([(await store.runs.find('route')).id]);
  expect(await sql('select request_url from steadfetch.attempts')).toEqual([{ request_url: 'http://a.test/1' }]);
  expect(
    await sql(`select count(*)::int, steadfetch.my_function(), to_regproc('steadfetch.hand_back') as old,
      has_table_privilege('public', 'steadfetch.results', 'select') as granted from my_urls`),
  ).toEqual([{ count: 8, my_function: 1, old: null, granted: true }]);

  expect(await store.claims.read(4)).toMatchObject({ checkpoint: { crashes: 1 } });
  const { jobs } = await store.ledger.refill(FLEET_QUEUE);
  const step = await store.claims.read(jobs.find((job) => job.seq === 8).ticket);
  expect(step.session).toMatchObject({ state: { id: 'abc' }, missed: 'http://a.test/7' });
  await drain(store, [{ ticket: 4, run: 1, seq: 4 }, ...jobs]);
  expect(await store.progress.run('r')).toMatchObject({ state: 'done', ok: 5, failed: 2, skipped: 1 });
  expect((await resultsOf(store, 1)).map(({ body, reason }) => body ?? reason).join()).toBe(
    'kept,http_status,robots,page,page,page,http_status,page',
  );
});

test('the migration gives way to a worker that takes tables in the other order', async () => {
  const { sql, url } = await versionOne();
  const worker = new pg.Client(url);
  await worker.connect();
  onTestFinished(() => worker.end());
  await worker.query('begin; update steadfetch.runs set clock_ms = 1');
  const opening = openStore(url);
  await expect
    .poll(() => sql("select from pg_locks where relation = 'steadfetch.runs'::regclass and not granted"), {
      interval: 5,
    })
    .toHaveLength(1);
  await worker.query('update steadfetch.claims set step = 1; commit');
  expect(await (await opening).claims.read(4)).toMatchObject({ step: 1 });
});

test("other functions are replaced unless they are a later release's, and a worker learns that its own are gone", async () => {
  const { store, sql, url } = await freshStore();
  await sql(`update steadfetch.functions set checksum = 'other', release = '{0,0,9}'`);
  await openStore(url);
  await store.fleet.heartbeat(WORKER);

  await sql(`update steadfetch.functions set checksum = 'other', release = '{10,0,0}'`);
  await expect(openStore(url)).rejects.toThrow(/10\.0\.0, from a newer steadfetch.*Nothing was changed/);
  await expect(store.fleet.heartbeat(WORKER)).rejects.toThrow(OutdatedError);
  expect(await sql('select checksum from steadfetch.functions')).toEqual([{ checksum: 'other' }]);
});

test("a host's saved breaker and pace are converted, and its www. hands its limits to the name", async () => {
  const { sql, url } = await versionOne();
  const pace = { rate: 2, escorts: 1, belief: { patience: 77 }, setback: { led: true } };
  const host = { failures: 5, opened: 10, probeAt: 40, round: 1, failedAt: 10, slack: 2, prober: 'a-1', probedAt: 9 };
  const memory = { rate: 2, pausedUntil: 99, pace: JSON.stringify(pace), breakers: { host } };
  await sql("insert into steadfetch.hosts values ('www.b.test', $1, 1)", [memory]);

  const converted = { rate: 2, burst: 1, estimate: { doublingSeconds: 77 }, streak: { retriedAlone: true } };
  expect(await (await openStore(url)).hosts.recall(['b.test', 'www.b.test'])).toEqual({
    'b.test': { rate: 2, pausedUntil: 99, pace: JSON.stringify(converted) },
    'www.b.test': {
      breakers: {
        host: { state: 'open', failures: 5, openedAt: 10, probeAt: 40, round: 1, failedAt: 10, multiplier: 2 },
      },
    },
  });
});

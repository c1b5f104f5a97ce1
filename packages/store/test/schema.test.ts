import { FLEET_QUEUE, OutdatedError } from '@steadfetch/core';
import { freshServices } from '@steadfetch/testkit';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { v1 } from '../src/migrations/index.ts';
import { addRun, drain, freshStore, openStore, resultsOf, urls, WORKER } from './fixture.ts';
import data from './version-1.sql?raw';

async function versionOne() {
  const { env, sql } = await freshServices();
  await sql(`create schema steadfetch; ${v1} ${data}`);
  return { sql, url: env.DATABASE_URL };
}

test("a database of version 1 opens whole, its run goes on, and users' own objects survive", async () => {
  const { sql, url } = await versionOne();
  const files = () =>
    sql(`select pg_relation_filenode('steadfetch.' || t) from unnest('{urls,pages,evidence}'::text[]) t`);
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

  expect(await store.ledger.claim(4)).toMatchObject({ checkpoint: { crashes: 1 } });
  const { jobs } = (await store.fleet.heartbeat(WORKER)).work;
  const step = await store.ledger.claim(jobs.find((job) => job.seq === 8).ticket);
  expect(step.session).toMatchObject({ state: { id: 'abc' }, missed: 'http://a.test/7' });
  await drain(store, [{ ticket: 4 }, ...jobs]);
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
  expect(await (await opening).ledger.claim(4)).toMatchObject({ step: 1 });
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

test("the first release's worker is told to stop, its results are stored, and its own faults fail no URL", async () => {
  const { store, sql } = await freshStore();
  const { run, jobs } = await addRun(store, urls(3));
  await expect(sql("select steadfetch.tick('{}')")).rejects.toMatchObject({
    code: '55000',
    message: expect.stringContaining('newer steadfetch'),
  });
  const attempt = { at_step: 0, counted: true, duration_ms: 1, bytes_received: 3, route_type: 'direct', at_ms: 1 };
  const entries = [
    {
      ...attempt,
      id: jobs[0].ticket,
      next: 'ok',
      decision: 'stored',
      http_status: 200,
      changed: true,
      text_at: 1,
      text_size: 3,
      recipe: 'hash',
    },
    { id: jobs[1].ticket, at_step: 0, next: 'failed', reason: 'bad_response' },
    { id: jobs[2].ticket, at_step: 0, next: 'sending', memory: '{"sending":true}' },
  ];
  await sql('call steadfetch.commit($1, $2, $3)', [FLEET_QUEUE, JSON.stringify(entries), Buffer.from('old')]);
  expect(await resultsOf(store, run)).toMatchObject([{ body: 'old' }, { state: 'pending' }, { state: 'pending' }]);
  expect(await sql('select rules_hash from steadfetch.pages')).toEqual([{ rules_hash: 'hash' }]);
  expect(await store.ledger.claim(jobs[2].ticket)).toMatchObject({ checkpoint: { sending: true } });
  expect((await store.ledger.refill(FLEET_QUEUE)).jobs).toMatchObject([{ seq: 2 }]);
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

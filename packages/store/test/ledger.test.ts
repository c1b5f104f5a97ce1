import { FLEET_QUEUE } from '@steadfetch/core';
import { expect, test } from 'vitest';
import { prune, unusedQueues } from '../src/index.ts';
import {
  additions,
  addRun,
  attempted,
  commit,
  drain,
  failed,
  freshStore,
  resultsOf,
  stored,
  unattempted,
  urls,
  WORKER,
} from './fixture.ts';

const refill = async (store) => (await store.ledger.refill(FLEET_QUEUE)).jobs;
const session = (count) => urls(count).map((url) => ({ url, session: 's' }));

test('a commit that is sent twice is applied once, and a failure keeps where its redirects led', async () => {
  const { store, sql } = await freshStore();
  const { run, jobs } = await addRun(store, urls(2));
  const elsewhere = 'http://b.test/login';
  const items = [stored(jobs[0]), failed(jobs[1], { finalUrl: elsewhere, request_url: elsewhere })];
  await commit(store, ...items);
  expect((await store.ledger.commit(FLEET_QUEUE, items)).applied.size).toBe(0);
  expect(await store.progress.run('r')).toMatchObject({ state: 'done', ok: 1, failed: 1, requests: 2 });

  const last = [jobs[0].url, elsewhere];
  const finals = last.map((final_url) => ({ final_url }));
  expect(await resultsOf(store, run)).toMatchObject(finals);
  expect(await sql('select final_url from steadfetch.results order by position')).toEqual(finals);
  const requests = last.map((request_url) => ({ request_url }));
  expect(await sql('select request_url from steadfetch.attempts order by position')).toEqual(requests);
  for await (const { url, request_url } of store.results.evidence(run, {})) expect(request_url).toBe(last[url.at(-1)]);
});

test("a retried session's stored steps keep their pages until new ones replace them, and the run waits for them all", async () => {
  const { store } = await freshStore();
  const { run, jobs } = await addRun(store, session(3));
  await drain(store, jobs, (job) => (job.seq === 2 ? failed(job) : stored(job, 'old')));
  expect(await store.runs.retry(run, [2])).toBe(3);
  expect(await store.progress.run('r')).toMatchObject({ state: 'running', ok: 0, failed: 0 });
  expect((await resultsOf(store, run)).map(({ body }) => body)).toEqual(['old', null, 'old']);

  const [first] = await refill(store);
  const [second] = await commit(store, failed(first));
  const [third] = await commit(store, stored(second, 'new'));
  expect(await store.progress.run('r')).toMatchObject({ state: 'running', ok: 2 });
  await commit(store, stored({ ...third, hasResponse: true }, 'new', {}, { attempt: 2 }));
  expect(await store.progress.run('r')).toMatchObject({ state: 'done', ok: 3, failed: 0, requests: 6 });
  const page = (body) => ({ state: 'ok', http_status: 200, reason: null, attempts: 2, body });
  expect(await resultsOf(store, run)).toMatchObject([page('old'), page('new'), page('new')]);
});

test.each(['cancel', 'abandon'])("a session's restart keeps its stored step through %s", async (ending) => {
  const { store, sql } = await freshStore();
  const { run, jobs } = await addRun(store, session(2));
  const [second] = await commit(store, stored(jobs[0]));
  const [again] = await commit(store, attempted(second, { verb: 'restart' }));
  expect(again.seq).toBe(1);
  await store.claims.release([again.ticket]);
  if (ending === 'cancel') expect(await store.runs.cancelUrls(run, 'a.test')).toBe(1);
  else await store.ledger.failHost(run, 'a.test', '', { reason: 'circuit_open', layer: 'network', error: 'down' });
  expect(await store.progress.run('r')).toMatchObject({ state: 'done', ok: 1 });
  expect(await resultsOf(store, run)).toMatchObject([{ state: 'ok', body: 'page' }, { body: null }]);
  expect(await sql('select pending from steadfetch.lane_counters')).toEqual([{ pending: 0 }]);
});

test.each([undefined, 'a.test'])('a cancel of the host %s keeps every attempt that was in flight', async (host) => {
  const { store, sql } = await freshStore();
  const { run, jobs } = await addRun(store, urls(9), 'r', { deliver: { queue: 'out' } });
  if (!host) await store.runs.changeState(run, ['running'], 'cancelled');
  expect(await store.runs.cancelUrls(run, host)).toBe(9);

  const late = [
    stored(jobs[0], 'kept', {
      links: {
        links: additions(['http://a.test/found']).map((one) => ({ ...one, urls: [one.url], kind: 'link', step: 1 })),
        all_links: '[]',
      },
    }),
    failed(jobs[1]),
    attempted(jobs[2], { verb: 'retry', waitMs: 1000 }, { http_status: 503 }),
    unattempted(jobs[3], { verb: 'wait' }),
  ];
  expect(await commit(store, ...late)).toEqual([]);
  await commit(store, ...late);
  expect(await store.progress.run('r')).toMatchObject({ total: 10, ok: 1, failed: 1, skipped: 8, requests: 3 });
  expect((await resultsOf(store, run)).slice(0, 4)).toMatchObject([
    { state: 'ok', reason: null, body: 'kept' },
    { state: 'failed', reason: 'http_status' },
    { state: 'skipped', reason: 'cancelled', attempts: 1, http_status: 503 },
    { state: 'skipped', reason: 'cancelled', attempts: 0 },
  ]);
  expect(await sql('select seq from steadfetch.deliveries order by seq')).toEqual([{ seq: 1 }, { seq: 2 }]);
  expect(await sql('select claimed, queued, pending from steadfetch.runs, steadfetch.lane_counters')).toEqual([
    { claimed: 0, queued: 0, pending: 0 },
  ]);
  expect(await store.deliveries.outstanding(FLEET_QUEUE, 0)).toHaveLength(2);
});

test('a block is lifted by its cause, whatever its words say', async () => {
  const { store } = await freshStore();
  const { run } = await addRun(store, urls(1));
  const reason = 'budget.example stayed down';
  await store.runs.block(await store.runs.find('r'), { cause: 'route', route: 'pool', reason });
  await store.fleet.applyPolicy(run, {});
  expect(await store.progress.run('r')).toMatchObject({ state: 'blocked', blocked_reason: reason });
  expect(await store.runs.blockedByRoute('poo')).toEqual([]);
  expect(await store.runs.blockedByRoute('pool')).toEqual([run]);
  await store.runs.changeState(run, ['blocked'], 'running');
  expect(await store.runs.blockedByRoute('pool')).toEqual([]);
});

test("a worker's outage is shown until its next heartbeat has none", async () => {
  const { store } = await freshStore();
  const outage = { service: 'Redis', cause: 'it is full' };
  await store.fleet.heartbeat({ ...WORKER, outage });
  expect(await store.fleet.workers()).toMatchObject([{ outage }]);
  await store.fleet.heartbeat({ ...WORKER, outage: null });
  expect(await store.fleet.workers()).toMatchObject([{ outage: null }]);
});

test('prune forgets hosts that no run has, but not a pause that still holds, and spares the queue of a live fetch', async () => {
  const { store, sql } = await freshStore();
  const { run } = await addRun(store, urls(1, 'open.test'), 'open');
  await drain(store, (await addRun(store, urls(1, 'done.test'), 'done')).jobs);
  const remember = (name, memory, at = 0) => store.hosts.remember({ name, memory, at });
  await Promise.all([
    remember('open.test', { rate: 1 }),
    remember('done.test', { rate: 1 }),
    remember('paused.test', { pausedUntil: Date.now() + 1e6 }),
    remember('recent.test', { rate: 1 }, Date.now() + 1e6),
  ]);
  await prune(store.db, { olderThanSeconds: 0 });
  const left = await sql('select name from steadfetch.hosts order by name');
  expect(left.map((row) => row.name)).toEqual(['open.test', 'paused.test', 'recent.test']);

  const [live, gone] = [`steadfetch-run-${run}`, 'steadfetch-run-999'];
  await store.fleet.heartbeat({ ...WORKER, queue: live });
  expect(await unusedQueues(store.db, [live, gone])).toEqual([gone]);
});

test('a page of results ends by the size of what is read: the bodies, or else only the data', async () => {
  const { store } = await freshStore();
  const { run, jobs } = await addRun(store, urls(12));
  const data = JSON.stringify({ text: 'x'.repeat(2 << 20) });
  await drain(store, jobs, (job) =>
    stored(job, `${job.seq}`, { size: 3 << 20, response: job.seq > 6 ? { data } : {} }),
  );
  expect((await store.results.page(run, {})).next).toBe(2);
  expect((await store.results.page(run, { bodies: false })).next).toBe(8);
  expect((await store.results.page(run, { bodies: false }, 11)).next).toBe(11);
  expect(await store.results.page(run, { after: 12 })).toEqual({ results: [], next: null });
});

import { FLEET_QUEUE } from '@steadfetch/core';
import { expect, test } from 'vitest';
import { addRun, attempted, commit, drain, freshStore, stored, urls } from './fixture.ts';

/** With no worker the queue holds 32 jobs, and a host's window is 4. So most of these hosts are starved. */
const hosts = (count, urlsEach) => Array.from({ length: count }, (_, n) => urls(urlsEach, `h${n}.test`)).flat();

test('starved hosts are served in turn, and every free slot is filled', async () => {
  const { store } = await freshStore();
  let { jobs } = await addRun(store, hosts(40, 12));
  const served = [];
  for (let rounds = 0; rounds < 15; rounds++) {
    expect(jobs).toHaveLength(32);
    served.push(...new Set(jobs.map(({ host }) => host)));
    jobs = await commit(store, ...jobs.map((job) => stored(job)));
  }
  const turn = Array.from({ length: 40 }, (_, n) => `h${n}.test`);
  expect(served).toEqual([...turn, ...turn, ...turn]);
});

test('a look that finds too few URLs is followed by a wider one', async () => {
  const { store } = await freshStore();
  // A session has one step at a time, though its lane has four URLs pending.
  const records = hosts(80, 4).map((url) => ({ url, session: new URL(url).host }));
  expect((await addRun(store, records)).jobs).toHaveLength(32);
});

test('priority goes first among starved hosts, also after a resume', async () => {
  const { store } = await freshStore();
  const records = hosts(100, 4).map((url, n) => ({ url, priority: n % 4 === 3 && n >= 80 ? 5 : 0 }));
  const { run, jobs } = await addRun(store, records);
  const priorities = (some) => some.map(({ seq }) => records[seq - 1].priority);
  expect(priorities(jobs)).toEqual(Array(32).fill(5));
  await store.runs.changeState(run, ['running'], 'paused');
  await commit(store, ...jobs.map((job) => stored(job)));
  await store.runs.changeState(run, ['paused'], 'running');
  const order = [];
  await drain(store, (await store.ledger.refill(FLEET_QUEUE)).jobs, (job) => order.push(job) && stored(job));
  expect(priorities(order)).toEqual([...Array(48).fill(5), ...Array(320).fill(0)]);
});

test('a retry does not wait behind the starved hosts', async () => {
  const { store } = await freshStore();
  const { jobs } = await addRun(store, hosts(100, 4));
  const next = await commit(store, attempted(jobs[0], { verb: 'wait', checkpoint: { attempts: 1 } }));
  expect(next).toMatchObject([{ seq: jobs[0].seq, retry: true }]);
});

test('a host whose last URLs are in flight takes no turn', async () => {
  const { store } = await freshStore();
  const { jobs } = await addRun(store, [...hosts(14, 2), ...urls(100, 'a.test'), ...urls(100, 'b.test')]);
  const inTurn = [jobs[0], jobs[2], jobs[4], ...jobs.slice(28)];
  for (const job of inTurn) expect(await commit(store, stored(job))).toHaveLength(1);
});

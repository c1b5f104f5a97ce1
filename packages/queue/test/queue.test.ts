import { startRedis } from '@steadfetch/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { Consumer, Queues } from '../src/index.ts';

const QUEUE = 'steadfetch-run-1';
const DONE = { type: 'done' };

async function start() {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  const queues = new Queues(redis.url);
  onTestFinished(() => queues.close());
  return {
    redis,
    queues,
    add: (...jobs) => queues.add({ queue: QUEUE, jobs, deliveries: [], wakeMs: null }),
    counts: () => queues.queue(QUEUE).getJobCounts('waiting', 'active', 'delayed', 'failed'),
    consume(handle, concurrency = 1) {
      const consumer = new Consumer(queues, { queue: QUEUE, concurrency, handle, onError() {} });
      onTestFinished(() => consumer.close());
      return consumer;
    },
  };
}

/** A handler whose jobs end when the test says so. */
function heldJobs() {
  const ends = [];
  return { ends, handle: () => new Promise((resolve) => ends.push(() => resolve(DONE))) };
}

test('a ticket makes one job, urgent jobs go first, and finished or lost ones count as missing', async () => {
  const { queues, add, consume } = await start();
  await add({ ticket: 1 }, { ticket: 2 });
  await add({ ticket: 1 }, { ticket: 3, urgent: true }, { ticket: 4, urgent: true });
  expect(await queues.missing(QUEUE, [1, 2, 3, 4, 5])).toEqual([5]);
  const seen = [];
  consume(async ({ data }) => (seen.push(data.ticket) === 1 ? { type: 'failed', message: 'no' } : DONE));
  await expect.poll(() => queues.missing(QUEUE, [1, 2, 3, 4])).toEqual([1, 2, 3, 4]);
  expect(seen).toEqual([3, 4, 1, 2]);
});

test('a job is delayed, returned, failed and retried as its handler and the board say', async () => {
  const { queues, add, consume, counts } = await start();
  const results = [
    { type: 'delayed', ms: 1, data: { ticket: 1, step: 2 } },
    { type: 'returned' },
    { type: 'failed', message: 'gone' },
    DONE,
  ];
  const seen = [];
  await add({ ticket: 1 });
  consume(async (job) => results[seen.push(job) - 1]);
  await expect.poll(counts).toMatchObject({ failed: 1 });
  const [failed] = await queues.queue(QUEUE).getFailed();
  expect(failed.failedReason).toBe('gone');
  await failed.retry();
  await expect
    .poll(() => seen)
    .toMatchObject([
      { mayBeStale: false, retried: false, crashes: 0 },
      { mayBeStale: true, retried: false, data: { step: 2 } },
      { mayBeStale: true, retried: false },
      { retried: true },
    ]);
});

test('a job that comes back from a snapshot may be stale', async () => {
  const { redis, add, consume } = await start();
  await add({ ticket: 1 });
  await redis.command('SAVE');
  await redis.kill();
  await redis.start();
  const job = await new Promise((resolve) => consume(async (job) => resolve(job) ?? DONE));
  expect(job).toMatchObject({ data: { ticket: 1 }, mayBeStale: true });
});

test('a wide consumer fills all its slots, and a drain takes no new job and ends when Redis has acknowledged the rest', async () => {
  const { add, consume, counts } = await start();
  const { ends, handle } = heldJobs();
  await add(...Array.from({ length: 140 }, (_, ticket) => ({ ticket })));
  const consumer = consume(handle, 130);
  await expect.poll(() => ends).toHaveLength(130);
  const drained = consumer.drain().then(counts);
  expect(await counts()).toMatchObject({ active: 130 });
  for (const end of ends) end();
  expect(await drained).toMatchObject({ active: 0, waiting: 10 });
  expect(ends).toHaveLength(130);
});

test('a drain cuts the wait for a job, and a close ends a drain whose job never does', async () => {
  const { redis, add, consume, counts } = await start();
  const { ends, handle } = heldJobs();
  const consumer = consume(handle, 2);
  await add({ ticket: 1 });
  const clients = () => redis.command('INFO', 'clients');
  await expect.poll(() => ends).toHaveLength(1);
  await expect.poll(clients).toMatch(/^blocked_clients:1\s/m);
  const drained = consumer.drain();
  await expect.poll(clients).toMatch(/^blocked_clients:0\s/m);
  await add({ ticket: 2 });
  await consumer.close();
  await drained;
  expect(await counts()).toMatchObject({ active: 1, waiting: 1 });
});

test('a finish takes no new job, and ends when the handlers have', async () => {
  const { add, consume } = await start();
  const { ends, handle } = heldJobs();
  await add({ ticket: 1 }, { ticket: 2 });
  const consumer = consume(handle);
  await expect.poll(() => ends).toHaveLength(1);
  const events = [];
  const finished = consumer.finish().then(() => events.push('finished'));
  await add({ ticket: 3 });
  events.push('handled');
  ends[0]();
  await finished;
  expect([events, ends.length]).toEqual([['handled', 'finished'], 1]);
});

test('no handler begins after a finish, though its job was on its way', async () => {
  const { add, consume } = await start();
  await add(...Array.from({ length: 200 }, (_, ticket) => ({ ticket })));
  let [begun, finished] = [0, undefined];
  const consumer = consume(async () => {
    if (++begun === 10) finished = consumer.finish();
    return DONE;
  }, 40);
  await expect.poll(() => begun).toBeGreaterThanOrEqual(10);
  await finished;
  await consumer.drain();
  expect(begun).toBe(10);
});

test("a result replaces an earlier one of its URL in a user's queue", async () => {
  const { queues } = await start();
  for (const result of [
    { state: 'failed', attempts: 1 },
    { state: 'ok', attempts: 2 },
    { state: 'ok', attempts: 2 },
  ])
    expect(await queues.publish('theirs', { idem_key: 'k', ...result })).toBe(true);
  expect(await queues.queue('theirs', false).getWaiting()).toMatchObject([{ data: { state: 'ok' } }]);
});

test("a fetch's queues are found, and are removed with all their keys", async () => {
  const { redis, queues, add } = await start();
  await add({ ticket: 1 });
  await queues.schedule(QUEUE, 1000);
  expect(await queues.ofFetches()).toEqual([QUEUE]);
  await queues.obliterate(QUEUE);
  expect(await redis.command('KEYS', '*')).toEqual([]);
});

import { setTimeout as sleep } from 'node:timers/promises';
import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, eventually, latch, quick, start } from '../../sdk/test/harness.ts';

/** Sites that count the requests in flight over all of them together. */
async function sitesOn(...ips) {
  const load = { now: 0, peak: 0 };
  const handler = async () => {
    load.peak = Math.max(load.peak, ++load.now);
    await sleep(30);
    load.now--;
    return 200;
  };
  return { load, sites: await Promise.all(ips.map((ip) => startOrigin(handler, { ip }))) };
}

test('shared_limits holds over ports, workers and runs, and leaves other hosts alone', async () => {
  const { steadfetch, another } = await start();
  const { load, sites } = await sitesOn('127.0.0.1', '127.0.0.1', '127.0.0.1');
  const all = latch();
  const free = await startOrigin(() => (free.hits.length === 4 ? all.open() : all.opened), { ip: '127.0.0.2' });
  await steadfetch.applyPolicy(quick({}, { targets: { '127.0.0.1': { shared_limits: true, max_concurrency: 2 } } }));
  const enqueued = await steadfetch.enqueue([...sites.flatMap((site) => site.urls(6)), ...free.urls(4)]);
  expect(await steadfetch.hosts()).toContainEqual(
    expect.objectContaining({ host: sites[0].host, backlog: 6, max_concurrency: 2, shared_with: '127.0.0.1' }),
  );
  await Promise.all([steadfetch.work(), (await another()).work()]);
  const fetched = await steadfetch.fetch(sites.flatMap((site) => site.urls(6, '/other/')));
  expect([(await enqueued.wait()).ok, (await fetched.status()).ok]).toEqual([22, 18]);
  expect(load.peak).toBeLessThanOrEqual(2);
  expect(free.peak).toBe(4);
});

test.each([
  ['on the host', { max_concurrency: 1 }],
  ['that it shares with other hosts', { max_concurrency: 1, shared_limits: true }],
])('the strictest of the active runs holds, with a limit %s', async (_, target) => {
  const { steadfetch, redis } = await start();
  const answer = latch();
  const site = await startOrigin(({ path }) => (path === '/held' ? answer.opened : 200));
  const strict = steadfetch.fetch([site.url('/held')], { policy: quick({}, { targets: { '127.0.0.1': target } }) });
  await eventually(() => site.hits).toHaveLength(1);
  const lax = steadfetch.fetch(site.urls(8), { policy: quick({ max_concurrency: 8 }) });
  await eventually(() => steadfetch.runs()).toMatchObject([{ total: 8, workers: 1 }, {}]);
  // A request of the lax run has either been put in the gate's queue, or been sent.
  const gate = `steadfetch:host:${target.shared_limits ? 'shared/127.0.0.1' : site.host}`;
  await eventually(
    async () => String(await redis.command('GET', gate)).includes('listening') || site.hits.length > 1,
  ).toBe(true);
  const meanwhile = site.hits.length;
  answer.open();
  expect(await (await lax).status()).toMatchObject({ ok: 8 });
  await strict;
  expect(meanwhile).toBe(1);
});

test('max_rate holds over runs together, and a port target beats its host', async () => {
  const { steadfetch } = await start();
  const [slow, other] = await Promise.all([startOrigin(), startOrigin()]);
  const targets = { '127.0.0.1': { max_attempts: 2, max_rate: 500 }, [slow.host]: { max_rate: 20 } };
  await steadfetch.applyPolicy(quick({}, { targets }));
  const began = Date.now();
  await Promise.all([steadfetch.fetch(slow.urls(15)), steadfetch.fetch([...slow.urls(15, '/b/'), ...other.urls(5)])]);
  expect(slow.hits).toHaveLength(30);
  for (const [i, hit] of slow.hits.entries()) expect(hit.at - began).toBeGreaterThanOrEqual(i * 50 - 15);
  expect(await steadfetch.showPolicy({ host: slow.host })).toEqual(
    expect.arrayContaining([
      { key: 'max_rate', value: 20, source: expect.stringContaining(slow.host) },
      { key: 'max_attempts', value: 2, source: expect.not.stringContaining(slow.host) },
      { key: 'max_redirects', value: 10, source: 'built-in' },
    ]),
  );
});

test('limits change while a run goes on, and its status names the one that holds it back', async () => {
  const { steadfetch } = await start();
  const answer = latch();
  const site = await startOrigin(({ path }) => (path === '/page/0' ? 200 : answer.opened));
  await steadfetch.work();
  const run = await steadfetch.enqueue(site.urls(12), {
    run: 'r',
    policy: quick({ max_rate: 0.001, robots: 'ignore' }),
  });
  await eventually(() => run.status()).toMatchObject({
    ok: 1,
    waiting: [
      {
        target_host: site.host,
        cause: 'rate',
        urls: 11,
        until: expect.any(String),
        detail: expect.stringContaining('max_rate'),
      },
    ],
  });

  const { changes } = await steadfetch.applyPolicy(quick({ max_concurrency: 2, robots: 'ignore' }), { run: 'r' });
  expect(changes).toContainEqual({ key: 'defaults.max_rate', before: 0.001, after: undefined });
  await eventually(() => site.hits).toHaveLength(3);
  await eventually(() => run.status()).toMatchObject({
    waiting: [{ cause: 'concurrency', detail: 'max_concurrency is 2' }],
  });

  await expect(steadfetch.applyPolicy({ defaults: { max_concurrency: 0 } })).rejects.toThrow(/max_concurrency/);
  const { warnings } = await steadfetch.applyPolicy({ targets: { [site.host]: { max_concurrency: 7 } } });
  expect(warnings).toEqual([expect.stringMatching(/^run r: max_concurrency is 2/)]);
  await eventually(() => site.hits).toHaveLength(8);
  expect(await steadfetch.hosts()).toMatchObject([{ in_flight: 7, backlog: 11, max_concurrency: 7 }]);
  answer.open();
  expect(await run.wait()).toMatchObject({ ok: 12, requests: 12 });
  expect(site.peak).toBe(7);
});

test("a run that another run's max_rate holds back says so", async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  await steadfetch.work();
  await steadfetch.enqueue(site.urls(900), { run: 'strict', policy: quick({ max_rate: 10 }) });
  const lax = await steadfetch.enqueue(site.urls(900, '/lax/'), { policy: quick() });
  await eventually(async () => (await lax.status()).ok).toBeGreaterThan(8);
  expect((await lax.status()).waiting).toMatchObject([{ cause: 'rate', detail: expect.stringContaining('max_rate') }]);
});

test('priority goes first across runs, and a small run is not stuck behind a large one', async () => {
  const { steadfetch } = await start();
  // A host this slow has one job at a time, so the order of its requests is the ledger's.
  const site = await startOrigin(() => ({ delayMs: 130 }));
  await steadfetch.applyPolicy(quick({ max_concurrency: 1, robots: 'ignore' }));
  const large = await steadfetch.enqueue([{ url: site.url('/last'), priority: -1 }, ...site.urls(8)]);
  const small = await steadfetch.enqueue(site.urls(3, '/small/'));
  const urgent = await steadfetch.enqueue(
    [1, 9, 5].map((priority) => ({ url: site.url(`/urgent/${priority}`), priority })),
  );
  await steadfetch.work();
  await Promise.all([large.wait(), small.wait(), urgent.wait()]);
  const order = site.hits.map((hit) => hit.path);
  // The first run's first URL had its place before the others came.
  expect(order.slice(0, 4).filter((path) => path !== '/page/0')).toEqual(['/urgent/9', '/urgent/5', '/urgent/1']);
  expect(order.indexOf('/small/2')).toBeLessThan(order.indexOf('/page/5'));
  expect(order.at(-1)).toBe('/last');
});

test('a host that asks for a pause gets it from every run, and holds up neither a slot nor another host', async () => {
  const { steadfetch } = await start();
  const busy = await startOrigin(() => ({ status: 429, headers: { 'retry-after': '600' } }));
  const well = await startOrigin();
  await steadfetch.applyPolicy(quick({ max_concurrency: 1, deadline_seconds: 3600 }));
  await steadfetch.work({ concurrency: 1 });
  const first = await steadfetch.enqueue(busy.urls(100));
  await eventually(() => first.status()).toMatchObject({ requests: 1, waiting: [{ cause: 'retry_after', urls: 100 }] });
  const second = await steadfetch.enqueue([...busy.urls(100, '/b/'), ...well.urls(10)]);
  await eventually(() => second.status()).toMatchObject({
    ok: 10,
    waiting: [{ target_host: busy.host, cause: 'retry_after' }],
  });
  expect(Date.parse((await second.status()).waiting[0].until)).toBeGreaterThan(busy.hits[0].at + 599_000);
  expect(busy.hits).toHaveLength(1);
  expect((await collect(second.results({ state: 'pending' }))).map((result) => result.attempts)).toEqual(
    Array(100).fill(0),
  );
});

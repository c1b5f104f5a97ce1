import { startOrigin } from '@steadfetch/testkit';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { collect, eventually, latch, quick, start } from '../../sdk/test/harness.ts';

function queueOf(env, name) {
  const connection = new Redis(env.REDIS_URL);
  const queue = new Queue(name, { connection });
  onTestFinished(() => queue.close().then(() => connection.disconnect()));
  return queue;
}

const posted = (hook) => hook.hits.map((hit) => JSON.parse(hit.body));

test('a webhook gets every result, retry sends again what it refused, and no page is fetched twice', async () => {
  const { steadfetch } = await start({ KEY: 'sesame' });
  const site = await startOrigin(({ path }) => (path === '/gone' ? 404 : 200));
  let refusing = true;
  const accepted = new Map();
  const hook = await startOrigin(({ body, headers, nth }) => {
    if (nth === 1) return 503;
    if (refusing && JSON.parse(body).url === site.url('/page/1')) return 400;
    accepted.set(headers['idempotency-key'], JSON.parse(body));
    return 204;
  });
  const deliver = { url: hook.url('/in'), headers: { 'X-Key': `$\{KEY}` } };
  const run = await steadfetch.fetch([...site.urls(3), site.url('/gone')], { policy: quick({}, { deliver }) });
  expect(await run.status()).toMatchObject({ state: 'done', ok: 3, failed: 1, undelivered: 1 });
  expect(accepted.size).toBe(3);

  refusing = false;
  expect(await run.retry({ url: site.url('/page/1') })).toEqual({ retried: 0, redelivered: 1 });
  await steadfetch.fetch(null, { run: run.id });
  expect(await run.status()).toMatchObject({ state: 'done', undelivered: 0 });
  expect(accepted).toEqual(new Map((await collect(run.results())).map((result) => [result.idem_key, result])));
  expect(new Set(hook.hits.map((hit) => hit.headers['x-key']))).toEqual(new Set(['sesame']));
  expect(site.hits).toHaveLength(4);
});

test('a run is not done before its deliveries are, and notify hears of each block and of the end', async () => {
  const { steadfetch } = await start();
  const answer = latch();
  const [site, hook, listener] = await Promise.all([startOrigin(), startOrigin(() => answer.opened), startOrigin()]);
  const hooks = { deliver: { url: hook.url() }, notify: { url: listener.url() } };
  await steadfetch.work();
  const run = await steadfetch.enqueue(site.urls(3), {
    run: 'r',
    policy: quick({}, { ...hooks, budget: { requests: 2 } }),
  });
  await eventually(() => posted(listener)).toMatchObject([{ run_id: 'r', event: 'blocked', state: 'blocked', ok: 2 }]);
  await steadfetch.applyPolicy(quick({}, hooks), { run: 'r' });
  await eventually(() => hook.hits).toHaveLength(3);
  expect(await run.status()).toMatchObject({ state: 'running', ok: 3, pending: 0 });
  answer.open();
  await eventually(() => posted(listener)).toMatchObject([
    { event: 'blocked' },
    { event: 'done', state: 'done', ok: 3 },
  ]);
});

test('notify hears of a run that has no worker, and of a fetch before that returns', async () => {
  const { steadfetch } = await start();
  const [site, listener] = await Promise.all([startOrigin(), startOrigin()]);
  await steadfetch.applyPolicy(quick({}, { notify: { url: listener.url() } }));
  const run = await steadfetch.enqueue(site.urls(2));
  await run.wait({ stallTimeout: 0 });
  await steadfetch.fetch(null, { run: run.id });
  expect(posted(listener)).toMatchObject([
    { event: 'stalled', pending: 2, workers: 0 },
    { event: 'done', ok: 2 },
  ]);
});

test('a variable that deliver lacks blocks the run, and a process that has it delivers everything', async () => {
  const { steadfetch, another } = await start();
  const [site, hook] = await Promise.all([startOrigin(), startOrigin()]);
  const run = await steadfetch.fetch(site.urls(5), {
    policy: quick({}, { deliver: { url: hook.url(`/$\{SECRET_PATH}`) } }),
  });
  expect(await run.status()).toMatchObject({
    state: 'blocked',
    undelivered: 0,
    blocked_reason: expect.stringContaining('SECRET_PATH'),
  });
  await (await another({ SECRET_PATH: 'in' })).fetch(null, { run: run.id });
  expect(await run.status()).toMatchObject({ state: 'done', ok: 5, undelivered: 0 });
  expect(new Set(hook.hitsOf('/in').map((hit) => hit.headers['idempotency-key'])).size).toBe(5);
  expect(site.hits).toHaveLength(5);
});

test('URLs come in by the intake queue and results leave by another, and a bad job names its field', async () => {
  const { steadfetch, env } = await start();
  const site = await startOrigin();
  const [intake, out] = [queueOf(env, 'steadfetch-intake'), queueOf(env, 'results')];
  await steadfetch.applyPolicy(quick({}, { deliver: { queue: 'results' } }));
  await steadfetch.work();
  const urls = [site.url('/a'), { url: site.url('/b'), meta: { sku: 2 } }];
  const bad = {
    urls: { run_id: 'x', urls: site.url('/a') },
    'urls[0]': { run_id: 'x', urls: [7] },
    run_id: { urls },
    polcy: { run_id: 'x', urls, polcy: {} },
    allow_private: { run_id: 'x', urls, policy: { allow_private: true } },
  };
  await intake.addBulk(
    [...Object.entries(bad), ['good', { run_id: 'r', urls }], ['again', { run_id: 'r', urls }]].map(([name, data]) => ({
      name,
      data,
    })),
  );
  await eventually(() => intake.getJobCounts('failed', 'waiting', 'active')).toMatchObject({
    failed: 5,
    waiting: 0,
    active: 0,
  });
  for (const job of await intake.getFailed()) expect(job.failedReason).toContain(job.name);

  const run = await steadfetch.run('r');
  expect(await run.wait()).toMatchObject({ state: 'done', total: 2, ok: 2 });
  for (const result of await collect(run.results())) expect((await out.getJob(result.idem_key)).data).toEqual(result);
  expect([await out.count(), (await steadfetch.runs()).length]).toEqual([2, 1]);
});

test('a worker that is closed in the middle of an intake job leaves it to another', async () => {
  const { steadfetch, another, env } = await start();
  const answer = latch();
  const site = await startOrigin(async ({ path }) => {
    if (path !== '/sitemap.xml') return 200;
    await answer.opened;
    return { body: `<urlset><url><loc>${site.url('/listed')}</loc></url></urlset>` };
  });
  await steadfetch.applyPolicy(quick());
  const leaving = await another();
  await leaving.work();
  const intake = queueOf(env, 'steadfetch-intake');
  await intake.add('urls', { run_id: 'r', urls: [`sitemap:${site.url('/sitemap.xml')}`, site.url('/last')] });
  await eventually(() => site.hits).toHaveLength(1);
  const closing = leaving.close();
  answer.open();
  await closing;
  expect(await intake.getFailedCount()).toBe(0);
  await steadfetch.work();
  await eventually(() => steadfetch.runs()).toMatchObject([{ state: 'done', ok: 2 }]);
});

test("a paused run's results wait, and a retried URL's new result replaces the one that was not delivered", async () => {
  const { steadfetch, sql } = await start();
  let [page, answer] = [404, 503];
  const [site, hook] = [await startOrigin(() => page), await startOrigin(() => answer)];
  await steadfetch.work();
  const policy = quick(
    { max_attempts: 100, max_backoff_seconds: 2, base_backoff_seconds: 0.5 },
    { deliver: { url: hook.url() } },
  );
  const run = await steadfetch.enqueue([site.url()], { policy });
  await eventually(() => hook.hits.length).toBeGreaterThan(0);
  await run.pause();
  await eventually(() => sql('select state from steadfetch.deliveries')).toEqual([{ state: 'waiting' }]);

  answer = 400;
  await run.resume();
  expect(await run.wait()).toMatchObject({ failed: 1, undelivered: 1 });
  [page, answer] = [200, 200];
  await run.retry({ reason: 'http_status' });
  expect(await run.wait()).toMatchObject({ ok: 1, undelivered: 0 });
});

test("a retried URL's result takes the place of its failure in a queue", async () => {
  const { steadfetch, env } = await start();
  const site = await startOrigin(({ nth }) => (nth === 1 ? 404 : 200));
  const run = await steadfetch.fetch([site.url()], { policy: quick({}, { deliver: { queue: 'pages' } }) });
  await run.retry();
  await steadfetch.fetch(null, { run: run.id });
  expect(await queueOf(env, 'pages').getJobs()).toMatchObject([{ data: { state: 'ok' } }]);
});

test("a webhook is held to its host's limits, and its Retry-After stops all deliveries", async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  const hook = await startOrigin(({ nth }) =>
    nth === 3 ? { status: 429, headers: { 'retry-after': '1' } } : { delayMs: 5 },
  );
  const policy = quick({}, { deliver: { url: hook.url('/in') }, targets: { [hook.host]: { max_concurrency: 1 } } });
  const run = await steadfetch.fetch(site.urls(8), { policy });

  expect(await run.status()).toMatchObject({ state: 'done', undelivered: 0 });
  expect([hook.hits.length, hook.peak]).toEqual([9, 1]);
  expect(hook.hits[3].at - hook.hits[2].at).toBeGreaterThanOrEqual(1000);
});

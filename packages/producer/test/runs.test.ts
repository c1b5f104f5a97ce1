import { createHash } from 'node:crypto';
import { pageOf, startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { InputError, NotFoundError, PolicyError, UsageError } from '../../sdk/src/index.ts';
import { collect, eventually, latch, quick, start } from '../../sdk/test/harness.ts';

test('a run stores each URL once, in input order, and the SQL views agree with it', async () => {
  const { steadfetch, sql } = await start();
  const site = await startOrigin(({ path, nth }) =>
    path === '/gone' ? 404 : path === '/flaky' && nth < 3 ? 502 : 200,
  );
  const rejections = [];
  const input = [
    site.url('/flaky'),
    { url: site.url('/a'), meta: { sku: 7 } },
    site.url('/a#top'),
    'ftp://x/y',
    site.url('/gone'),
  ];
  const id = "it's: a/run";
  const run = await steadfetch.fetch(input, {
    run: id,
    policy: quick(),
    onRejected: (one) => rejections.push(one.place),
  });

  expect(run.intake).toEqual({ added: 3, duplicates: 1, rejected: 1, routes: { direct: 4 } });
  expect(rejections).toEqual(['urls[3]']);
  expect(await run.status()).toMatchObject({
    state: 'done',
    total: 3,
    ok: 2,
    failed: 1,
    pending: 0,
    requests: 5,
    waiting: [],
  });
  const results = await collect(run.results());
  expect(results).toMatchObject([
    { url: site.url('/flaky'), state: 'ok', attempts: 3, error: null, body: pageOf('/flaky') },
    {
      idem_key: createHash('sha256')
        .update(`${id}:${site.url('/a')}`)
        .digest('hex'),
      meta: { sku: 7 },
    },
    { state: 'failed', reason: 'http_status', http_status: 404, body: null },
  ]);
  const evidence = await collect(run.evidence());
  const [views] = await sql(`select (select json_agg(r order by position) from steadfetch.results r) as results,
    (select json_agg(a order by id) from steadfetch.attempts a) as attempts, (select count(*)::int from steadfetch.pages) as pages`);
  expect(views).toMatchObject({
    results: results.map(({ fetched_at, ...rest }) => rest),
    attempts: evidence.map(({ captured_at, ...rest }) => rest),
    pages: 2,
  });
  expect(await collect(run.evidence({ url: site.url('/flaky#x'), last: 2 }))).toMatchObject([
    { attempt: 2, decision: 'backoff_same_policy', http_status: 502 },
    { attempt: 3, decision: 'stored' },
  ]);
  expect(await collect(run.evidence({ host: 'example.com' }))).toEqual([]);

  const again = await steadfetch.fetch([...input, site.url('/new')], { run: id });
  expect(again.intake).toMatchObject({ added: 1, duplicates: 4 });
  expect(await again.status()).toMatchObject({ state: 'done', ok: 3, requests: 6 });
  expect(site.hits).toHaveLength(6);
});

test('a request that is refused leaves no run behind', async () => {
  const { steadfetch } = await start();
  const urls = ['http://127.0.0.1/'];
  await expect(steadfetch.enqueue([], { run: 'r' })).rejects.toThrow(InputError);
  await expect(steadfetch.enqueue(['not a url'], { run: 'r' })).rejects.toThrow(/every record was rejected/);
  await expect(steadfetch.enqueue(null, { run: 'r' })).rejects.toThrow(NotFoundError);
  await expect(steadfetch.enqueue(urls, { since: 'nothing' })).rejects.toThrow(NotFoundError);
  await expect(steadfetch.enqueue(urls, { policy: { defaults: { route: 'pool' } } })).rejects.toThrow(PolicyError);
  await expect(steadfetch.enqueue(urls, { policy: { defaults: { extract: { a: 'p[' } } } })).rejects.toThrow(
    PolicyError,
  );
  for (const options of [{ run: '' }, { run: 'a\nb' }, { maxDepth: 1 }, { maxPages: 0 }, { run: 'r', since: 'r' }])
    await expect(steadfetch.enqueue(urls, options)).rejects.toThrow(UsageError);
  expect(await steadfetch.runs()).toEqual([]);
});

test('a run is worked on, and is not done, while its producer is still adding to it', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  await steadfetch.work();
  const more = latch();
  async function* urls() {
    yield site.url('/first');
    await more.opened;
    yield site.url('/second');
  }
  const adding = steadfetch.enqueue(urls(), { run: 'r', policy: quick() });
  await eventually(() => steadfetch.runs()).toMatchObject([{ ok: 1, pending: 0, state: 'running' }]);
  more.open();
  expect(await (await adding).wait()).toMatchObject({ state: 'done', ok: 2 });
});

test('producers that add the same URLs at once count each of them once', async () => {
  const { steadfetch, another } = await start();
  const urls = (await startOrigin()).urls(2500);
  const clients = [steadfetch, await another(), await another()];
  const runs = await Promise.all(
    clients.map((client, i) => client.enqueue(i ? urls.toReversed() : urls, { run: 'r' })),
  );
  expect(runs.reduce((sum, run) => sum + run.intake.added, 0)).toBe(2500);
  expect(await runs[0].wait({ stallTimeout: 0 })).toMatchObject({
    state: 'running',
    total: 2500,
    pending: 2500,
    workers: 0,
  });
  expect(await runs[0].cancel()).toBe(2500);
  expect(await collect(runs[0].results({ state: 'skipped' }))).toHaveLength(2500);
});

test('a fetch works alone, the fleet takes over what it leaves, and a fetch takes that back', async () => {
  const { steadfetch, another } = await start();
  const site = await startOrigin(() => ({ delayMs: 20 }));
  const by = (name, after = () => {}) => ({
    hooks: {
      parse: () => {
        after();
        return { by: name };
      },
    },
  });
  const fleet = await another();
  let atFleet = () => {};
  await fleet.work(by('fleet', () => atFleet()));

  const stop = new AbortController();
  const options = { run: 'r', policy: quick({ max_concurrency: 1, parser: 'parse' }), signal: stop.signal };
  await expect(
    steadfetch.fetch(site.urls(20), { ...options, ...by('first', () => stop.abort('enough')) }),
  ).rejects.toBe('enough');
  const run = await steadfetch.run('r');
  expect(await run.status()).toMatchObject({ state: 'running', ok: 1, pending: 19, workers: 0 });

  const reached = latch();
  atFleet = reached.open;
  await steadfetch.enqueue(null, { run: 'r' });
  await reached.opened;
  await steadfetch.fetch(null, { run: 'r', ...by('second') });
  const results = await collect(run.results({ state: 'ok' }));
  expect(results).toHaveLength(20);
  expect(results.filter(({ data }) => data.by === 'first')).toHaveLength(1);
  expect(results.map(({ data }) => data.by)).toContain('fleet');
  expect([site.hits.length, site.peak]).toEqual([20, 1]);
});

test('URLs that are enqueued during a fetch go to the fleet if the fetch leaves them', async () => {
  const { steadfetch, another } = await start();
  const answer = latch();
  const site = await startOrigin(() => answer.opened);
  const fleet = await another();
  await fleet.work();
  const stop = new AbortController();
  const fetching = steadfetch.fetch(site.urls(3), {
    run: 'r',
    policy: quick({ max_concurrency: 1 }),
    signal: stop.signal,
  });
  await eventually(() => site.hits).toHaveLength(1);
  const run = await fleet.enqueue([site.url('/late')], { run: 'r' });
  stop.abort('enough');
  answer.open();
  await expect(fetching).rejects.toBe('enough');
  expect(await run.wait({ stallTimeout: 20 })).toMatchObject({ state: 'done', ok: 4 });
});

test('a run warns of what will not do what was meant', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  await steadfetch.applyPolicy({ targets: { [site.host]: { max_concurrency: 1 } } });
  const warnings = [];
  const targets = { [site.host]: { max_concurrency: 9 }, 'shop.example': { max_rate: 1 } };
  const policy = quick({}, { targets, budget: { cost: 5 } });
  await steadfetch.enqueue(site.urls(5), { run: 'r', policy, maxPages: 3, onWarning: (text) => warnings.push(text) });
  expect(warnings).toEqual([
    expect.stringMatching(/max_concurrency is 9 .* overrides it/),
    expect.stringMatching(/budget.cost is never reached/),
    expect.stringMatching(/shop.example matches none/),
    expect.stringMatching(/left out 2 URLs/),
  ]);

  const later = [];
  await steadfetch.enqueue(null, {
    run: 'r',
    policy: quick({ store: 'status' }),
    follow: 'links',
    onWarning: (text) => later.push(text),
  });
  expect(later).toEqual([
    expect.stringContaining('budget.cost: 5 -> (not set)'),
    expect.stringMatching(/finds no links/),
  ]);
});

import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { connect, NotFoundError, ServiceError, UsageError } from '../src/index.ts';
import { collect, eventually, latch, quick, start } from './harness.ts';

test('a parser sees a result and its headers, and gives its data or rejects the page', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(() => ({ headers: { 'x-stock': '3' } }));
  const attempts = [];
  const run = await steadfetch.fetch(
    new Set([
      { url: site.url('/good'), meta: { sku: 1 } },
      site.url('/throws'),
      site.url('/silent'),
      site.url('/loop'),
    ]),
    {
      policy: quick({ extract: { title: 'h1' }, parser: 'parse' }),
      onAttempt: ({ status }) => attempts.push(status),
      hooks: {
        parse: async ({ url, headers, meta, data }) => {
          if (url.endsWith('/throws')) throw new Error('no price');
          if (url.endsWith('/loop')) return Object.assign(data, { self: data });
          return url.endsWith('/good') ? { ...data, ...meta, stock: headers['x-stock'] } : undefined;
        },
      },
    },
  );
  expect(await collect(run.results())).toMatchObject([
    { state: 'ok', data: { title: 'This is /good', sku: 1, stock: '3' } },
    { state: 'failed', reason: 'invalid_content', error: expect.stringContaining('no price') },
    { state: 'ok', data: { title: 'This is /silent' } },
    { state: 'failed', reason: 'invalid_content' },
  ]);
  expect(attempts).toEqual([200, 200, 200, 200]);
});

test('a signal stops a wait, a worker, and an input that never ends', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  await expect(steadfetch.fetch(site.urls(1), { signal: AbortSignal.abort('early') })).rejects.toBe('early');
  expect(await steadfetch.runs()).toEqual([]);

  const stop = new AbortController();
  const { signal } = stop;
  async function* endless() {
    yield site.url('/only');
    await latch().opened;
  }
  await steadfetch.work({ signal });
  const adding = steadfetch.enqueue(endless(), { run: 'r', policy: quick(), signal });
  await eventually(() => steadfetch.runs()).toMatchObject([{ ok: 1 }]);
  await steadfetch.pause({ host: site.host });
  const held = await steadfetch.enqueue(site.urls(1), { policy: quick() });
  const calls = Promise.allSettled([adding, held.wait({ signal })]);
  stop.abort('enough');
  expect(await calls).toEqual(Array(2).fill({ status: 'rejected', reason: 'enough' }));
  await eventually(() => held.status()).toMatchObject({ workers: 0, pending: 1 });
});

test("an input's own error reaches the caller, and what came before it is kept", async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  const broken = new Error('the cursor broke');
  async function* input() {
    yield* site.urls(2);
    throw broken;
  }
  await expect(steadfetch.fetch(input(), { run: 'r', policy: quick() })).rejects.toBe(broken);
  expect(await (await steadfetch.fetch(null, { run: 'r' })).status()).toMatchObject({ state: 'done', ok: 2 });
});

test('close stores what is in flight, and leaves no connection or signal handler', async () => {
  const listeners = () => ['SIGINT', 'SIGTERM'].map((signal) => process.listenerCount(signal));
  const before = listeners();
  const { steadfetch, sql } = await start();
  const answer = latch();
  const site = await startOrigin(() => answer.opened);
  await steadfetch.work();
  const fetching = steadfetch.fetch(site.urls(9), { policy: quick() }).catch((error) => error);
  await eventually(() => site.hits).toHaveLength(4);
  expect(listeners()).toEqual(before);
  const closing = steadfetch.close();
  answer.open();
  await Promise.all([closing, steadfetch.close()]);
  expect(await fetching).toBeInstanceOf(UsageError);
  expect(await sql('select from steadfetch.pages')).toHaveLength(4);
  await eventually(() => site.wire().open).toBe(0);
  await eventually(() =>
    sql(`select from pg_stat_activity where datname = current_database() and backend_type = 'client backend'`),
  ).toHaveLength(1);
});

test('wrong calls reject with typed errors', async () => {
  const { steadfetch, env } = await start();
  const site = await startOrigin();
  await expect(connect({ env: { REDIS_URL: env.REDIS_URL } })).rejects.toThrow(UsageError);
  await site.close();
  const unreachable = await connect({ env: { ...env, DATABASE_URL: `postgres://me:hunter2@${site.host}/db` } }).catch(
    (error) => error,
  );
  expect(unreachable).toBeInstanceOf(ServiceError);
  expect(unreachable.message).not.toContain('hunter2');
  await expect(steadfetch.run('nothing')).rejects.toThrow(NotFoundError);
  await expect(steadfetch.enqueue(7)).rejects.toThrow(UsageError);
  await expect(steadfetch.work({ concurrency: 0 })).rejects.toThrow(UsageError);
  await expect(steadfetch.prune({ olderThanSeconds: Number.NaN })).rejects.toThrow(UsageError);
});

test('wrong arguments and calls after close are usage errors', async () => {
  const { steadfetch } = await start();
  const run = await steadfetch.enqueue((await startOrigin()).urls(1));
  const refused = (call) => expect.soft((async () => call())(), String(call)).rejects.toThrow(UsageError);
  await refused(() => collect(run.results({ state: 'done' })));
  await refused(() => collect(run.evidence({ last: -1 })));
  await refused(() => run.retry({ reason: 'timeout' }));
  await refused(() => steadfetch.runs(-1));
  await steadfetch.close();
  await refused(() => steadfetch.enqueue(null, { run: run.id }));
  await refused(() => steadfetch.runs());
  await refused(() => run.status());
});

test('a hook that hangs or returns a Map rejects its page, and a rounded number or an id of dots is refused', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  const parse = ({ url }) => (url.endsWith('0') ? new Promise(() => {}) : new Map([['a', 1]]));
  const rejections: string[] = [];
  const run = await steadfetch.fetch([...site.urls(2), { url: site.url(), method: 'POST', body: { id: 2 ** 60 } }], {
    policy: quick({ timeouts: { total_seconds: 2 }, parser: 'parse' }),
    hooks: { parse },
    onRejected: ({ why }) => rejections.push(why),
  });
  const errors = (await collect(run.results())).map(({ error }) => error);
  expect(errors).toEqual([expect.stringMatching(/parser.*total_seconds/), expect.stringContaining('Map')]);
  expect(rejections).toEqual([expect.stringMatching(/^body .*make it .*a string/)]);
  await expect(steadfetch.fetch([site.url()], { run: '..' })).rejects.toThrow(UsageError);
});

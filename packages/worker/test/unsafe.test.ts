import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { eventually, quick, start } from '../../sdk/test/harness.ts';
import { endings, moved } from '../../sdk/test/outcomes.ts';

const post = (url, rest = {}) => ({ url, method: 'POST', body: 'order=1', ...rest });

it('sends a POST again only where it was not acted on, or has an Idempotency-Key', async () => {
  const { steadfetch } = await start();
  const cases = [
    [500, {}, 'unsafe_to_retry', 1],
    ['reset', {}, 'unsafe_to_retry', 1],
    [{ raw: 'HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nhalf' }, {}, 'unsafe_to_retry', 1],
    [{ status: 503, headers: { 'retry-after': 0 } }, { method: 'PATCH' }, 'unsafe_to_retry', 1],
    [400, {}, 'http_status', 1],
    [408, {}, 'ok', 2],
    [425, {}, 'ok', 2],
    [429, {}, 'ok', 2],
    [500, { headers: { 'Idempotency-Key': 'k' } }, 'ok', 2],
    ['reset', { method: 'PUT' }, 'ok', 2],
  ] as const;
  const sites = await Promise.all(cases.map(([first]) => startOrigin(({ nth }) => (nth === 1 ? first : 200))));
  const run = await steadfetch.fetch(
    cases.map(([, rest], i) => post(sites[i].url(), rest)),
    { policy: quick() },
  );

  expect(await endings(run)).toEqual(cases.map((one) => one[2]));
  expect(sites.map((site) => site.hits.length)).toEqual(cases.map((one) => one[3]));
  expect(new Set(sites.flatMap((site) => site.hits.map(({ body }) => body)))).toEqual(new Set(['order=1']));
});

it('retries the page that a POST led to, and not the POST', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path, nth }) => {
    if (path === '/buy') return moved('/moved', 307);
    if (path === '/moved') return moved('/receipt', 303, { 'set-cookie': 'order=7' });
    return [500, 429][nth - 1];
  });
  const record = post(site.url('/buy'), { headers: { 'Content-Type': 'text/plain' } });
  const run = await steadfetch.fetch([record], { policy: quick() });

  expect(await endings(run)).toEqual(['ok']);
  const receipt = ['GET', '/receipt', '', undefined, 'order=7'];
  expect(
    site.hits.map((hit) => [hit.method, hit.path, hit.body, hit.headers['content-type'], hit.headers.cookie]),
  ).toEqual([
    ['POST', '/buy', 'order=1', 'text/plain', undefined],
    ['POST', '/moved', 'order=1', 'text/plain', undefined],
    receipt,
    receipt,
    receipt,
  ]);
});

it('takes a POST that no exit passed on to another exit', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  const exits = [
    await startProxy(() => 'bad_credentials'),
    await startProxy(() => 'hang_up', { scheme: 'socks5' }),
    await startProxy(() => 'no_target', { scheme: 'socks5' }),
    await startProxy(),
  ];
  const routes = { pool: { proxies: exits.map((exit) => exit.url()) } };
  const policy = quick({ route: 'pool', robots: 'ignore', max_attempts: 30, breaker: { failures: 100 } }, { routes });
  const run = await steadfetch.fetch(
    site.urls(4).map((url) => post(url)),
    { policy },
  );

  expect(await run.status()).toMatchObject({ ok: 4 });
  expect(site.hits).toHaveLength(4);
});

it.each([
  ['alone', undefined],
  ['in a session that may restart', 's'],
])('does not send a POST again whose worker was cut off, %s', async (_, session) => {
  const { steadfetch, another } = await start();
  const site = await startOrigin(({ method, nth }) => (method === 'POST' && nth === 1 ? 'silence' : 200));
  const first = await (await another()).work();
  const records = [
    { url: site.url('/form'), session },
    post(site.url('/buy'), { session }),
    post(site.url('/keyed'), { headers: { 'Idempotency-Key': 'k' } }),
  ];
  const run = await steadfetch.enqueue(records, { policy: quick({ on_session_interrupt: 'restart' }) });
  await eventually(() => site.hits.length).toBe(3);
  await first.stop(0);
  await steadfetch.work();
  await run.wait();

  expect(site.hitsOf('/buy')).toHaveLength(1);
  expect(await endings(run)).toEqual(['ok', 'unsafe_to_retry', 'ok']);
});

it('does not repeat a POST on retry where it was redirected, or was cancelled on its way', async () => {
  const { steadfetch } = await start();
  let mended = false;
  const robots = () => ({ body: mended ? '' : 'User-agent: *\nDisallow: /private' });
  const site = await startOrigin(
    ({ path, method }) => {
      if (path === '/slow') return 'silence';
      return method === 'POST' ? moved(path.slice('/to'.length), 303) : mended ? 200 : 404;
    },
    { robots },
  );
  const worker = await steadfetch.work();
  const records = ['/to/receipt', '/to/private', '/slow'].map((path) => post(site.url(path)));
  const run = await steadfetch.enqueue(records, { policy: quick() });
  await eventually(() => endings(run)).toEqual(['http_status', 'robots', 'pending']);
  await eventually(() => site.hitsOf('/slow')).toHaveLength(1);
  await run.cancel();
  await worker.stop(0);

  mended = true;
  for (const reason of ['http_status', 'robots', 'cancelled'] as const) await run.retry({ reason });
  await steadfetch.work();
  await run.wait();
  expect(await endings(run)).toEqual(['ok', 'ok', 'unsafe_to_retry']);
  expect(site.hits.filter(({ method }) => method === 'POST')).toHaveLength(3);
});

it('sends no step of a session past a POST that was cancelled, or failed and is not retried', async () => {
  const { steadfetch } = await start();
  const login = await startOrigin(undefined, { ip: '127.0.0.2' });
  const shop = await startOrigin(({ path }) => (path === '/cart' ? 400 : 200));
  const records = [
    ...[login.url(), shop.url('/pay')].map((url) => post(url, { session: 'cancelled' })),
    ...['/cart', '/pay'].map((path) => post(shop.url(path), { session: 'failed' })),
  ];
  const run = await steadfetch.enqueue(records, { policy: quick({ on_session_interrupt: 'restart' }) });
  await run.cancel({ host: login.host });
  await steadfetch.work();
  await run.wait();
  await run.retry({ reason: 'session_interrupted' });
  await run.wait();

  expect(await endings(run)).toEqual(['cancelled', 'session_interrupted', 'http_status', 'session_interrupted']);
  expect([...login.hits, ...shop.hits]).toMatchObject([{ path: '/cart' }]);
});

it('does not restart a session past a POST that a retry took up after its redirect', async () => {
  const { steadfetch } = await start();
  const first = { '/receipt': 404, '/after': 401 };
  const site = await startOrigin(({ path, nth }) =>
    path === '/pay' ? moved('/receipt', 303) : nth === 1 ? first[path] : 200,
  );
  const records = [post(site.url('/pay'), { session: 's' }), { url: site.url('/after'), session: 's' }];
  const run = await steadfetch.fetch(records, { policy: quick({ on_session_interrupt: 'restart' }) });
  await run.retry();
  await steadfetch.fetch(null, { run: run.id });
  expect(site.hits.map(({ path }) => path)).toEqual(['/pay', '/receipt', '/receipt', '/after']);
});

it('retries the page that a POST led to under render too, and not the POST as a GET', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path, nth }) => (path === '/pay' ? moved('/receipt', 303) : nth === 1 ? 500 : 200));
  await steadfetch.fetch([post(site.url('/pay'))], { policy: quick({ render: true }) });
  expect(site.hits.map(({ path }) => path)).toEqual(['/pay', '/receipt', '/receipt']);
});

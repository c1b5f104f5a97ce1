import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { collect, eventually, quick, start } from '../../sdk/test/harness.ts';
import { attemptsOf, endings, moved, times } from '../../sdk/test/outcomes.ts';

const pointingAt = (site) => startOrigin(({ path }) => moved(site.url(path)));

it('holds each hop to the limits, robots.txt and guard of its own host', async () => {
  const { steadfetch } = await start();
  const narrow = await startOrigin(() => ({ delayMs: 20 }), {
    robots: () => ({ body: 'User-agent: *\nDisallow: /no' }),
  });
  const inner = await startOrigin(undefined, { ip: '127.0.0.2' });
  const [a, b, c] = [await pointingAt(narrow), await pointingAt(narrow), await pointingAt(inner)];
  const policy = quick({}, { allow_private: ['127.0.0.1/32'], targets: { [narrow.host]: { max_concurrency: 1 } } });
  const run = await steadfetch.fetch([...a.urls(6), ...b.urls(6), a.url('/no'), ...c.urls(2)], { policy });

  expect(await endings(run)).toEqual([...times(12, 'ok'), 'robots', 'blocked_address', 'blocked_address']);
  expect(await run.status()).toMatchObject({ ok: 12, skipped: 1, failed: 2 });
  expect([narrow.peak, narrow.hits.length, narrow.robotsHits.length]).toEqual([1, 12, 1]);
  expect([a.hits.length, b.hits.length, inner.wire().connections]).toEqual([7, 6, 0]);
});

it('waits at a paused host without asking the first again, and keeps the cookies of its chain', async () => {
  const { steadfetch } = await start();
  const middle = await startOrigin(() => moved(home.url('/back')), { ip: '127.0.0.2' });
  const home = await startOrigin(({ path }) =>
    path === '/out' ? moved(middle.url(), 302, { 'set-cookie': 'trip=1' }) : 200,
  );
  await steadfetch.pause({ host: middle.host });
  await steadfetch.work();
  const run = await steadfetch.enqueue([home.url('/out'), home.url('/other')], { policy: quick() });

  await eventually(() => run.status()).toMatchObject({
    ok: 1,
    waiting: [{ target_host: middle.host, cause: 'paused' }],
  });
  expect(middle.wire().connections).toBe(0);
  await steadfetch.resume({ host: middle.host });
  await run.wait();
  expect((await collect(run.results()))[0]).toMatchObject({ state: 'ok', attempts: 1, final_url: home.url('/back') });
  const cookies = Object.fromEntries([...home.hits, ...middle.hits].map((hit) => [hit.path, hit.headers.cookie]));
  expect(cookies).toEqual({ '/back': 'trip=1' });
  expect(home.hits).toHaveLength(3);
});

it('carries no header of a record, a target or the defaults to another origin', async () => {
  const { steadfetch } = await start();
  const other = await startOrigin(undefined, { ip: '127.0.0.2' });
  const home = await startOrigin(({ path }) => moved(path === '/' ? '/again' : other.url()));
  const targets = {
    [home.host]: { headers: { 'X-Target': 'ours' } },
    [other.host]: { headers: { 'X-Own': 'theirs' } },
  };
  const record = { url: home.url(), headers: { Authorization: 'Bearer abcd', Cookie: 'a=1' } };
  await steadfetch.fetch([record], { policy: quick({ headers: { 'X-Default': 'all' } }, { targets }) });

  const sent = { authorization: 'Bearer abcd', cookie: 'a=1', 'x-target': 'ours' };
  expect(home.hitsOf('/again')[0].headers).toMatchObject(sent);
  const names = Object.keys(other.hits[0].headers);
  expect(names.filter((name) => name in sent || name.startsWith('x-'))).toEqual(['x-own']);
});

it('pauses the host that refused, gives up on the one that is down, and ends a loop between two', async () => {
  const { steadfetch } = await start();
  const busy = await startOrigin(({ nth }) => (nth === 1 ? { status: 429, headers: { 'retry-after': 1 } } : 200));
  const down = await startOrigin(() => 500);
  const ping = await startOrigin(({ path }) => moved(pong.url(path)));
  const pong = await pointingAt(ping);
  const toBusy = await pointingAt(busy);
  const toDown = await startOrigin(({ path }) => (path === '/own' ? 200 : moved(down.url(path))));
  const targets = { [down.host]: { breaker: { failures: 2, give_up_seconds: 0 } } };
  const policy = quick({ max_concurrency: 1, max_redirects: 3, max_attempts: 20 }, { targets });
  const urls = [toBusy.url(), ping.url('/a'), pong.url('/b'), ...toDown.urls(6), toDown.url('/own')];
  const run = await steadfetch.fetch(urls, { policy });

  expect(await endings(run)).toEqual(['ok', ...times(2, 'too_many_redirects'), ...times(6, 'circuit_open'), 'ok']);
  expect((await attemptsOf(run)).slice(0, 3)).toEqual([2, 1, 1]);
  expect(busy.hits[1].at - busy.hits[0].at).toBeGreaterThanOrEqual(1000);
  expect(ping.hits.length + pong.hits.length).toBe(8);
});

it('never goes direct to a host that has a route', async () => {
  const { steadfetch } = await start();
  const proxy = await startProxy(undefined, { ip: '127.0.0.9' });
  const shop = await startOrigin();
  const short = await pointingAt(shop);
  const policy = quick(
    {},
    { routes: { pool: { proxies: [proxy.url()] } }, targets: { [shop.host]: { route: 'pool' } } },
  );
  const run = await steadfetch.fetch([short.url()], { policy });

  expect(await endings(run)).toEqual(['ok']);
  expect([...shop.robotsHits, ...shop.hits].map(({ from }) => from)).toEqual(times(2, proxy.ip));
});

it('counts an attempt that waits or ends between two redirects, once, so that a budget holds', async () => {
  const { steadfetch } = await start();
  const robots = () => ({ body: 'User-agent: *\nDisallow: /login' });
  const target = await startOrigin(undefined, { ip: '127.0.0.2', robots });
  const site = await startOrigin(({ path }) => moved(target.url(path === '/page/0' ? '/login' : path)));
  const targets = { [target.host]: { paused: true } };
  const run = await steadfetch.fetch(site.urls(6), { policy: quick({}, { targets, budget: { requests: 3 } }) });
  expect(await run.status()).toMatchObject({ state: 'blocked', requests: 3 });
  expect(site.hits).toHaveLength(3);

  await steadfetch.fetch(null, { run: run.id, policy: quick() });
  expect(await run.status()).toMatchObject({ state: 'done', ok: 5, skipped: 1, requests: 6 });
  expect(site.hits).toHaveLength(6);
  expect(await attemptsOf(run)).toEqual(times(6, 1));
  expect((await collect(run.evidence())).map(({ attempt }) => attempt)).toEqual(times(6, 1));
  expect(await run.report()).toMatchObject({ retries_per_success: 0, by_route: [{ requests: 6 }] });
});

it("cancels with a host the URLs that were redirected to it, and takes a body's type along with the body", async () => {
  const { steadfetch } = await start();
  const [held, api] = [await startOrigin(undefined, { ip: '127.0.0.2' }), await startOrigin()];
  const site = await startOrigin(({ method }) => (method === 'PUT' ? moved(api.url(), 307) : moved(held.url())));
  const put = {
    url: site.url(),
    method: 'PUT',
    body: '{}',
    headers: { 'Content-Type': 'application/json', 'X-Key': 'k' },
  };
  await steadfetch.work();
  const policy = quick({ robots: 'ignore' }, { targets: { [held.host]: { paused: true } } });
  const run = await steadfetch.enqueue([site.url(), put], { policy });
  await eventually(() => run.status()).toMatchObject({ ok: 1, waiting: [{ target_host: held.host }] });
  expect(await run.cancel({ host: held.host })).toBe(1);
  expect([api.hits[0].headers['content-type'], api.hits[0].headers['x-key']]).toEqual(['application/json', undefined]);
});

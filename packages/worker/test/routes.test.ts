import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it, onTestFinished } from 'vitest';
import { collect, eventually, quick, start } from '../../sdk/test/harness.ts';
import { attemptsOf, endings, times, variable } from '../../sdk/test/outcomes.ts';

const proxyAt = (n, judge = undefined, scheme = undefined) => startProxy(judge, { ip: `127.0.0.${n}`, scheme });
const pool = (proxies, defaults = {}, route = {}) =>
  quick({ route: 'pool', ...defaults }, { routes: { pool: { proxies: proxies.map((one) => one.url()), ...route } } });
const sources = (hits) => hits.map((hit) => hit.from);

it('charges neither a URL nor its host for dead, silent, hanging-up and refusing exits', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  const dead = await proxyAt(2);
  await dead.close();
  const exits = [
    dead,
    await proxyAt(3, () => 'silence', 'socks5'),
    await proxyAt(4, () => 'hang_up'),
    await proxyAt(5, () => 'bad_credentials'),
    await proxyAt(6, () => 'bad_credentials', 'socks5'),
    await proxyAt(7, undefined, 'socks5'),
  ];
  const strict = { max_attempts: 1, timeouts: { connect_seconds: 2 }, breaker: { failures: 1, give_up_seconds: 60 } };
  const run = await steadfetch.fetch(site.urls(12), { policy: pool(exits, strict) });

  expect(await endings(run)).toEqual(times(12, 'ok'));
  expect(await attemptsOf(run)).toEqual(times(12, 1));
  expect(sources([...site.robotsHits, ...site.hits])).toEqual(times(13, '127.0.0.7'));
  const faults = (await collect(run.evidence())).filter(({ decision }) => decision !== 'stored');
  expect(new Set(faults.map(({ layer }) => layer))).toEqual(new Set(['proxy']));
});

it('charges nobody for an exit that answered and then hangs up', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(() => ({ headers: { connection: 'close' } }));
  const failing = await proxyAt(2, () => (failing.asks.length > 2 ? 'hang_up' : undefined), 'socks5');
  const policy = pool([failing, await proxyAt(3)], { max_concurrency: 1 });
  const run = await steadfetch.fetch(site.urls(10), { policy });

  expect(failing.asks.length).toBeGreaterThan(2);
  expect(await attemptsOf(run)).toEqual(times(10, 1));
});

it('moves to another exit only where the policy and the status call for it', async () => {
  const { steadfetch } = await start();
  const status = (path) => Number(path.slice(1));
  const plain = await startOrigin(({ path, nth }) => (nth <= 2 ? status(path) : 200));
  const opted = await startOrigin(({ path, nth }) => (nth <= 2 ? status(path) : 200));
  const policy = {
    ...pool([await proxyAt(2), await proxyAt(3)], { max_concurrency: 1, breaker: { failures: 100 } }),
    targets: { [opted.host]: { rotate_on: [403, 429] } },
  };
  const urls = [plain, opted].flatMap((site) => ['/403', '/500', '/429'].map((path) => site.url(path)));
  const run = await steadfetch.fetch(urls, { policy });

  const moves = (site, path) =>
    sources(site.hitsOf(path)).flatMap((from, i, all) => (i === 0 ? [] : [from === all[i - 1] ? 'stays' : 'moves']));
  expect(await endings(run)).toEqual(['http_status', 'ok', 'ok', 'http_status', 'ok', 'ok']);
  expect(moves(plain, '/403')).toEqual([]);
  expect(moves(plain, '/500')).toEqual(['moves', 'moves']);
  expect(moves(plain, '/429')).toEqual(['stays', 'stays']);
  expect(moves(opted, '/403')).toEqual(['moves']);
  expect(moves(opted, '/429')).toEqual(['stays', 'moves']);
});

it('blames the target where it alone is down, and leaves the exits in use', async () => {
  const { steadfetch } = await start();
  const [down, rude] = [await startOrigin(), await startOrigin(() => 'close')];
  const [forbidden, good] = [await startOrigin(), await startOrigin()];
  await down.close();
  const judge = ({ target }) => (target === forbidden.host ? 'forbidden' : undefined);
  const policy = pool([await proxyAt(2, judge), await proxyAt(3, judge)], { max_attempts: 2, robots: 'ignore' });

  // Alone, since a hang-up may rest an exit that has yet to answer, and then a retry takes whichever is left.
  const tries = await collect((await steadfetch.fetch([down.url()], { policy })).evidence());
  expect(tries.map((one) => [one.layer, one.proxy_route_id]).sort()).toEqual([
    ['proxy', 'pool#1'],
    ['proxy', 'pool#2'],
  ]);

  const run = await steadfetch.fetch([down.url(), rude.url(), forbidden.url(), ...good.urls(4)], { policy });
  expect(await endings(run)).toEqual(['attempts_exhausted', 'attempts_exhausted', 'proxy_refused', ...times(4, 'ok')]);
  expect(forbidden.hits).toEqual([]);
});

it('blocks on refused or missing credentials, never goes direct, and goes on once they are right', async () => {
  const { steadfetch, another } = await start();
  const site = await startOrigin();
  const proxy = await proxyAt(2, ({ password }) => (password === 'p@ss:%' ? undefined : 'bad_credentials'));
  const policy = quick({ route: 'pool', stop_statuses: [] }, { routes: { pool: { proxies: [variable('EXIT')] } } });

  const unset = await steadfetch.fetch(site.urls(6), { run: 'r', policy });
  expect(await unset.status()).toMatchObject({ state: 'blocked', blocked_reason: expect.stringContaining('EXIT') });
  const wrong = await (await another({ EXIT: proxy.url('me:wrong') })).fetch(null, { run: 'r' });
  expect(await wrong.status()).toMatchObject({ state: 'blocked', pending: 6, requests: 0 });
  expect(site.wire().connections).toBe(0);

  const right = await (await another({ EXIT: proxy.url('me:p%40ss%3A%25') })).fetch(null, { run: 'r' });
  expect(await right.status()).toMatchObject({ state: 'done', ok: 6, requests: 6 });
  expect(sources(site.hits)).toEqual(times(6, '127.0.0.2'));
});

it('blocks when a route has had no usable exit for give_up_seconds', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  const exits = [await proxyAt(2), await proxyAt(3, () => 'hang_up', 'socks5')];
  await exits[0].close();
  const began = Date.now();
  const run = await steadfetch.fetch(site.urls(5), { policy: pool(exits, { breaker: { give_up_seconds: 1 } }) });

  expect(Date.now() - began).toBeGreaterThanOrEqual(1000);
  const blocked = { state: 'blocked', pending: 5, requests: 0, blocked_reason: expect.stringContaining('pool') };
  expect(await run.status()).toMatchObject(blocked);
  expect(site.wire().connections).toBe(0);
});

it('holds a paused route alone, and tries refused exits again on resume', async () => {
  const { steadfetch } = await start();
  const [site, other] = [await startOrigin(), await startOrigin()];
  let credit = false;
  const proxy = await proxyAt(2, () => (credit ? undefined : 'bad_credentials'));
  const records = [...site.urls(6).map((url) => ({ url, route: 'pool' })), ...other.urls(3)];
  const run = await steadfetch.enqueue(records, { policy: pool([proxy], { route: null }) });
  await steadfetch.pause({ route: 'pool' });
  await steadfetch.work();

  await eventually(() => run.status()).toMatchObject({ ok: 3, waiting: [{ cause: 'route', urls: 6 }] });
  expect(proxy.asks).toEqual([]);
  await steadfetch.resume({ route: 'pool' });
  expect(await run.wait()).toMatchObject({ state: 'blocked', pending: 6 });
  credit = true;
  await run.resume();
  expect(await run.wait()).toMatchObject({ state: 'done', ok: 9, requests: 9 });
});

it('takes PROXY_URL as a gateway, with a new connection and id for each request', async () => {
  const gateway = await proxyAt(2);
  const { steadfetch } = await start({ PROXY_URL: gateway.url('me-{session}:secret') });
  const site = await startOrigin();
  const run = await steadfetch.fetch(site.urls(5), { policy: quick({ robots: 'ignore', max_concurrency: 1 }) });

  expect(run.intake?.routes).toEqual({ PROXY_URL: 5 });
  expect(gateway.wire().connections).toBe(5);
  expect(new Set(gateway.asks.map(({ user }) => /^me-([a-z0-9]+)$/i.exec(user)?.[1])).size).toBe(5);
});

it('reads exits from a file, prices every byte at their sockets, and stops at a cost budget', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path, nth }) =>
    path === '/page/0' && nth === 1 ? 500 : { body: 'x'.repeat(1e5) },
  );
  const exits = [await proxyAt(2), await proxyAt(3, undefined, 'socks5')];
  const folder = mkdtempSync(join(tmpdir(), 'steadfetch-exits-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'exits.txt');
  writeFileSync(file, `# ours\r\n${exits[0].host}\r\n\r\n${exits[1].url()}\r\n`);
  const routes = { pool: { proxies_file: file, cost_per_gb: 1000 } };
  const within = (cost) => quick({ route: 'pool', max_concurrency: 1 }, { routes, budget: { cost } });

  const run = await steadfetch.fetch(site.urls(40), { run: 'r', policy: within(0.25) });
  const stopped = await run.status();
  expect(stopped).toMatchObject({
    state: 'blocked',
    failed: 0,
    blocked_reason: expect.stringContaining('budget.cost'),
  });
  expect(stopped.ok).toBeGreaterThanOrEqual(3);

  await steadfetch.fetch(null, { run: 'r', policy: within(100) });
  const { ok, bytes, cost } = await run.status();
  expect(ok).toBe(40);
  expect(site.hits).toHaveLength(41);
  expect(bytes).toBe(exits.reduce((sum, exit) => sum + exit.wire().bytesIn + exit.wire().bytesOut, 0));
  expect(cost).toBeCloseTo(bytes / 1e6, 6);
  expect(new Set(sources(site.hits))).toEqual(new Set(['127.0.0.2', '127.0.0.3']));
});

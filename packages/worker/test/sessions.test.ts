import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { collect, eventually, quick, start } from '../../sdk/test/harness.ts';
import { endings, moved, times } from '../../sdk/test/outcomes.ts';

const steps = (site, session, ...paths) => paths.map((path) => ({ url: site.url(path), session }));
const paths = (site) => site.hits.map((hit) => hit.path);
const exitsAt = (...numbers) => Promise.all(numbers.map((n) => startProxy(undefined, { ip: `127.0.0.${n}` })));
const pool = (exits, defaults = {}) =>
  quick({ route: 'pool', ...defaults }, { routes: { pool: { proxies: exits.map((exit) => exit.url()) } } });
const withCookie = (value) => ({ headers: { 'set-cookie': `sid=${value}; Path=/` } });

it('keeps each session in order, on one exit and one jar, over two workers, and erases it at its end', async () => {
  const { steadfetch, another, sql } = await start();
  const site = await startOrigin(({ path, nth }) => {
    const [, name, step] = path.split('/');
    if (step === 'login') return moved(`/${name}/home`, 302, withCookie(`jar-of-${name}`).headers);
    return step === 'pay' && nth === 1 ? 503 : step === 'gone' ? 404 : 200;
  });
  await Promise.all([steadfetch.work({ concurrency: 1 }), (await another()).work({ concurrency: 1 })]);
  const names = ['a', 'b', 'c'];
  const records = ['login', 'cart', 'gone', 'pay', 'cart'].flatMap((step, priority) =>
    names.map((session) => ({ url: site.url(`/${session}/${step}`), session, priority })),
  );
  const policy = pool(await exitsAt(2, 3), { session_scope: 'checkout' });
  const run = await steadfetch.enqueue([...records, site.url('/none/cart')], { policy });
  expect(await run.wait()).toMatchObject({ state: 'done', ok: 13, failed: 3 });

  for (const name of names) {
    const hits = site.hits.filter(({ path }) => path.startsWith(`/${name}/`));
    expect(hits.map(({ path }) => path.slice(3))).toEqual(['login', 'home', 'cart', 'gone', 'pay', 'pay', 'cart']);
    expect(hits.map(({ headers }) => headers.cookie)).toEqual([undefined, ...times(6, `sid=jar-of-${name}`)]);
    expect(new Set(hits.map(({ from }) => from)).size).toBe(1);
  }
  expect(site.hitsOf('/none/cart')[0].headers.cookie).toBeUndefined();
  const sticky = (await collect(run.evidence())).filter(({ session_mode }) => session_mode === 'sticky');
  expect(new Set(sticky.map(({ session_id }) => session_id)).size).toBe(3);
  expect(sticky.map(({ session_scope }) => session_scope)).toEqual(times(18, 'checkout'));
  expect(await sql('select 1 from steadfetch.sessions where state is not null')).toEqual([]);
});

it('interrupts a session at either bound, at a stop status, and at a failed step that is not a GET', async () => {
  const { steadfetch } = await start();
  const counted = await startOrigin();
  // A worker's clock is behind by as long as its last heartbeat's reply took, so the page is well past the bound.
  const timed = await startOrigin(({ path }) => ({ delayMs: path === '/2' ? 4000 : 0 }));
  const site = await startOrigin(({ path }) => Number(path.slice(1)));
  const targets = { [counted.host]: { session_max_requests: 2 }, [timed.host]: { session_ttl_seconds: 1 } };
  const records = [
    ...steps(counted, 'counted', '/1', '/2', '/3', '/4'),
    ...steps(site, 'stopped', '/451', '/200'),
    { url: site.url('/404'), session: 'put', method: 'PUT' },
    ...steps(site, 'put', '/200'),
    ...steps(timed, 'timed', '/1', '/2', '/3'),
  ];
  const run = await steadfetch.fetch(records, { policy: quick({}, { targets }) });

  const all = await endings(run);
  expect(all.slice(0, 4)).toEqual(['ok', 'ok', 'session_interrupted', 'session_interrupted']);
  expect(all.slice(4, 8)).toEqual(['http_status', 'session_interrupted', 'http_status', 'session_interrupted']);
  expect(all.at(-1)).toBe('session_interrupted');
  expect([paths(counted), site.hitsOf('/200'), timed.hitsOf('/3')]).toEqual([['/1', '/2'], [], []]);
});

it.each([
  ['fail', ['ok', 'ok', 'session_interrupted'], ['/1', '/2']],
  ['restart', ['ok', 'ok', 'ok'], ['/1', '/2', '/1', '/2', '/3']],
])('does not move a session whose exit dies, with on_session_interrupt: %s', async (mode, ends, seen) => {
  const { steadfetch } = await start();
  const exits = await exitsAt(2, 3);
  const site = await startOrigin(({ from }) => withCookie(from));
  const parse = ({ url }) =>
    url.endsWith('/2') ? exits.find(({ ip }) => ip === site.hits[0].from)?.close() : undefined;
  const policy = pool(exits, { on_session_interrupt: mode, parser: 'parse' });
  const run = await steadfetch.fetch(steps(site, 's', '/1', '/2', '/3'), { policy, hooks: { parse } });

  expect(await endings(run)).toEqual(ends);
  expect(paths(site)).toEqual(seen);
  for (const { path, from, headers } of site.hits)
    expect(headers.cookie).toBe(path === '/1' ? undefined : `sid=${from}`);
  expect(await run.status()).toMatchObject({ state: 'done', total: 3, pending: 0 });
});

it('restarts once, with a new id and jar, and never past a POST', async () => {
  const gateway = await startProxy();
  const { steadfetch } = await start({ STICKY_PROXY_URL: gateway.url('id-{session}:secret') });
  const answer = ({ path }) => (path === '/out' ? 401 : withCookie('value'));
  const [reader, buyer] = [await startOrigin(answer), await startOrigin(answer)];
  const records = [
    ...steps(reader, 'reader', '/in', '/out', '/last'),
    { url: buyer.url('/buy'), session: 'buyer', method: 'POST' },
    ...steps(buyer, 'buyer', '/out', '/last'),
  ];
  const run = await steadfetch.fetch(records, { policy: quick({ on_session_interrupt: 'restart', robots: 'ignore' }) });

  expect(await endings(run)).toEqual(times(2, ['ok', 'http_status', 'session_interrupted']).flat());
  expect(paths(reader)).toEqual(['/in', '/out', '/in', '/out']);
  expect(reader.hitsOf('/in').map(({ headers }) => headers.cookie)).toEqual([undefined, undefined]);
  const users = gateway.asks.filter(({ target }) => target === reader.host).map(({ user }) => user);
  expect(users.map((user) => users.indexOf(user))).toEqual([0, 0, 2, 2]);
  expect(paths(buyer)).toEqual(['/buy', '/out']);
});

it('renews the session of mode: sticky at its bound, and loses no URL to it', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path, headers }) => (headers.cookie ? 200 : withCookie(path)));
  const run = await steadfetch.fetch(site.urls(7, '/'), { policy: quick({ mode: 'sticky', session_max_requests: 3 }) });

  expect(await endings(run)).toEqual(times(7, 'ok'));
  const cookies = site.hits.map(({ headers }) => headers.cookie);
  expect(cookies).toEqual([undefined, 'sid=/0', 'sid=/0', undefined, 'sid=/3', 'sid=/3', undefined]);
  expect(site.peak).toBe(1);
});

it('goes on with its exit and jar on another worker, and erases a cancelled one', async () => {
  const { steadfetch, another, sql } = await start();
  const site = await startOrigin(({ path, nth }) => {
    if (path === '/1') return withCookie('kept');
    return path === '/3' || nth === 1 ? 'silence' : 200;
  });
  const first = await (await another()).work();
  const run = await steadfetch.enqueue(steps(site, 's', '/1', '/2', '/3'), { policy: pool(await exitsAt(2, 3, 4)) });
  await eventually(() => paths(site)).toEqual(['/1', '/2']);
  await first.stop(0);
  const second = await steadfetch.work();

  await eventually(() => paths(site)).toEqual(['/1', '/2', '/2', '/3']);
  expect(site.hits.slice(1).map(({ from, headers }) => [from, headers.cookie])).toEqual(
    times(3, [site.hits[0].from, 'sid=kept']),
  );
  await run.cancel();
  await second.stop(0);
  expect(await sql('select 1 from steadfetch.sessions where state is not null')).toEqual([]);
});

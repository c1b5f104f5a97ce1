import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { eventually, latch, quick, start } from '../../sdk/test/harness.ts';
import { endings, moved, variable } from '../../sdk/test/outcomes.ts';

const proxyAt = (n) => startProxy(undefined, { ip: `127.0.0.${n}` });
const sources = (hits) => hits.map(({ from }) => from);

it('keeps sessions on their proxies when the list is edited and a password changes', async () => {
  const exits = await Promise.all([2, 3, 4].map(proxyAt));
  const { steadfetch, another } = await start({ LAST: exits[2].url('me:old') });
  const answer = latch();
  const site = await startOrigin(() => answer.opened);
  const policyOf = (...proxies) => quick({ route: 'pool', robots: 'ignore' }, { routes: { pool: { proxies } } });
  const records = ['a', 'b', 'c'].flatMap((session) =>
    [1, 2].map((n) => ({ url: site.url(`/${session}/${n}`), session })),
  );
  const run = await steadfetch.enqueue(records, { policy: policyOf(exits[0].url(), exits[1].url(), variable('LAST')) });
  const worker = await steadfetch.work();
  await eventually(() => site.hits).toHaveLength(3);
  const stopping = worker.stop();
  answer.open();
  await stopping;

  await steadfetch.applyPolicy(policyOf(exits[1].url(), variable('LAST')), { run: run.id });
  await (await another({ LAST: exits[2].url('me:new') })).work();
  await run.wait();
  const ends = await endings(run);
  for (const [i, name] of ['a', 'b', 'c'].entries()) {
    const [first, second] = sources(site.hits.filter(({ path }) => path[1] === name));
    expect([second, ends[2 * i + 1]]).toEqual(
      first === exits[0].ip ? [undefined, 'session_interrupted'] : [first, 'ok'],
    );
  }
});

it('never takes a direct session to a host or a step for which a route is named', async () => {
  const { steadfetch } = await start();
  const [hidden, spared] = [await startOrigin(), await startOrigin()];
  const open = await startOrigin(({ path }) => (path === '/go' ? moved(hidden.url('/landing')) : 200));
  const sticky = await startOrigin(({ path }) => moved(hidden.url(path)));
  const targets = {
    [hidden.host]: { route: 'pool' },
    [spared.host]: { route: 'pool' },
    [sticky.host]: { mode: 'sticky' },
  };
  const records = [
    ...[open.url('/go'), open.url('/back'), hidden.url('/step')].map((url) => ({ url, session: 'by host' })),
    { url: open.url('/first'), session: 'by record' },
    { url: open.url('/second'), session: 'by record', route: 'pool' },
    { url: open.url('/chosen'), session: 'chosen', route: 'direct' },
    { url: spared.url(), session: 'chosen' },
    ...sticky.urls(2),
  ];
  const routes = { pool: { proxies: [(await proxyAt(2)).url()] } };
  const run = await steadfetch.fetch(records, { policy: quick({}, { routes, targets }) });

  expect((await endings(run)).join(' ')).toBe('ok ok session_interrupted ok session_interrupted ok ok ok ok');
  expect(sources([...hidden.robotsHits, ...hidden.hits])).toEqual(Array(4).fill('127.0.0.2'));
  expect(new Set(sources([...open.hits, ...spared.hits, ...sticky.hits]))).toEqual(new Set(['127.0.0.1']));
});

it('gives each URL of mode: sticky its own route, and interrupts a named session whose route is removed', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  const routes = { us: { proxies: [(await proxyAt(2)).url()] }, de: { proxies: [(await proxyAt(3)).url()] } };
  const records = ['us', 'de', 'us'].map((route, i) => ({ url: site.url(`/${i}`), route }));
  await steadfetch.fetch(records, { policy: quick({ mode: 'sticky' }, { routes }) });
  expect(sources(site.hits)).toEqual(['127.0.0.2', '127.0.0.3', '127.0.0.2']);

  const steps = site.urls(2).map((url) => ({ url, session: 's' }));
  const run = await steadfetch.fetch(steps, { policy: quick({ route: 'us' }, { routes, budget: { requests: 1 } }) });
  await steadfetch.fetch(null, { run: run.id, policy: quick({ route: 'de' }, { routes: { de: routes.de } }) });
  expect(await endings(run)).toEqual(['ok', 'session_interrupted']);
});

it('retries URLs in the session that their host has been given since', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ nth }) => (nth === 1 ? 404 : { headers: { 'set-cookie': 'a=1; Path=/' } }));
  const run = await steadfetch.fetch(site.urls(2), { policy: quick() });
  await steadfetch.applyPolicy(quick({ mode: 'sticky' }), { run: run.id });
  await run.retry();
  await steadfetch.fetch(null, { run: run.id });
  expect(site.hits.slice(2).map(({ headers }) => headers.cookie)).toEqual([undefined, 'a=1']);
});

it('takes another exit of a gateway for each origin of a retry', async () => {
  const { steadfetch } = await start();
  const target = await startOrigin(({ nth }) => (nth === 1 ? 403 : 200));
  const [site, gateway] = [
    await startOrigin(() => moved(target.url())),
    await startProxy(undefined, { scheme: 'socks5' }),
  ];
  const routes = { gate: { proxies: [gateway.url()], gateway: true, requests_per_connection: 50 } };
  const policy = quick({ route: 'gate', robots: 'ignore', rotate_on: [403] }, { routes });
  expect(await endings(await steadfetch.fetch([site.url()], { policy }))).toEqual(['ok']);
  expect(target.wire().connections).toBe(2);
});

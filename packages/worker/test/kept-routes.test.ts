import { startOrigin, startProxy, startResolver } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { collect, eventually, quick, start } from '../../sdk/test/harness.ts';

const PROXY = '127.0.0.2';
const sources = (site) => [...site.robotsHits, ...site.hits].map(({ from }) => from);
const through = (proxy, defaults = {}, rest = {}) =>
  quick({ route: 'paid', ...defaults }, { routes: { paid: { proxies: [proxy.url()] } }, ...rest });

it("takes a worker's PROXY_URL for all that names no route, and lets no sitemap go around it", async () => {
  const { steadfetch, another, sql } = await start();
  const proxy = await startProxy(undefined, { ip: PROXY });
  const [linked, landing] = [await startOrigin(), await startOrigin()];
  const site = await startOrigin(() => ({ body: `<a href="${linked.url()}">a</a>` }));
  const own = await startOrigin(() => ({ status: 302, headers: { location: landing.url() } }));
  const policy = quick({}, { targets: { [own.host]: { route: 'direct' } } });
  const records = [site.url('/a'), { url: site.url('/b'), session: 's' }, own.url()];
  const run = await steadfetch.enqueue(records, { policy, checkLinks: true });
  await (await another({ PROXY_URL: proxy.url() })).work();
  expect(await run.wait()).toMatchObject({ ok: 3, link_checks: { failed: 0 } });
  expect([site, linked, landing, own].map((one) => [...new Set(sources(one))])).toEqual([
    [PROXY],
    [PROXY],
    [PROXY],
    ['127.0.0.1'],
  ]);

  await eventually(() => sql('select from steadfetch.live_workers where queue is not null')).toHaveLength(1);
  const maps = await startOrigin();
  await expect(steadfetch.enqueue(`sitemap:${maps.url('/map.xml')}`, { policy })).rejects.toThrow(/set PROXY_URL here/);
  expect(maps.wire().connections).toBe(0);
});

it('chooses HTTP_PROXY for each request by its URL, and a session keeps its cookies through it', async () => {
  const resolver = await startResolver(() => ({ addresses: ['127.0.0.1'] }));
  const site = await startOrigin();
  const inside = site.url('/inside').replace('127.0.0.1', 'inside.test');
  // An origin that is asked for absolute URLs stands in for the proxy and the sites behind it.
  const proxy = await startOrigin(({ path }) =>
    path.endsWith('/away') ? { status: 302, headers: { location: inside } } : { headers: { 'set-cookie': 'id=1' } },
  );
  const env = { STEADFETCH_DNS: resolver.address, http_proxy: proxy.url(''), NO_PROXY: 'inside.test' };
  const { steadfetch, another } = await start(env);
  const steps = ['/1', '/2', '/away'].map((path) => ({ url: `http://outside.test${path}`, session: 's' }));
  const run = await steadfetch.fetch([...steps, site.url('/loopback')], { policy: quick({ robots: 'ignore' }) });

  expect(await run.status()).toMatchObject({ ok: 4 });
  expect(run.intake.routes).toEqual({ HTTP_PROXY: 3, direct: 1 });
  expect(proxy.hits.map(({ headers }) => headers.cookie)).toEqual([undefined, 'id=1', 'id=1']);
  expect(site.hits.map(({ path }) => path).sort()).toEqual(['/inside', '/loopback']);

  const warnings = [];
  await (await another({})).fetch(null, { run: run.id, onWarning: (warning) => warnings.push(warning) });
  expect(warnings).toEqual([expect.stringContaining('neither is set here')]);
});

it('refuses a policy that drops a route, however it is given, and names what a new policy changes', async () => {
  const { steadfetch } = await start();
  const [proxy, site] = [await startProxy(undefined, { ip: PROXY }), await startOrigin()];
  await steadfetch.enqueue(site.urls(2), { run: 'r', policy: through(proxy) });
  await steadfetch.applyPolicy(quick({ route: 'direct' }));
  const refused = new RegExp(`would send ${site.host} direct.*route paid`);
  await expect(steadfetch.fetch(null, { run: 'r', policy: quick() })).rejects.toThrow(refused);
  await expect(steadfetch.enqueue(site.urls(3), { run: 'r', policy: quick({ route: null }) })).rejects.toThrow(refused);
  await expect(steadfetch.applyPolicy(quick(), { run: 'r' })).rejects.toThrow(refused);

  const warnings = [];
  const onlyThisHost = through(proxy, { route: null }, { targets: { [site.host]: { route: 'paid' } } });
  await steadfetch.enqueue(null, { run: 'r', policy: onlyThisHost, onWarning: (warning) => warnings.push(warning) });
  expect(warnings).toEqual([expect.stringContaining('defaults.route: "paid" -> null')]);

  await steadfetch.applyPolicy(through(proxy));
  await steadfetch.applyPolicy(quick(), { run: 'r' });
  await expect(steadfetch.applyPolicy(quick())).rejects.toThrow(refused);
  await steadfetch.applyPolicy(quick({ route: 'direct' }));
  expect(site.wire().connections).toBe(0);
});

it('keeps the route and the headers when extract is given other rules', async () => {
  const { steadfetch } = await start();
  const [proxy, site] = [
    await startProxy(undefined, { ip: PROXY }),
    await startOrigin(() => ({ body: '<h1>Tea</h1>' })),
  ];
  const run = await steadfetch.fetch(site.url('/a'), { policy: through(proxy, { headers: { 'x-team': 'prices' } }) });
  const warnings = [];
  const policy = { defaults: { route: 'direct', extract: { name: 'h1' } } };
  await run.extract({ policy, onWarning: (warning) => warnings.push(warning) });
  await steadfetch.fetch(site.url('/b'), { run: run.id });

  expect(warnings).toEqual([`the run's policy has changed:\n  defaults.extract.name: (not set) -> "h1"`]);
  expect((await collect(run.results())).map(({ data }) => data.name)).toEqual(['Tea', 'Tea']);
  expect(site.hits.at(-1)).toMatchObject({ from: PROXY, headers: { 'x-team': 'prices' } });
});

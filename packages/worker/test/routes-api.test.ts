import { startOrigin } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { collect, eventually, latch, quick, start } from '../../sdk/test/harness.ts';
import { attemptsOf, endings, times, variable } from '../../sdk/test/outcomes.ts';

const targetOf = ({ path }) => new URL(new URL(path, 'http://api.invalid').searchParams.get('url') ?? '');
const through = (api, defaults = {}, rest = {}) => {
  const named = { cost_header: 'X-Cost', status_header: 'X-Status' };
  const scraper = { api: { endpoint: api.url('/v1'), headers: { 'X-Key': variable('KEY') }, ...named } };
  return quick(
    { route: 'scraper', robots: 'ignore', ...defaults },
    { routes: { scraper: { ...scraper, cost_per_request: 1 } }, ...rest },
  );
};
const ENV = { KEY: 'key-of-the-account' };

it("keeps the target's statuses apart from the API's, and adds up what each request cost", async () => {
  const { steadfetch } = await start(ENV);
  const site = await startOrigin();
  const api = await startOrigin((hit) => {
    const { pathname } = targetOf(hit);
    if (pathname === '/private') return { status: 401, headers: { 'x-status': 401 } };
    if (pathname === '/gone') return { headers: { 'x-status': 404 } };
    if (pathname === '/shaky' && hit.nth === 1) return 502;
    return { headers: { 'x-status': 200, 'x-cost': 10 }, body: targetOf(hit).href };
  });
  const urls = ['/private', '/gone', '/shaky', '/a?b=1&c=%20'].map((path) => site.url(path));
  const run = await steadfetch.fetch(urls, { policy: through(api) });

  expect(await collect(run.results())).toMatchObject([
    { reason: 'http_status', http_status: 401 },
    { reason: 'http_status', http_status: 404 },
    { state: 'ok', attempts: 2 },
    { state: 'ok', body: urls[3], final_url: urls[3] },
  ]);
  expect(await run.status()).toMatchObject({ state: 'done', cost: 23 });
  expect(api.hits.map((hit) => hit.headers['x-key'])).toEqual(times(5, ENV.KEY));
  expect(site.wire().connections).toBe(0);
});

it("makes every host wait for the API's own 429, and blocks on its 402, at no cost to attempts", async () => {
  const { steadfetch } = await start(ENV);
  const sites = [await startOrigin(), await startOrigin()];
  let credit = false;
  const api = await startOrigin(() => {
    if (api.hits.length === 1) return { status: 429, headers: { 'retry-after': 1 } };
    return credit ? 200 : 402;
  });
  const policy = through(api, { max_attempts: 1, breaker: { failures: 1 } });
  const urls = sites.flatMap((site) => site.urls(2));
  const run = await steadfetch.fetch(urls, { run: 'r', policy, concurrency: 1 });

  expect(api.hits[1].at - api.hits[0].at).toBeGreaterThanOrEqual(1000);
  expect(await run.status()).toMatchObject({ state: 'blocked', pending: 4, requests: 0 });
  credit = true;
  await steadfetch.fetch(null, { run: 'r' });
  expect(await endings(run)).toEqual(times(4, 'ok'));
  expect(await attemptsOf(run)).toEqual(times(4, 1));
});

it('is not blocked again by a refusal that was on its way when the run was resumed', async () => {
  const { steadfetch } = await start(ENV);
  const site = await startOrigin();
  const [both, late] = [latch(), latch()];
  const api = await startOrigin(() => {
    const nth = api.hits.length;
    if (nth === 2) both.open();
    return nth > 2 ? 200 : (nth === 1 ? both : late).opened.then(() => 402);
  });
  await steadfetch.work();
  const run = await steadfetch.enqueue(site.urls(2), { policy: through(api) });
  expect(await run.wait()).toMatchObject({ state: 'blocked', pending: 2 });

  await run.resume();
  await eventually(() => run.status()).toMatchObject({ ok: 1 });
  late.open();
  expect(await run.wait()).toMatchObject({ state: 'done', ok: 2 });
});

it('blocks when the API asks for a wait far past give_up_seconds', async () => {
  const { steadfetch } = await start(ENV);
  const site = await startOrigin();
  const api = await startOrigin(() => ({ status: 429, headers: { 'retry-after': 86_400 } }));
  await steadfetch.work();
  const run = await steadfetch.enqueue([site.url()], { policy: through(api, { breaker: { give_up_seconds: 1 } }) });

  await eventually(() => run.status()).toMatchObject({ state: 'blocked', pending: 1 });
  expect(api.hits).toHaveLength(1);
});

it('sends exactly as many requests as budget.requests', async () => {
  const { steadfetch } = await start(ENV);
  const site = await startOrigin();
  const api = await startOrigin();
  const policy = through(api, {}, { budget: { requests: 7 } });
  const run = await steadfetch.fetch(site.urls(30), { policy });

  expect(await run.status()).toMatchObject({ state: 'blocked', requests: 7, cost: 7, failed: 0 });
  expect(api.hits).toHaveLength(7);
});

it("obeys robots.txt through a provider, and reads a page's links from where the provider found it", async () => {
  const { steadfetch } = await start(ENV);
  const site = await startOrigin();
  const pages = {
    '/robots.txt': ['/robots.txt', 200, 'User-agent: *\nDisallow: /new/private'],
    '/old': ['/new/', 200, '<a href="gone">a</a><a href="private">b</a>'],
    '/new/gone': ['/missing', 404, ''],
  };
  const api = await startOrigin(({ body }) => {
    const [path, statusCode, page] = pages[new URL(JSON.parse(body).url).pathname];
    const httpResponseHeaders = [{ name: 'Content-Type', value: path.endsWith('.txt') ? 'text/plain' : 'text/html' }];
    return {
      body: JSON.stringify({ url: site.url(path), statusCode, httpResponseBody: btoa(page), httpResponseHeaders }),
    };
  });
  const routes = { paid: { api: { provider: 'zyte' as const, key: variable('KEY'), endpoint: api.url('/') } } };
  const run = await steadfetch.fetch([site.url('/old')], {
    policy: quick({ route: 'paid' }, { routes }),
    follow: 'links',
  });

  expect(await collect(run.results())).toMatchObject([
    { state: 'ok', final_url: site.url('/new/') },
    { url: site.url('/new/gone'), http_status: 404, final_url: site.url('/missing') },
    { url: site.url('/new/private'), state: 'skipped' },
  ]);
  expect(site.wire().connections).toBe(0);
});

// Keys whose logic is tested in their own packages. These show that a policy's value reaches that logic.
import net from 'node:net';
import { listen, startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, eventually, quick, start } from '../../sdk/test/harness.ts';
import { endings, times, variable } from '../../sdk/test/outcomes.ts';

/** Fetches one page from each site, under that site's own keys. */
async function fetchEach(cases) {
  const { steadfetch } = await start();
  const sites = await Promise.all(cases.map(([, reply]) => startOrigin(() => reply)));
  const targets = Object.fromEntries(sites.map((site, i) => [site.host, cases[i][0]]));
  const run = await steadfetch.fetch(
    sites.map((site) => site.url()),
    { policy: quick({ robots: 'ignore', max_attempts: 2 }, { targets }) },
  );
  const results = await collect(run.results());
  expect(results).toMatchObject(cases.map(([, , result]) => result));
  return Promise.all(results.map(({ url }) => collect(run.evidence({ url }))));
}

const failed = (reason, error = '') => ({ state: 'failed', reason, error: expect.stringContaining(error) });

test('retry_statuses, stop_statuses, max_hint_seconds and evidence_on replace their defaults', async () => {
  const evidence = await fetchEach([
    [{ evidence_on: [404] }, { status: 404, headers: { 'x-why': 'sold' }, body: 'Sold out' }, failed('http_status')],
    [{ evidence_on: [404] }, 403, failed('http_status')],
    [{ retry_statuses: [404] }, 404, { reason: 'attempts_exhausted', attempts: 2 }],
    [{ retry_statuses: [404] }, 500, { reason: 'http_status', attempts: 1 }],
    [{ stop_statuses: [500] }, 500, { reason: 'http_status', attempts: 1 }],
    [
      { max_hint_seconds: 1 },
      { status: 429, headers: { 'retry-after': 5 } },
      { reason: 'deadline_exceeded', attempts: 1 },
    ],
  ]);
  expect(evidence[0]).toMatchObject([{ response_headers: { 'x-why': 'sold' }, body_excerpt: 'Sold out' }]);
  expect(evidence.slice(1, 5).map(([first]) => Boolean(first.body_excerpt))).toEqual([false, false, true, true]);
});

test('max_body_bytes, charset and each key of expect judge the body', async () => {
  const page = { body: '<p>ten</p>' };
  const undeclared = { headers: { 'content-type': 'text/plain' }, body: Buffer.of(0xc4, 0xe0) };
  const unmet = { contains: 'six', not_contains: 'ten', min_bytes: 11, content_type: 'json', selector: 'h1' };
  const met = { contains: 'ten', not_contains: 'six', min_bytes: 10, content_type: 'html', selector: 'p' };
  await fetchEach([
    [{ max_body_bytes: 9 }, page, failed('too_large')],
    [{ max_body_bytes: 10 }, page, { state: 'ok' }],
    [{ charset: 'windows-1251' }, undeclared, { body: 'Да' }],
    ...Object.entries(unmet).map(([key, value]) => [
      { expect: { [key]: value } },
      page,
      failed('invalid_content', `expect.${key}`),
    ]),
    [{ extract: { title: 'h1' }, expect: { fields: ['title'] } }, page, failed('invalid_content', 'expect.fields')],
    [{ extract: { text: 'p' }, expect: { ...met, fields: ['text'] } }, page, { state: 'ok', data: { text: 'ten' } }],
  ]);
});

test('each of the timeouts ends a request to a silent host, and is named', async () => {
  const { steadfetch } = await start();
  const keys = ['connect_seconds', 'read_seconds', 'total_seconds'];
  const hosts = await Promise.all(keys.map(async () => (await listen(net.createServer())).host));
  const long = Object.fromEntries(keys.map((key) => [key, 3600]));
  const targets = Object.fromEntries(hosts.map((host, i) => [host, { timeouts: { [keys[i]]: 0.2 } }]));
  // The TLS handshake is part of connecting.
  const urls = hosts.map((host, i) => `${i === 0 ? 'https' : 'http'}://${host}/`);
  const policy = quick({ robots: 'ignore', max_attempts: 1, timeouts: long }, { targets });
  expect(await collect((await steadfetch.fetch(urls, { policy })).results())).toMatchObject(
    keys.map((key) => ({ reason: 'attempts_exhausted', error: expect.stringMatching(`${key}.*0\\.2|0\\.2.*${key}`) })),
  );
});

test("requests_per_connection closes a proxy's connections, and an API gets its url_param and params", async () => {
  const { steadfetch } = await start();
  const [site, proxy, api] = [await startOrigin(), await startProxy(), await startOrigin()];
  const routes = {
    pool: { proxies: [proxy.url()], requests_per_connection: 1 },
    scraper: { api: { endpoint: api.url('/v1'), url_param: 'page', params: { render_js: 'true' } } },
  };
  const run = await steadfetch.fetch([...site.urls(4), { url: site.url('/hard'), route: 'scraper' }], {
    policy: quick({ route: 'pool', robots: 'ignore', max_concurrency: 1 }, { routes }),
  });

  expect(await endings(run)).toEqual(times(5, 'ok'));
  expect(proxy.wire().connections).toBe(4);
  const queries = api.hits.map(({ path }) => Object.fromEntries(new URL(api.url(path)).searchParams));
  expect(queries).toEqual([{ page: site.url('/hard'), render_js: 'true' }]);
});

test('notify sends its headers', async () => {
  const { steadfetch } = await start({ KEY: 'sesame' });
  const [site, hook] = [await startOrigin(), await startOrigin()];
  const notify = { url: hook.url(), headers: { 'X-Key': variable('KEY') } };
  await steadfetch.fetch([site.url()], { policy: quick({}, { notify }) });
  await eventually(() => hook.hits[0]).toMatchObject({ method: 'POST', headers: { 'x-key': 'sesame' } });
});

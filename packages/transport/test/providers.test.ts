// The mocks follow each provider's documentation. No test reaches a provider: `endpoint` is always the mock's.
import { startOrigin } from '@steadfetch/testkit';
import { describe, expect, it } from 'vitest';
import { openRoute } from '../src/index.ts';
import { PROVIDERS } from '../src/providers/index.ts';
import { client } from './client.ts';

const TARGET = 'https://shop.invalid/list?a=1&b=%20';
const MOVED = 'https://www.shop.invalid/caf%C3%A9';
const KEYS = { scraperapi: 'hush-sa', scrapingbee: 'hush-spb', zyte: 'hush-zyte', oxylabs: 'me:hush-oxy' };
const BINARY = Buffer.from(Array.from({ length: 1000 }, (_, i) => i % 256));

const json = (value, status = 200) => ({
  status,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(value),
});
const queryOf = ({ path }) => Object.fromEntries(new URL(path, 'http://api.invalid').searchParams);
const loginOf = ({ headers }) => atob(headers.authorization.split(' ')[1]);
const renamed = (headers, rename) =>
  Object.fromEntries(Object.entries(headers).flatMap(([name, value]) => (rename(name) ? [[rename(name), value]] : [])));

/** For each provider: the request that the target would get, and the reply that brings the target's answer. */
const MOCKS = {
  scraperapi: {
    asked(hit) {
      const { api_key: key, url, keep_headers } = queryOf(hit);
      return { key, url, method: hit.method, body: hit.body, headers: keep_headers === 'true' ? hit.headers : {} };
    },
    reply: ({ status, headers, body, url }) => ({
      status: status === 200 || status === 404 ? status : 500,
      headers: { ...headers, 'sa-statuscode': status, 'sa-final-url': url, 'sa-credit-cost': 10 },
      body,
    }),
  },
  scrapingbee: {
    asked(hit) {
      const { api_key, url, forward_headers } = queryOf(hit);
      expect(api_key).toBeUndefined();
      const key = hit.headers.authorization.replace('Bearer ', '');
      const headers = renamed(hit.headers, (name) => forward_headers === 'true' && /^spb-(.*)/.exec(name)?.[1]);
      return { key, url, method: hit.method, body: hit.body, headers };
    },
    reply: ({ status, headers, body, url }) => ({
      status: status === 200 || status === 404 ? status : 500,
      headers: {
        ...renamed({ ...headers, 'content-encoding': 'gzip' }, (name) => `Spb-${name}`),
        'Spb-Initial-Status-Code': url === TARGET ? status : 301,
        'Spb-Resolved-Url': url,
        'Spb-Cost': 10,
      },
      body,
    }),
  },
  zyte: {
    asked(hit) {
      const fields = JSON.parse(hit.body);
      const headers = Object.fromEntries(fields.customHttpRequestHeaders.map(({ name, value }) => [name, value]));
      const cookie = fields.requestCookies?.map(({ name, value }) => `${name}=${value}`).join('; ');
      const [method, body] = [fields.httpRequestMethod ?? 'GET', atob(fields.httpRequestBody ?? '')];
      return { key: loginOf(hit).replace(/:$/, ''), url: fields.url, method, body, headers: { ...headers, cookie } };
    },
    reply: ({ status, headers, body, url }) =>
      json({
        url,
        statusCode: status,
        httpResponseBody: Buffer.from(body).toString('base64'),
        httpResponseHeaders: Object.entries(headers).map(([name, value]) => ({ name: name.toUpperCase(), value })),
      }),
  },
  oxylabs: {
    asked(hit) {
      const fields = JSON.parse(hit.body);
      expect(fields).toMatchObject({ source: 'universal', content_encoding: 'base64' });
      const context = Object.fromEntries(fields.context.map(({ key, value }) => [key, value]));
      const cookie = context.force_cookies && context.cookies.map(({ key, value }) => `${key}=${value}`).join('; ');
      const [method, body] = [(context.http_method ?? 'get').toUpperCase(), atob(context.content ?? '')];
      const headers = { ...(context.force_headers && context.headers), cookie };
      return { key: loginOf(hit), url: fields.url, method, body, headers };
    },
    reply: ({ status, headers, body, url }) =>
      json({
        results: [{ content: Buffer.from(body).toString('base64'), url, status_code: status, _response: { headers } }],
      }),
  },
};

async function through(provider, handler, params = {}) {
  const service = await startOrigin(handler);
  const api = { provider, key: '${KEY}', endpoint: service.url('/v1'), params };
  const [exit] = openRoute('paid', { api, cost_per_request: 0.5 }, { KEY: `${KEYS[provider]}\n` }).exits;
  const { send } = client({ exit, allowPrivate: false });
  return { hits: service.hits, ask: (options = {}, url = TARGET) => send(url, options) };
}

const serving = (provider, page = {}, params = {}) =>
  through(
    provider,
    () => MOCKS[provider].reply({ status: 200, headers: {}, body: BINARY, url: TARGET, ...page }),
    params,
  );

it('knows where each provider is', () => {
  expect(Object.values(PROVIDERS).map(({ endpoint }) => endpoint)).toEqual([
    'https://api.scraperapi.com/',
    'https://app.scrapingbee.com/api/v1/',
    'https://api.zyte.com/v1/extract',
    'https://realtime.oxylabs.io/v1/queries',
  ]);
});

describe.each(Object.keys(MOCKS))('%s', (provider) => {
  it("passes on the key, URL, method, body and headers, and gives the target's bytes, headers and URL", async () => {
    const answered = { 'content-type': 'image/png', etag: '"7"' };
    const { ask, hits } = await serving(provider, { headers: answered, url: MOVED });
    const headers = { authorization: 'Bearer of-site', cookie: 'a=1; b=x=y', 'content-type': 'text/plain' };
    const { outcome, cost } = await ask({ method: 'POST', body: 'q=1', headers });

    const expected = { key: KEYS[provider], url: TARGET, method: 'POST', body: 'q=1', headers };
    expect(MOCKS[provider].asked(hits[0])).toMatchObject(expected);
    expect(outcome).toMatchObject({ status: 200, headers: answered, body: BINARY, url: MOVED });
    expect(outcome.headers).not.toHaveProperty('content-encoding');
    expect(cost).toBe(PROVIDERS[provider].costHeader ? 5 : 0.5);
  });

  it.each([401, 403, 404, 429, 503])("takes the target's %i for the target's", async (status) => {
    const { outcome } = await (await serving(provider, { status })).ask();
    expect(outcome).toMatchObject({ type: 'answer', status });
    expect(outcome).not.toHaveProperty('url');
  });

  it('applies max_body_bytes to the page', async () => {
    const { ask } = await serving(provider);
    expect((await ask({ maxBodyBytes: 1000 })).outcome.body).toEqual(BINARY);
    expect((await ask({ maxBodyBytes: 999 })).outcome.message).toContain('max_body_bytes (999)');
    expect((await ask({ maxBodyBytes: 10, read: 'truncate' })).outcome.body).toEqual(BINARY.subarray(0, 10));
    expect((await ask({ maxBodyBytes: 10, read: 'head' })).outcome).toMatchObject({ status: 200, body: { length: 0 } });
  });

  it.each([
    [401, 'The key hush-sa hush-spb hush-zyte hush-oxy is wrong', 'proxy_auth'],
    [403, 'You have exhausted the API Credits', 'proxy_auth'],
    [429, 'Too many requests', 'route_limited'],
    [400, 'The value of `country` is invalid', 'proxy_auth'],
    [400, 'Cannot fetch https://shop.invalid/country', 'proxy_refused'],
    [500, 'Request failed', 'proxy_no_target'],
  ])('tells whose fault its own %i is, at no cost: %s', async (status, message, kind) => {
    const { outcome, cost } = await (await through(provider, () => json({ message }, status), { country: 'xx' })).ask();
    expect({ ...outcome, cost }).toMatchObject({ kind, sent: status === 500, cost: 0 });
    expect(outcome.message).toContain(`it says: ${message.slice(0, 7)}`);
    expect(`${outcome.message} ${outcome.reply.body}`).not.toContain(KEYS[provider].split(':').at(-1));
  });

  it('asks for robots.txt without rendering', async () => {
    const name = { scraperapi: 'render', scrapingbee: 'render_js', zyte: 'browserHtml', oxylabs: 'render' }[provider];
    const { ask, hits } = await serving(provider, {}, { [name]: 'true', country: 'de' });
    await ask();
    await ask({}, 'https://shop.invalid/robots.txt');
    const sent = hits.map((hit) => (hit.body ? JSON.parse(hit.body) : queryOf(hit)));
    expect(sent.map((params) => [String(params[name]) === 'true', params.country])).toEqual([
      [true, 'de'],
      [false, 'de'],
    ]);
  });
});

it.each([
  ['zyte', json({ type: '/limits/over-global-limit' }, 503), { kind: 'route_limited' }],
  ['zyte', json({ type: '/limits/over-domain-limit' }, 429), { kind: 'host_limited', sent: false }],
  ['oxylabs', json({ message: 'Access to shop.invalid has been limited to 1 req/s' }, 429), { kind: 'host_limited' }],
  ['zyte', json({ type: '/download/domain-forbidden' }, 451), { kind: 'proxy_refused' }],
  ['zyte', json({ type: '/website/domain-unreachable' }, 421), { kind: 'dns' }],
  ['zyte', json({ type: '/download/temporary-error' }, 520), { kind: 'proxy_no_target' }],
  ['zyte', { body: '<p>not JSON' }, { kind: 'proxy_no_target' }],
  ['zyte', { status: 404 }, { kind: 'proxy_auth', message: expect.stringContaining('api.endpoint') }],
  [
    'zyte',
    json({ statusCode: 200, browserHtml: '<p>é', url: 'javascript:1' }),
    { body: Buffer.from('<p>é'), headers: { 'content-type': 'text/html; charset=utf-8' } },
  ],
  ['oxylabs', json({ results: [{ status_code: 613, content: '' }] }), { kind: 'proxy_no_target' }],
  ['oxylabs', { status: 613 }, { kind: 'proxy_no_target' }],
  ['oxylabs', { status: 408 }, { kind: 'proxy_no_target' }],
  [
    'oxylabs',
    json({ results: [{ status_code: 200, content: { a: 1 }, _response: { cookies: [{ key: 's', value: '1' }] } }] }),
    { body: Buffer.from('{"a":1}'), headers: { 'content-type': 'application/json', 'set-cookie': ['s=1; Path=/'] } },
  ],
  ['scraperapi', { status: 404 }, { type: 'answer', status: 404 }],
  ['scraperapi', { status: 500, headers: { 'sa-statuscode': 200 } }, { kind: 'proxy_no_target' }],
  ['scraperapi', { status: 403, body: 'Scraping this URL is not allowed' }, { kind: 'proxy_refused' }],
  ['scrapingbee', { status: 404, headers: { 'spb-initial-status-code': 302 } }, { type: 'answer', status: 404 }],
  ['scrapingbee', { status: 500, headers: { 'spb-initial-status-code': 302 } }, { kind: 'proxy_no_target' }],
  ['scrapingbee', { status: 413 }, { kind: 'proxy_refused' }],
])('%s: reads %j', async (provider, reply, expected) => {
  const { outcome } = await (await through(provider, () => reply)).ask();
  expect(outcome).toMatchObject(expected);
  expect(outcome).not.toHaveProperty('url');
});

it('sends a HEAD as a GET where the API has none, and refuses another method unsent', async () => {
  const { ask, hits } = await serving('scrapingbee');
  expect((await ask({ method: 'HEAD' })).outcome).toMatchObject({ status: 200, body: { length: 0 } });
  expect(await ask({ method: 'DELETE' })).toMatchObject({ outcome: { kind: 'proxy_refused', sent: false }, cost: 0 });
  expect(hits.map(({ method }) => method)).toEqual(['GET']);
});

it.each([
  ['scraperapi', '{session}', /^[1-9]\d{6}$/],
  ['scrapingbee', '{session:5}', /^[1-9]\d{4}$/],
  ['oxylabs', 's-{session:20}', /^s-[\da-f]{20}$/],
  ['zyte', '{"id":"{session}"}', /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/],
])("%s: fills %s with each session's own id", async (provider, session, form) => {
  const { ask, hits } = await serving(provider, {}, { session });
  for (const sessionId of ['one', 'one', 'two', undefined]) await ask({ sessionId });
  const sent = hits.map((hit) => (hit.body ? JSON.parse(hit.body) : queryOf(hit)).session);
  const ids = sent.map((value) => value.id ?? value);
  for (const id of ids) expect(id).toMatch(form);
  expect(ids[1]).toBe(ids[0]);
  expect(ids[2]).not.toBe(ids[0]);
});

it('refuses an Oxylabs key with no password', () => {
  const api = { provider: 'oxylabs', key: '${KEY}' };
  expect(() => openRoute('paid', { api }, { KEY: 'hush' })).toThrow(/user:password/);
});

it.each([
  [10_000_000, {}, 'whole', 'too_large'],
  [10 * 2 ** 20, { 'content-length': '15000000' }, 'whole', 'too_large'],
  [10_000_000, { 'content-length': '10000000' }, 'whole', 200],
  [9_999_999, {}, 'whole', 200],
  [10_000_000, {}, 'head', 200],
])("judges Zyte's body of %i bytes with %j, read as %s", async (bytes, headers, read, verdict) => {
  const { outcome } = await (await serving('zyte', { headers, body: Buffer.alloc(bytes) })).ask({ read });
  expect(outcome.kind ?? outcome.status).toBe(verdict);
});

it.each([
  ['scraperapi', { ultra_premium: 'true' }, 'cookie', false],
  ['scraperapi', { ultra_premium: 'true' }, 'user-agent', true],
  ['scraperapi', { ultra_premium: 'true', keep_headers: 'false' }, 'cookie', true],
  ['scraperapi', { ultra_premium: 'false' }, 'cookie', true],
  ['zyte', { browserHtml: 'true' }, 'authorization', false],
  ['zyte', { browserHtml: 'true' }, 'cookie', true],
])('%s under %j: a request with %s is sent: %s', async (provider, params, name, isSent) => {
  const { ask, hits } = await serving(provider, {}, params);
  const { outcome } = await ask({ headers: { [name]: 'a=1' } });
  expect(outcome).toMatchObject(isSent ? { status: 200 } : { message: expect.stringContaining(`header ${name}`) });
  expect(hits).toHaveLength(Number(isSent));
});

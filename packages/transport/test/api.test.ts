import { startOrigin } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { openRoute } from '../src/index.ts';
import { brief, client } from './client.ts';

const TARGET = 'https://shop.invalid/list?a=1&b=%20';
const KEY = 'k/9+secret';

async function ask(handler, settings = {}, options = {}) {
  const service = await startOrigin(handler);
  const api = {
    endpoint: service.url('/v2?js=1'),
    params: { token: '${KEY}' },
    headers: { 'X-Plan': 'gold' },
    ...settings,
  };
  const [exit] = openRoute('scraper', { api, cost_per_request: 2 }, { KEY }).exits;
  return { service, ...(await client().send(TARGET, { exit, allowPrivate: false, ...options })) };
}

it('asks the API for the URL, with its parameters and headers', async () => {
  const options = { method: 'POST', body: 'q=1', headers: { 'x-plan': 'free', accept: 'text/html' } };
  const { service, outcome, cost } = await ask(() => ({ body: 'the page' }), { url_param: 'u' }, options);
  const [hit] = service.hits;
  expect(Object.fromEntries(new URL(service.url(hit.path)).searchParams)).toEqual({ js: '1', token: KEY, u: TARGET });
  expect(hit).toMatchObject({ method: 'POST', body: 'q=1', headers: { 'x-plan': 'gold', accept: 'text/html' } });
  expect([brief(outcome), cost]).toEqual(['the page', 2]);
});

it.each([
  [{ status: 401 }, { kind: 'proxy_auth', sent: false, reply: { status: 401 } }],
  [{ status: 402 }, { kind: 'proxy_auth', message: expect.stringContaining('402') }],
  [
    { status: 429, headers: { 'retry-after': '4' } },
    { kind: 'route_limited', reply: { headers: { 'retry-after': '4' } } },
  ],
  [{ status: 500 }, { kind: 'proxy_no_target', sent: true }],
  ['close', { kind: 'proxy_silent', sent: true }],
  [{ status: 404 }, { type: 'answer', status: 404 }],
  [
    { status: 429, headers: { 'x-target': '429' } },
    { type: 'answer', status: 429 },
  ],
  [
    { status: 200, headers: { 'x-target': '401' } },
    { type: 'answer', status: 401 },
  ],
  [
    { status: 200, headers: { 'x-target': 'unknown' } },
    { type: 'answer', status: 200 },
  ],
])("keeps the API's own answers apart from the target's: %j", async (reply, expected) => {
  expect((await ask(() => reply, { status_header: 'X-Target' })).outcome).toMatchObject(expected);
});

it('takes the cost that the API states, or else the fixed one', async () => {
  const costOf = async (value) => (await ask(() => ({ headers: { 'x-cost': value } }), { cost_header: 'X-Cost' })).cost;
  expect([await costOf('0.25'), await costOf('0'), await costOf('n/a')]).toEqual([0.25, 0, 2]);
});

it.each([401, 400])('erases the key from a %i that echoes it', async (status) => {
  const { outcome } = await ask(({ path }) => ({
    status,
    headers: { 'x-asked': path },
    body: `no: ${KEY} in ${path}`,
  }));
  const answer = outcome.reply ?? outcome;
  expect(`${answer.headers['x-asked']} ${answer.body}`).not.toContain('secret');
  expect(brief(answer)).toMatch(/^no: \[redacted] in .*token=\[redacted]/);
});

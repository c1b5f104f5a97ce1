import { request } from 'undici';
import { expect, test } from 'vitest';
import { checkAddress } from '../src/index.ts';
import { AUTHORIZED, serving, TOKEN } from './serving.ts';

async function statusOf(url, headers = {}, method = 'GET') {
  const { statusCode, body } = await request(url, { method, headers });
  await body.dump();
  return statusCode;
}

test('only loopback needs no STEADFETCH_TOKEN', () => {
  for (const host of ['127.0.0.1', '127.9.9.9', '::1', 'localhost']) checkAddress({ host, port: 0 }, undefined);
  for (const host of ['0.0.0.0', '::', '', '127.0.0.1.example.com'])
    expect(() => checkAddress({ host, port: 0 }, '')).toThrow(/STEADFETCH_TOKEN/);
});

test('everything but /healthz needs the token', async () => {
  const { url } = await serving();
  const basic = `Basic ${btoa('anyone:a:long token')}`;
  expect(await statusOf(`${url}/healthz`)).toBe(200);
  for (const path of ['/', '/api/runs', '/metrics', '/queues', '/queues/api/queues', '/assets/live.js']) {
    expect(await statusOf(url + path), path).toBe(401);
    expect(await statusOf(url + path, { authorization: 'Bearer a:long toke' }), path).toBe(401);
    expect(await statusOf(url + path, { authorization: 'Bearer a:long token' }), path).toBe(200);
    expect(await statusOf(url + path, { authorization: basic, host: 'fetch.example' }), path).toBe(200);
  }
  expect(await statusOf(`${url}/pause`, { authorization: basic, origin: 'https://other.example' }, 'POST')).toBe(403);
});

test("the link gives a browser a cookie, which other sites' pages cannot use", async () => {
  const { url } = await serving();
  const follow = (path) => fetch(url + path, { redirect: 'manual' });
  expect((await follow('/?token=wrong')).status).toBe(401);
  expect(await statusOf(url, { cookie: 'steadfetch_0=0' })).toBe(401);
  const { headers } = await follow(`//hosts?limit=1&token=${encodeURIComponent(TOKEN)}`);
  expect([headers.get('location'), headers.get('set-cookie')]).toEqual([
    '/hosts?limit=1',
    expect.stringContaining('HttpOnly'),
  ]);
  const cookie = `other=1; ${headers.get('set-cookie').split(';')[0]}`;
  for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1'])
    expect(await statusOf(`${url}/api/runs/r/cancel`, { cookie, origin }, 'POST')).toBe(403);
  expect(await statusOf(`${url}/api/runs/r/cancel`, { cookie, origin: url }, 'POST')).toBe(404);
  expect(await statusOf(url, { cookie, 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'no-cors' })).toBe(403);
  expect(await statusOf(url, { cookie, 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'navigate' })).toBe(200);
  const page = await fetch(url, { headers: AUTHORIZED });
  expect(page.headers.get('content-security-policy')).toContain("default-src 'none'; script-src 'self';");
});

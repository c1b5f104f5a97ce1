import { request } from 'undici';
import { expect, test } from 'vitest';
import { checkAddress } from '../src/index.ts';
import { serving } from './serving.ts';

async function statusOf(url, headers = {}, method = 'GET') {
  const { statusCode, body } = await request(url, { method, headers });
  await body.dump();
  return statusCode;
}

test('only loopback needs no token', () => {
  for (const host of ['127.0.0.1', '127.9.9.9', '::1', 'localhost']) checkAddress({ host, port: 0 }, undefined);
  for (const host of ['0.0.0.0', '::', '', '127.0.0.1.example.com'])
    expect(() => checkAddress({ host, port: 0 }, '')).toThrow(/STEADFETCH_TOKEN/);
});

test('with a token, everything but /healthz needs it', async () => {
  const { url } = await serving({ STEADFETCH_TOKEN: 'a:long token' });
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

test("with none, other sites' pages are shut out", async () => {
  const { url } = await serving();
  expect(await statusOf(url, { host: 'other.example' })).toBe(403);
  expect(await statusOf(url, { host: 'localhost:8000' })).toBe(200);
  for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1'])
    expect(await statusOf(`${url}/api/runs/r/cancel`, { origin }, 'POST')).toBe(403);
  expect(await statusOf(`${url}/api/runs/r/cancel`, { origin: url }, 'POST')).toBe(404);
  expect(await statusOf(url, { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'no-cors' })).toBe(403);
  expect(await statusOf(url, { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'navigate' })).toBe(200);
  expect((await fetch(url)).headers.get('content-security-policy')).toContain("default-src 'none'; script-src 'self';");
});

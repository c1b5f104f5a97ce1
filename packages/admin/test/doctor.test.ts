import { freshServices, startRedis } from '@steadfetch/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { diagnose } from '../src/doctor/diagnose.ts';

const NO_BROWSER = { STEADFETCH_CHROMIUM: '/no/such/chromium' };

async function checksOf(env, policy?) {
  const { ok, checks } = await diagnose({ ...NO_BROWSER, ...env }, policy);
  expect(checks.filter(({ state, fix }) => state === 'fail' && !fix)).toEqual([]);
  return { ok, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

const failing = (pattern) => ({ state: 'fail', detail: expect.stringMatching(pattern) });

test('sound services pass, and a browser that no policy needs may be missing', async () => {
  const { env } = await freshServices();
  const ok = { state: 'ok' };
  expect(await checksOf(env)).toMatchObject({ ok: true, redis: ok, eviction: ok, postgres: ok });
});

test('the other checks go on where a service is down, and show no password', async () => {
  const { env, redis } = await freshServices();
  await redis.stop();
  const policy = { routes: { pool: { proxies: ['${PROXY_A}'] } }, defaults: { render: true } };
  const REDIS_URL = env.REDIS_URL.replace('//', '//:hunter22@');
  const checks = await checksOf({ ...env, REDIS_URL, PROXY_URL: 'ftp://me:hunter22@x' }, policy);
  expect(checks).toMatchObject({
    ok: false,
    redis: failing(/cannot use Redis/),
    eviction: { state: 'skip' },
    postgres: { state: 'ok' },
    variables: failing(/PROXY_A/),
    'route PROXY_URL': failing(/not a proxy's address/),
    browser: failing(/Chromium/),
  });
  expect(JSON.stringify(checks)).not.toContain('hunter22');
});

test('a Redis that evicts fails', async () => {
  const [{ env }, redis] = [await freshServices(), await startRedis({ 'maxmemory-policy': 'allkeys-lru' })];
  onTestFinished(() => redis.stop());
  expect(await checksOf({ ...env, REDIS_URL: redis.url })).toMatchObject({ ok: false, eviction: failing(/lru/) });
});

test('a database from a newer release is named, and left as it is', async () => {
  const { env, sql } = await freshServices();
  await sql('create schema steadfetch; create table steadfetch.migrations as select 99 as version');
  expect(await checksOf(env)).toMatchObject({ postgres: failing(/version 99, from a newer/), redis: { state: 'ok' } });
  expect(await sql("select tablename from pg_tables where schemaname = 'steadfetch'")).toHaveLength(1);
});

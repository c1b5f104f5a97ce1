import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { WorkerMonitor } from '../src/index.ts';
import { AUTHORIZED, serving } from './serving.ts';

const scrape = async (url) => (await fetch(`${url}/metrics`, { headers: AUTHORIZED })).text();
const ready = async (url) => Number(/^steadfetch_ready_urls (.*)/m.exec(await scrape(url))?.[1]);
const pagesOf = (host, count) => Array.from({ length: count }, (_, i) => `http://${host}/${i}`);

test("with no worker, ready URLs are what hosts' limits would allow", async () => {
  const { client, url, sql } = await serving();
  expect(await ready(url)).toBe(0);
  const targets = { 'wide.test': { max_concurrency: 50 }, 'slow.test': { max_rate: 0.5 } };
  const urls = [...pagesOf('wide.test', 200), ...pagesOf('slow.test', 20), ...pagesOf('few.test', 2)];
  const session = pagesOf('cart.test', 9).map((url) => ({ url, session: 'one' }));
  await client.enqueue([...urls, ...session], { run: 'a', policy: { targets } });
  expect(await ready(url)).toBe(50 + 1 + 2 + 1);
  await client.enqueue(pagesOf('wide.test', 99), { run: 'b' });
  expect(await ready(url)).toBe(4 + 1 + 2 + 1);
  await client.pause({ host: 'wide.test' });
  expect(await ready(url)).toBe(1 + 2 + 1);
  await sql("insert into steadfetch.hosts values ('few.test', $1, 0)", [{ pausedUntil: Date.now() + 600_000 }]);
  expect(await ready(url)).toBe(1 + 1);
  await client.pause({ all: true });
  expect(await ready(url)).toBe(0);
});

test('ready URLs are scaled up from a sample of many hosts', async () => {
  const { client, url } = await serving();
  await client.enqueue(Array.from({ length: 2500 }, (_, i) => `http://h${i}.test/`));
  expect(await ready(url)).toBe(2500);
});

test('a worker serves its health and attempts, and the alerts and panels name only metrics that exist', async () => {
  const { client, url } = await serving();
  const monitor = new WorkerMonitor();
  const server = await monitor.serve(client, { host: '127.0.0.1', port: 0 });
  onTestFinished(server.close);
  expect((await fetch(`${server.url}/healthz`)).status).toBe(503);
  monitor.worker = await client.work({ concurrency: 8 });
  for (const status of [200, 204])
    monitor.onAttempt({ decision: 'stored', layer: null, status, durationMs: 5, bytes: 9 });
  monitor.onAttempt({ decision: 'stop', layer: 'origin', status: 418, durationMs: 5, bytes: 9 });
  await expect.poll(async () => (await fetch(`${server.url}/healthz`)).status).toBe(200);

  const text = (await scrape(server.url)) + (await scrape(url));
  expect(text).toContain('steadfetch_attempts_total{decision="stored",layer="none",status="2xx"} 2');
  expect(text).toContain('steadfetch_attempts_total{decision="stop",layer="origin",status="4xx"} 1');
  for (const file of ['prometheus/alerts.yml', 'grafana/steadfetch.json']) {
    const names = fs.readFileSync(new URL(`../../../infra/${file}`, import.meta.url), 'utf8').match(/steadfetch_\w+/g);
    for (const name of names) expect(text).toMatch(new RegExp(`^${name}[ {]`, 'm'));
  }
});

test('an outage of Redis shows in the metrics and on the pages', async () => {
  const { url, redis, call } = await serving();
  await redis.stop();
  expect(await scrape(url)).toContain('steadfetch_service_up{service="redis"} 0');
  expect((await call('/queues/api/queues')).status).toBe(503);
  const page = await fetch(`${url}/routes`, { headers: { ...AUTHORIZED, accept: 'text/html' } });
  expect([page.status, await page.text()]).toEqual([503, expect.stringContaining('Check REDIS_URL')]);
});

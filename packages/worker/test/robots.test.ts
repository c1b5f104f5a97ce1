import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { collect, eventually, quick, start } from '../../sdk/test/harness.ts';
import { attemptsOf, endings, moved, times } from '../../sdk/test/outcomes.ts';

const RULES = 'User-agent: *\nDisallow: /\n\nUser-agent: steadfetch\nDisallow: /no';

it('reads robots.txt once for the fleet, and again after a day', async () => {
  const { steadfetch, another, sql } = await start();
  let body = RULES;
  const site = await startOrigin(undefined, { robots: () => ({ body, delayMs: 200 }) });
  const workers = [await steadfetch.work({ concurrency: 1 }), await (await another()).work({ concurrency: 1 })];
  const run = await steadfetch.enqueue([...site.urls(8), site.url('/no')], { policy: quick() });
  expect(await run.wait()).toMatchObject({ ok: 8, skipped: 1, requests: 8 });
  await Promise.all(workers.map((worker) => worker.stop()));

  body = '';
  const later = async (hours) => {
    await sql(`update steadfetch.robots set fetched_at = now() - $1 * interval '1 hour'`, [hours]);
    return endings(await steadfetch.fetch([site.url('/no')], { policy: quick() }));
  };
  expect([await later(23), site.robotsHits.length]).toEqual([['robots'], 1]);
  expect([await later(25), site.robotsHits.length]).toEqual([['ok'], 2]);
});

it('makes URLs wait, at no cost to them, while robots.txt cannot be had', async () => {
  const { steadfetch } = await start();
  const faults = [500, 'reset', { status: 429, headers: { 'retry-after': 1 } }] as const;
  const site = await startOrigin(undefined, { robots: ({ nth }) => faults[nth - 1] ?? { body: RULES } });
  const run = await steadfetch.fetch([...site.urls(3), site.url('/no')], { policy: quick({ max_attempts: 1 }) });

  expect(await endings(run)).toEqual([...times(3, 'ok'), 'robots']);
  expect(await attemptsOf(run)).toEqual([1, 1, 1, 0]);
  expect(site.robotsHits).toHaveLength(4);
  expect(site.robotsHits[3].at - site.robotsHits[2].at).toBeGreaterThanOrEqual(1000);
  expect(site.hits[0].at).toBeGreaterThanOrEqual(site.robotsHits[3].at);
});

it('fails URLs with the real cause where robots.txt stays away, and tries afresh on retry', async () => {
  const { steadfetch } = await start();
  let status = 503;
  const failing = await startOrigin(undefined, { robots: () => status });
  const [closed, untrusted] = [await startOrigin(), await startOrigin(undefined, { tls: true })];
  await closed.close();
  const policy = quick({ breaker: { cooldown_seconds: 0.3, give_up_seconds: 1 } });
  const began = Date.now();
  const run = await steadfetch.fetch([...failing.urls(20), closed.url(), ...untrusted.urls(20)], { run: 'r', policy });

  expect(Date.now() - began).toBeGreaterThanOrEqual(1000);
  const failed = (reason, cause) => ({ state: 'failed', reason, attempts: 0, error: expect.stringContaining(cause) });
  expect(await collect(run.results())).toMatchObject([
    ...times(20, failed('circuit_open', '503')),
    failed('circuit_open', 'refused'),
    ...times(20, failed('tls', 'certificate')),
  ]);
  expect(failing.hits).toEqual([]);

  status = 404;
  await run.retry({ host: failing.host });
  await steadfetch.fetch(null, { run: 'r' });
  expect(await run.status()).toMatchObject({ ok: 20, failed: 21 });
});

it('blocks instead with on_give_up: block, and keeps the URLs', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(undefined, { robots: () => 500 });
  const policy = quick({ on_give_up: 'block', breaker: { give_up_seconds: 0 } });
  const run = await steadfetch.fetch(site.urls(5), { policy });

  const blocked = { state: 'blocked', pending: 5, blocked_reason: expect.stringContaining('robots.txt') };
  expect(await run.status()).toMatchObject(blocked);
});

it('follows a moved robots.txt, allows all after a 4xx or a loop, and keeps to Crawl-delay', async () => {
  const { steadfetch } = await start();
  const keeper = await startOrigin(() => ({ body: RULES }));
  const answers = [moved(keeper.url('/rules')), 401, 403, moved('/robots.txt')];
  const sites = await Promise.all(answers.map((answer) => startOrigin(undefined, { robots: () => answer })));
  const slow = await startOrigin(undefined, { robots: () => ({ body: 'User-agent: *\nCrawl-delay: 0.5' }) });
  const urls = [...sites.map((site) => site.url('/no')), ...slow.urls(4)];
  const run = await steadfetch.fetch(urls, { policy: quick({ breaker: { failures: 1 } }) });

  expect(await endings(run)).toEqual(['robots', ...times(7, 'ok')]);
  expect(slow.hits[3].at - slow.robotsHits[0].at).toBeGreaterThanOrEqual(1400);
});

it('follows a redirected robots.txt whatever max_redirects says, and reads it again for retry --reason robots', async () => {
  const { steadfetch } = await start();
  let body = RULES;
  const elsewhere = await startOrigin(() => ({ body }));
  const site = await startOrigin(undefined, { robots: () => moved(elsewhere.url()) });
  await steadfetch.work();
  const run = await steadfetch.enqueue([site.url('/no')], { policy: quick({ max_redirects: 0 }) });
  expect(await run.wait()).toMatchObject({ skipped: 1 });

  body = '';
  await run.retry({ reason: 'robots' });
  expect(await run.wait()).toMatchObject({ ok: 1 });
});

it('fails URLs at once where robots.txt asks for too long a wait, and does not hold that against later runs', async () => {
  const { steadfetch } = await start();
  const robots = ({ nth }) => (nth === 1 ? { status: 502, headers: { 'retry-after': 31_536_000 } } : 404);
  const site = await startOrigin(undefined, { robots });
  const fetched = async () => endings(await steadfetch.fetch([site.url()], { policy: quick({ max_hint_seconds: 1 }) }));
  expect([await fetched(), await fetched()]).toEqual([['deadline_exceeded'], ['ok']]);
});

it('gives up where robots.txt asks for a wait longer than give_up_seconds, and still keeps to that wait', async () => {
  const { steadfetch } = await start();
  const robots = ({ nth }) => (nth === 1 ? { status: 429, headers: { 'retry-after': 3 } } : 404);
  const site = await startOrigin(undefined, { robots });
  const run = await steadfetch.fetch(site.urls(8), { policy: quick({ breaker: { give_up_seconds: 1 } }) });
  const failed = { reason: 'circuit_open', attempts: 0, error: expect.stringMatching(/429.*3 s.*give_up_seconds/) };
  expect(await collect(run.results())).toMatchObject(times(8, failed));

  expect(await endings(await steadfetch.fetch([site.url()], { policy: quick() }))).toEqual(['ok']);
  expect(site.robotsHits[1].at - site.robotsHits[0].at).toBeGreaterThanOrEqual(3000);
});

it('lets a refusal of robots.txt hold only for that User-Agent and route', async () => {
  const { steadfetch } = await start();
  const robots = ({ headers }) => (headers['user-agent'] === 'AcmeBot' ? { body: RULES } : 403);
  const site = await startOrigin(undefined, { robots });
  const proxy = await startProxy();
  const fetchAs = async (agent, route = 'direct') => {
    const policy = quick({ route, headers: { 'User-Agent': agent } }, { routes: { pool: { proxies: [proxy.url()] } } });
    return [...(await endings(await steadfetch.fetch([site.url('/no')], { policy }))), site.robotsHits.length];
  };
  expect(await fetchAs('Other')).toEqual(['ok', 1]);
  expect(await fetchAs('Other')).toEqual(['ok', 1]);
  expect(await fetchAs('Other', 'pool')).toEqual(['ok', 2]);
  expect(await fetchAs('AcmeBot')).toEqual(['robots', 3]);
  expect(await fetchAs('Other')).toEqual(['ok', 3]);
  expect(await fetchAs('Third')).toEqual(['robots', 3]);
});

it("does not let one run's time-outs on robots.txt hold back another run", async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(undefined, { robots: ({ nth }) => (nth === 1 ? 'silence' : { body: RULES }) });
  await steadfetch.work();
  const patience = { base_backoff_seconds: 200, max_backoff_seconds: 200, jitter: 'decorrelated' };
  const breaker = { failures: 1, cooldown_seconds: 200 };
  const hasty = await steadfetch.enqueue(site.urls(1), {
    policy: quick({ ...patience, breaker, timeouts: { read_seconds: 0.2 } }),
  });
  await eventually(() => hasty.status()).toMatchObject({ waiting: [{ detail: expect.stringContaining('timed out') }] });
  expect(await (await steadfetch.enqueue(site.urls(5), { policy: quick() })).wait()).toMatchObject({ ok: 5 });
});

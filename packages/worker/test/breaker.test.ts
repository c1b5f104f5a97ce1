import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, eventually, quick, start } from '../../sdk/test/harness.ts';
import { endings, moved, times } from '../../sdk/test/outcomes.ts';

const numberOf = (path) => Number(path.split('/').at(-1));

test('broken pages cost a healthy host none of its good ones, wherever they stand', async () => {
  const { steadfetch } = await start();
  const layouts = [
    [(n) => n < 15, 500],
    [(n) => n >= 9, 403],
    [(n) => n >= 5 && n < 20, { body: 'Please log in' }],
    [(n) => n < 9 || n >= 15, 403],
    [(n) => n % 10 !== 3, 500],
  ];
  const policy = quick({ max_attempts: 2, expect: { contains: 'This is' }, breaker: { cooldown_seconds: 0.05 } });
  const cases = await Promise.all(
    layouts.map(async ([broken, reply]) => {
      const site = await startOrigin(({ path }) => (broken(numberOf(path)) ? reply : 200));
      return { urls: site.urls(24), good: site.urls(24).filter((url) => !broken(numberOf(url))) };
    }),
  );
  const run = await steadfetch.fetch(
    cases.flatMap(({ urls }) => urls),
    { policy },
  );
  const results = await collect(run.results({ bodies: false }));
  expect(results.filter(({ state }) => state === 'ok').map(({ url }) => url)).toEqual(
    cases.flatMap(({ good }) => good),
  );
  expect(results.filter(({ reason }) => reason === 'circuit_open')).toEqual([]);
});

test('a probe of a stored page does not show it to a parser as another URL', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path }) => (numberOf(path) >= 2 && numberOf(path) < 10 ? 500 : 200));
  const seen = [];
  const run = await steadfetch.fetch(
    site.urls(14).map((url) => ({ url, meta: { url } })),
    {
      policy: quick({ max_concurrency: 1, max_attempts: 1, parser: 'note' }),
      hooks: { note: ({ url, meta }) => void seen.push([url, meta.url]) },
    },
  );
  expect(await run.status()).toMatchObject({ ok: 6, failed: 8, requests: 14 });
  expect(seen.filter(([url, own]) => url !== own)).toEqual([]);
});

test('a host that stays down gets one probe for each cooldown, is given up on, and gets a fresh start from retry', async () => {
  const { steadfetch, another, sql } = await start();
  let up = false;
  const site = await startOrigin(() => (up ? 200 : 502));
  await Promise.all([steadfetch.work(), (await another()).work()]);
  const breaker = { failures: 3, cooldown_seconds: 0.4, give_up_seconds: 1.5 };
  await steadfetch.fetch(site.urls(3, '/opening/'), {
    policy: quick({ max_concurrency: 1, max_attempts: 1, breaker }),
  });
  expect(site.hits.splice(0)).toHaveLength(3);

  // The breaker is open, so every request of this run is a probe, although eight could go at once.
  const run = await steadfetch.enqueue(site.urls(30), { policy: quick({ max_concurrency: 8, breaker }) });
  expect(await run.wait()).toMatchObject({ state: 'done', failed: 30 });
  const probes = site.hits;
  // The first goes at once, and at most four cooldowns begin before it is given up on.
  expect(probes.length).toBeLessThanOrEqual(5);
  expect(await sql(`select memory #> '{breakers,host,round}' as probes from steadfetch.hosts`)).toEqual([
    { probes: probes.length },
  ]);
  for (const [i, probe] of probes.slice(1).entries()) expect(probe.at - probes[i].at).toBeGreaterThanOrEqual(395);
  expect(Date.now() - probes[0].at).toBeGreaterThanOrEqual(1450);
  const untried = (await collect(run.results())).filter(({ attempts }) => attempts === 0);
  expect(untried).toHaveLength(30 - new Set(site.hits.map((hit) => hit.path)).size);
  for (const result of untried)
    expect(result).toMatchObject({ reason: 'circuit_open', error: expect.stringContaining('502') });

  up = true;
  expect(await run.retry()).toEqual({ retried: 30, redelivered: 0 });
  expect(await run.wait()).toMatchObject({ state: 'done', ok: 30, failed: 0 });
});

test('on_give_up: block keeps the URLs, and fetching the run again lifts the block', async () => {
  const { steadfetch } = await start();
  let up = false;
  const site = await startOrigin(() => (up ? 200 : 500));
  const policy = quick({
    on_give_up: 'block',
    max_attempts: 20,
    breaker: { cooldown_seconds: 600, give_up_seconds: 0 },
  });
  const run = await steadfetch.fetch(site.urls(30), { run: 'r', policy });
  expect(await run.status()).toMatchObject({
    state: 'blocked',
    pending: 30,
    blocked_reason: expect.stringContaining(site.host),
  });
  up = true;
  await eventually(async () => (await steadfetch.fetch(null, { run: 'r' })).status()).toMatchObject({
    state: 'done',
    ok: 30,
    blocked_reason: null,
  });
});

test("an open breaker shows in status and hosts, and one run's failed expectations do not stop another", async () => {
  const { steadfetch, sql } = await start();
  const site = await startOrigin();
  await steadfetch.work();
  const picky = await steadfetch.enqueue(site.urls(50), {
    policy: quick({ expect: { contains: 'price' }, breaker: { cooldown_seconds: 200 } }),
  });
  // Nothing changes any more once the cooldown has begun and the last job has ended.
  await eventually(() =>
    sql(`select from steadfetch.waits
      where until > now() + interval '100 s' and not exists (select from steadfetch.claims)`),
  ).toHaveLength(1);
  const before = await picky.status();
  expect(before.waiting).toMatchObject([{ cause: 'breaker_open', detail: expect.stringContaining('price') }]);
  expect(await steadfetch.hosts()).toMatchObject([{ host: site.host, breaker: 'open', backlog: before.pending }]);
  const easy = await steadfetch.enqueue(site.urls(20), { policy: quick() });
  expect(await easy.wait()).toMatchObject({ ok: 20 });
  expect((await picky.status()).requests).toBe(before.requests);
});

test('does not give up on a sticky host for the broken pages at the head of its session', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path }) => (path.startsWith('/bad') ? 500 : 200));
  const policy = quick({ mode: 'sticky', max_attempts: 3, breaker: { failures: 2, cooldown_seconds: 0.1 } });
  const run = await steadfetch.fetch([...site.urls(3, '/bad/'), ...site.urls(3)], { policy });
  expect((await endings(run)).slice(3)).toEqual(times(3, 'ok'));
  const paths = site.hits.map(({ path }) => path);
  expect(paths.indexOf('/page/2')).toBeLessThan(paths.lastIndexOf('/bad/2'));
});

test('takes a probe through its redirects to a verdict, where a rate makes each hop wait', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path }) => (path.endsWith('/') ? 500 : moved(`${path}/`, 301)));
  await steadfetch.work();
  const policy = quick({
    max_rate: 2,
    robots: 'ignore',
    breaker: { failures: 1, cooldown_seconds: 600, give_up_seconds: 6000 },
  });
  const run = await steadfetch.enqueue(site.urls(100), { policy });
  const waitLeft = async () => Date.parse((await run.status()).waiting[0]?.until ?? '') - Date.now();
  await eventually(waitLeft).toBeGreaterThan(60_000);
  expect(site.hits.length).toBeLessThan(20);
});

test('does not give up on a healthy host for the broken steps of a named session', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path }) => (path.startsWith('/broken') ? 500 : 200));
  const steps = [...site.urls(4, '/broken/'), ...site.urls(2)].map((url) => ({ url, session: 's' }));
  const policy = quick({ max_attempts: 2, breaker: { failures: 2, cooldown_seconds: 0.2, give_up_seconds: 0.3 } });
  const run = await steadfetch.fetch(steps, { policy });

  expect(await endings(run)).toEqual([...times(4, 'attempts_exhausted'), 'ok', 'ok']);
});

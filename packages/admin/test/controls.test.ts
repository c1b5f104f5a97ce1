import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { NotFoundError, UsageError } from '../../sdk/src/index.ts';
import { collect, eventually, latch, quick, start } from '../../sdk/test/harness.ts';

test('a host, a route and a policy each pause their own URLs, until they are resumed', async () => {
  const { steadfetch } = await start();
  const [held, byPolicy, free] = await Promise.all(
    [1, 2, 3].map((n) => startOrigin(undefined, { ip: `127.0.0.${n}` })),
  );
  await steadfetch.applyPolicy(quick({}, { targets: { [byPolicy.host]: { paused: true } } }));
  expect(await steadfetch.pause({ host: '127.0.0.1' })).toMatchObject({ changed: true });
  expect(await steadfetch.pause({ host: '127.0.0.1' })).toMatchObject({ changed: false });
  await expect(steadfetch.pause({ route: 'pool' })).rejects.toThrow(NotFoundError);
  await steadfetch.pause({ route: 'direct' });
  await steadfetch.work();
  const run = await steadfetch.enqueue([...held.urls(7), ...byPolicy.urls(6), ...free.urls(5)]);
  await eventually(() => run.status()).toMatchObject({
    ok: 0,
    waiting: [
      { cause: 'paused', urls: 7 },
      { cause: 'paused', urls: 6 },
      { cause: 'route', urls: 5 },
    ],
  });

  await steadfetch.resume({ route: 'direct' });
  await eventually(() => run.status()).toMatchObject({ state: 'running', ok: 5 });
  expect(await steadfetch.hosts()).toMatchObject([
    { host: held.host, paused: true },
    { host: byPolicy.host, paused: true },
  ]);
  expect([held, byPolicy].map((site) => site.wire().connections)).toEqual([0, 0]);
  await steadfetch.resume({ host: '127.0.0.1' });
  await eventually(() => run.status()).toMatchObject({ ok: 12 });
  await steadfetch.applyPolicy(quick());
  expect(await run.wait()).toMatchObject({ ok: 18, requests: 18 });
});

test("pausing everything stops new runs too, and fetch does not lift an operator's pause", async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  await steadfetch.pause({ all: true });
  const run = await steadfetch.fetch(site.urls(3), { run: 'r', policy: quick() });
  await steadfetch.fetch(null, { run: 'r' });
  expect(await run.status()).toMatchObject({ state: 'paused', pending: 3, waiting: [{ cause: 'paused' }] });
  expect(site.wire().connections).toBe(0);
  expect(await steadfetch.resume({ all: true })).toEqual({ changed: true, runs: ['r'] });
  await steadfetch.fetch(null, { run: 'r' });
  expect(await run.pause()).toEqual({ changed: false, runs: [] });
  expect(await run.status()).toMatchObject({ state: 'done', ok: 3 });
});

test('a scope that names nothing is refused, and pauses nothing', async () => {
  const { steadfetch, sql } = await start();
  for (const scope of [{}, { all: false }, { runId: 'r' }, { host: 'a.example', all: true }, 'r', undefined]) {
    await expect(steadfetch.pause(scope)).rejects.toThrow(UsageError);
    await expect(steadfetch.resume(scope)).rejects.toThrow(UsageError);
  }
  expect(await sql('select from steadfetch.holds')).toEqual([]);
});

test('a deadline stands still while its run is paused or blocked, or its host is paused', async () => {
  const { steadfetch } = await start();
  const answer = latch();
  const sites = await Promise.all(
    [1, 2, 3].map(() => startOrigin(({ nth }) => (nth > 1 ? 200 : answer.opened.then(() => 500)))),
  );
  await steadfetch.work();
  // The backoff is long enough for the worker to hear of each stop.
  const settings = { deadline_seconds: 8, jitter: 'decorrelated', base_backoff_seconds: 2, max_backoff_seconds: 2 };
  const runs = await Promise.all(
    sites.map((site, i) =>
      steadfetch.enqueue([site.url()], { policy: quick(settings, { budget: i === 0 ? { requests: 1 } : {} }) }),
    ),
  );
  const hits = () => sites.map((site) => site.hits.length);
  await eventually(hits).toEqual([1, 1, 1]);
  const scopes = [{ run: runs[1].id }, { host: sites[2].host }];
  await Promise.all(scopes.map((scope) => steadfetch.pause(scope)));
  answer.open();
  // Time enough has passed once a URL that began later, and that nothing stops, has used up a longer deadline.
  const failing = await startOrigin(() => 500);
  const endless = { deadline_seconds: 8.6, max_attempts: 100, base_backoff_seconds: 0.5, max_backoff_seconds: 0.5 };
  const control = await steadfetch.enqueue([failing.url()], {
    policy: quick({ ...endless, breaker: { failures: 100 } }),
  });
  expect(await control.wait()).toMatchObject({ failed: 1 });
  expect(await collect(control.results())).toMatchObject([{ reason: 'deadline_exceeded' }]);
  expect(hits()).toEqual([1, 1, 1]);
  await Promise.all([
    steadfetch.applyPolicy(quick(settings), { run: runs[0].id }),
    ...scopes.map((scope) => steadfetch.resume(scope)),
  ]);
  expect(await Promise.all(runs.map((run) => run.wait()))).toMatchObject(Array(3).fill({ ok: 1, requests: 2 }));
});

test('cancel skips one host or the whole run, and retry brings back what its filter names', async () => {
  const { steadfetch } = await start();
  const answer = latch();
  let mended = false;
  const stuck = await startOrigin(() => answer.opened, { ip: '127.0.0.2' });
  const site = await startOrigin(({ path }) =>
    mended ? 200 : path === '/hangs' ? answer.opened : path.startsWith('/gone') ? 404 : 500,
  );
  await steadfetch.work();
  const run = await steadfetch.enqueue(
    [...stuck.urls(10), ...site.urls(2, '/gone/'), site.url('/broken'), site.url('/hangs')],
    {
      policy: quick({ max_attempts: 2 }),
    },
  );
  await eventually(() => run.status()).toMatchObject({ failed: 3 });
  await eventually(() => stuck.hits).toHaveLength(4);
  expect(await run.cancel({ host: '127.0.0.2' })).toBe(10);
  expect(await run.status()).toMatchObject({ state: 'running', skipped: 10, pending: 1 });
  expect(await run.cancel()).toBe(1);
  expect(await run.wait()).toMatchObject({ state: 'cancelled', total: 14, ok: 0, failed: 3, skipped: 11, pending: 0 });
  answer.open();
  // The five requests that were in flight are kept.
  await eventually(() => run.status()).toMatchObject({ state: 'cancelled', ok: 5, skipped: 6, pending: 0 });

  const retried = async (filter) => {
    const { retried } = await run.retry(filter);
    await run.wait();
    return retried;
  };
  expect(await retried({ reason: 'attempts_exhausted' })).toBe(1);
  expect(site.hitsOf('/broken')).toHaveLength(4);
  mended = true;
  expect(await retried({ host: '127.0.0.2' })).toBe(0);
  expect(await retried({ url: site.url('/gone/1'), reason: 'tls' })).toBe(0);
  expect(await retried({ url: site.url('/gone/1') })).toBe(1);
  expect(await retried({ host: site.host })).toBe(2);
  expect(await retried({ reason: 'cancelled' })).toBe(6);
  expect(await run.status()).toMatchObject({ state: 'done', ok: 14, failed: 0, skipped: 0 });
  expect((await collect(run.evidence({ url: site.url('/broken') }))).map(({ attempt }) => attempt)).toEqual([
    1, 2, 3, 4, 5,
  ]);
});

test('each budget blocks its run with nothing lost, until it is raised', async () => {
  const { steadfetch } = await start();
  await steadfetch.work();
  const budgets = [{ requests: 7 }, { bytes: 3000 }, { seconds: 0.5 }];
  await Promise.all(
    budgets.map(async (budget) => {
      const site = await startOrigin();
      const [key] = Object.keys(budget);
      const run = await steadfetch.enqueue(site.urls(60), {
        policy: quick(key === 'seconds' ? { max_rate: 1 } : {}, { budget }),
      });
      const status = await run.wait();
      expect(status).toMatchObject({
        state: 'blocked',
        failed: 0,
        blocked_reason: expect.stringContaining(`budget.${key}`),
      });
      await run.resume();
      expect((await run.status()).state).toBe('blocked');
      if (key === 'requests') expect([status.requests, site.hits.length]).toEqual([7, 7]);
      await steadfetch.applyPolicy(quick({}, { budget: { requests: 60 } }), { run: run.id });
      expect(await run.wait()).toMatchObject({ state: 'done', ok: 60 });
      expect(site.hits).toHaveLength(60);
    }),
  );
});

test('retries do not take a run past its budget of requests', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path }) => (path === '/page/0' ? 500 : { delayMs: 600 }));
  const run = await steadfetch.fetch(site.urls(20), { policy: quick({}, { budget: { requests: 4 } }) });
  expect(await run.status()).toMatchObject({ state: 'blocked', requests: 4 });
  expect(site.hits).toHaveLength(4);
});

test('a resume is not lost on a job that saw the pause and has yet to say so', async () => {
  const { steadfetch, sql } = await start();
  // Holds the job as it gives up its turn to read robots.txt, until its worker has heard of the resume.
  await sql(`create table public.heard ();
    create function linger() returns trigger language plpgsql as $$ begin
      while not exists (select from public.heard) loop perform pg_sleep(0.02); end loop;
      return new; end $$;
    create trigger linger before update on steadfetch.robots for each row when (new.reader is null and new.rules is null)
    execute function linger()`);
  await steadfetch.pause({ route: 'direct' });
  await steadfetch.work();
  const run = await steadfetch.enqueue((await startOrigin()).urls(1), { policy: quick() });
  await eventually(() =>
    sql(`select from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'`),
  ).toHaveLength(1);
  await steadfetch.resume({ route: 'direct' });
  const other = await startOrigin();
  await steadfetch.enqueue([other.url()], { policy: quick({ robots: 'ignore' }) });
  await eventually(() => other.hits).toHaveLength(1);
  await sql('insert into public.heard default values');
  await eventually(() => run.status()).toMatchObject({ state: 'done', ok: 1 });
});

test('a budget of cost is passed by no more than the first requests, on a host that answers at once', async () => {
  const { steadfetch } = await start();
  const [site, proxy] = [await startOrigin(), await startProxy()];
  const routes = { pool: { proxies: [proxy.url()], cost_per_request: 1 } };
  const policy = quick({ route: 'pool', robots: 'ignore' }, { routes, budget: { cost: 20 } });
  expect(await (await steadfetch.fetch(site.urls(200), { policy })).status()).toMatchObject({
    state: 'blocked',
    cost: 20,
  });
});

import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { collect, quick, start } from '../../sdk/test/harness.ts';
import { endings, times } from '../../sdk/test/outcomes.ts';

const CHALLENGE = { body: '<p>Prove that you are human</p>' };
const expecting = { expect: { selector: 'h1' } };

it('stops spending on challenge pages, for that run alone', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(() => (site.hits.length > 5 ? CHALLENGE : 200));
  const policy = quick({ ...expecting, max_concurrency: 1, on_give_up: 'block', breaker: { give_up_seconds: 0 } });
  const run = await steadfetch.fetch(site.urls(200), { policy });

  // Five failures open the breaker, and a page that had worked confirms it.
  expect(await run.status()).toMatchObject({ state: 'blocked', ok: 5, failed: 5, pending: 190 });
  expect(site.hits).toHaveLength(11);
  const evidence = { decision: 'stop', layer: 'origin', http_status: 200, body_excerpt: CHALLENGE.body };
  expect((await collect(run.evidence())).at(-1)).toMatchObject(evidence);
  expect(await endings(await steadfetch.fetch(site.urls(3), { policy: quick() }))).toEqual(times(3, 'ok'));
});

it('stops spending on credentials that every page refuses, but not on a 401 to none', async () => {
  const { steadfetch } = await start();
  const [keyed, open] = [await startOrigin(() => 401), await startOrigin(() => 401)];
  const targets = { [keyed.host]: { headers: { 'X-Api-Key': 'expired' } } };
  const policy = quick({ max_concurrency: 1, breaker: { give_up_seconds: 0 } }, { targets });
  const run = await steadfetch.fetch([...keyed.urls(30), ...open.urls(30)], { policy });

  expect([keyed.hits.length, open.hits.length]).toEqual([6, 30]);
  expect((await endings(run)).filter((reason) => reason === 'circuit_open')).toHaveLength(24);
});

it('loses no good page to a stretch of bad ones', async () => {
  const { steadfetch } = await start();
  const bad = (n) => n >= 3 && n < 28;
  const site = await startOrigin(({ path }) => (bad(Number(path.slice(1))) ? CHALLENGE : 200));
  const policy = quick({ ...expecting, breaker: { cooldown_seconds: 0.2 } });
  const run = await steadfetch.fetch(site.urls(40, '/'), { policy });

  expect(await endings(run)).toEqual(times(40, 0).map((_, n) => (bad(n) ? 'invalid_content' : 'ok')));
  expect(await run.status()).toMatchObject({ requests: 40 });
});

it('gives a challenge one more attempt, on another exit, where rotate_on says so', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path, nth }) => (path === '/always' || nth === 1 ? CHALLENGE : 200));
  const exits = [await startProxy(undefined, { ip: '127.0.0.2' }), await startProxy(undefined, { ip: '127.0.0.3' })];
  const routes = { pool: { proxies: exits.map((exit) => exit.url()) } };
  const policy = quick({ ...expecting, route: 'pool', rotate_on: ['invalid_content'] }, { routes });
  const run = await steadfetch.fetch([site.url('/once'), site.url('/always')], { policy });

  expect(await endings(run)).toEqual(['ok', 'invalid_content']);
  for (const path of ['/once', '/always'])
    expect(
      site
        .hitsOf(path)
        .map(({ from }) => from)
        .sort(),
    ).toEqual(['127.0.0.2', '127.0.0.3']);
});

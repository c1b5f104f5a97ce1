import { startOrigin } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { quick, start } from '../../sdk/test/harness.ts';
import { endings } from '../../sdk/test/outcomes.ts';
import { UNSAFE } from '../../store/src/results/filter.ts';

it("marks a run's POSTs anew when its policy stops calling them idempotent", async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(() => 400);
  const run = await steadfetch.fetch([{ url: site.url(), method: 'POST' }], { policy: quick({ idempotent: true }) });
  const marks = () => steadfetch.context.store.db.rows('select unsafe from steadfetch.urls');
  expect(await marks()).toEqual([{ unsafe: false }]);
  await steadfetch.fetch(null, { run: run.id, policy: quick() });
  expect(await marks()).toEqual([{ unsafe: true }]);
});

it('retries a POST, and restarts its session, only on the paths that are idempotent', async () => {
  const { steadfetch } = await start();
  const first = { '/search': 503, '/buy': 503, '/after': 401 };
  const site = await startOrigin(({ path, nth }) => (nth === 1 ? first[path] : 200));
  const post = (path, session?) => ({ url: site.url(path), method: 'POST', body: 'q=1', session });
  const records = [post('/search'), post('/buy'), post('/search/2', 's'), { url: site.url('/after'), session: 's' }];
  const targets = { [`${site.host}/search*`]: { idempotent: true } };
  const run = await steadfetch.fetch(records, { policy: quick({ on_session_interrupt: 'restart' }, { targets }) });

  expect(await endings(run)).toEqual(['ok', 'unsafe_to_retry', 'ok', 'ok']);
  expect(['/search', '/buy', '/search/2'].map((path) => site.hitsOf(path).length)).toEqual([2, 1, 2]);
});

it('stops counting a failed POST as unsafe once it is idempotent, unless a redirect took it elsewhere', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path }) =>
    path === '/search/old' ? { status: 307, headers: { location: '/buy' } } : 503,
  );
  const records = ['/search', '/search/old'].map((path) => ({ url: site.url(path), method: 'POST' }));
  const run = await steadfetch.fetch(records, { policy: quick() });
  const unsafe = () => steadfetch.context.store.db.rows(`select url from steadfetch.urls u where ${UNSAFE}`);
  expect(await unsafe()).toHaveLength(2);
  const targets = { [`${site.host}/search*`]: { idempotent: true } };
  await steadfetch.fetch(null, { run: run.id, policy: quick({}, { targets }) });
  expect(await unsafe()).toEqual([{ url: site.url('/search/old') }]);
});

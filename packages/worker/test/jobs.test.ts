import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { eventually, latch, quick, start } from '../../sdk/test/harness.ts';

test('quick pages share jobs, and a URL that backs off or fails still has its own', async () => {
  const { steadfetch, redis, sql } = await start();
  const late = latch();
  const site = await startOrigin(({ path, nth }) => {
    if (path === '/slow') return late.opened;
    return path === '/gone'
      ? 404
      : path === '/flaky' && nth === 1
        ? { status: 500, headers: { 'retry-after': '60' } }
        : 200;
  });
  const jobsIn = async (state) => {
    const ids = (await redis.command('zrange', `bull:steadfetch-fetch:${state}`, 0, -1)) as string[];
    const jobs = await Promise.all(ids.map((id) => redis.command('hget', `bull:steadfetch-fetch:${id}`, 'data')));
    return jobs.map((data) => JSON.parse(String(data)).url);
  };
  await steadfetch.work();
  const urls = [...site.urls(200), site.url('/slow'), site.url('/gone'), site.url('/flaky')];
  const run = await steadfetch.enqueue(urls, { policy: quick() });

  await eventually(() => jobsIn('failed')).toEqual([site.url('/gone')]);
  await eventually(() => jobsIn('delayed')).toEqual([site.url('/flaky')]);
  await eventually(() => run.status()).toMatchObject({ ok: 200 });
  expect(Number(await redis.command('get', 'bull:steadfetch-fetch:id'))).toBeLessThan(150);

  // The reconciler has had its turns by then, and must have left alone the claim that may have no job.
  await eventually(() =>
    sql("select from steadfetch.claims where due_at is null and claimed_at < now() - interval '4 s'"),
  ).toHaveLength(1);
  late.open();
  await eventually(() => run.status()).toMatchObject({ ok: 201 });
  expect(site.hits).toHaveLength(203);
});

import { FLEET_QUEUE } from '@steadfetch/core';
import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { SOON, serving } from './serving.ts';

test('one page is answered with its result, or cancelled when its time is up, and leaves nothing', async () => {
  const { client, call, json } = await serving();
  const { store } = client.context;
  const site = await startOrigin(({ path, body }) => (path === '/gone' ? 404 : { body: `<h1>${path} ${body}</h1>` }));
  const answerTo = async (body) => {
    const response = await call('/api/fetch', 'POST', body);
    return [response.status, (await response.json()).error];
  };
  expect(await answerTo({ url: site.url('/late'), timeout_seconds: 0.05 })).toEqual([
    504,
    expect.stringContaining('no worker is running'),
  ]);
  for (const [body, cause] of [
    [{ url: 'ftp://a.test/' }, 'http'],
    [{ url: `sitemap:${site.url()}` }, 'sitemap'],
    [{ url: site.url(), policy: { allow_private: true } }, 'allow_private'],
    [{ url: site.url(), timeout_seconds: 0 }, 'timeout_seconds'],
    [{ url: site.url(), follow: 'links' }, 'follow'],
  ])
    expect(await answerTo(body)).toEqual([400, expect.stringContaining(cause)]);

  const policy = { defaults: { extract: { title: 'h1' } } };
  const own = await Promise.all(['/a', '/b'].map((path) => client.get(site.url(path), { policy })));
  expect(own).toMatchObject([{ data: { title: '/a' } }, { data: { title: '/b' } }]);

  await client.work();
  const record = { url: site.url('/find'), method: 'POST', body: 'q=1', meta: { id: 7 } };
  expect(await json('/api/fetch', { url: record, policy })).toMatchObject({
    data: { title: '/find q=1' },
    meta: { id: 7 },
  });
  expect(await json('/api/fetch', { url: site.url('/gone') })).toMatchObject({ state: 'failed', http_status: 404 });
  expect([await client.runs(), await store.db.rows('table steadfetch.results')]).toEqual([[], []]);

  await store.db.rows("update steadfetch.runs set expires_at = expires_at - interval '1 hour'");
  const tables = ['runs', 'urls', 'lanes', 'responses', 'bodies', 'evidence'];
  const rows = () => store.db.rows(tables.map((name) => `select from steadfetch.${name}`).join(' union all '));
  await expect.poll(rows, SOON).toEqual([]);
  expect(site.hitsOf('/late')).toEqual([]);
});

test("a small run's job goes ahead of a large run's", async () => {
  const { client } = await serving();
  const [large, small] = [await startOrigin(), await startOrigin(undefined, { ip: '127.0.0.2' })];
  await client.enqueue(large.urls(100), { policy: { defaults: { max_concurrency: 32 } } });
  await client.enqueue([small.url()]);
  const [next] = await (await client.context.queues()).queue(FLEET_QUEUE).getJobs('waiting', 0, 0, true);
  expect(next.data.url).toBe(small.url());
});

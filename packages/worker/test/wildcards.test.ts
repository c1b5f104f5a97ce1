import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, eventually, latch, quick, start } from '../../sdk/test/harness.ts';
import { endings } from '../../sdk/test/outcomes.ts';

/** A proxy that answers for every name itself, so that none is looked up. */
async function web(handler, targets = {}) {
  const proxy = await startOrigin(handler);
  const routes = { web: { proxies: [proxy.url()] } };
  // An answer that a test holds back must not time out.
  const defaults = { route: 'web', robots: 'ignore', timeouts: { read_seconds: 600, total_seconds: 600 } };
  return { hits: proxy.hits, policy: quick(defaults, { routes, targets }) };
}

const pages = (host, count = 1) => Array.from({ length: count }, (_, page) => `http://${host}/${page}`);

test('*.domain covers subdomains at any depth and not the domain, and the most specific wins key by key', async () => {
  const { steadfetch } = await start();
  const { hits, policy } = await web(() => 200, {
    '*.shop.localhost': { headers: { 'x-by': 'wide', 'x-shop': 'yes' } },
    '*.eu.shop.localhost': { headers: { 'x-by': 'narrow' } },
    '*.shop.localhost:8080': { headers: { 'x-by': 'port' } },
    'fr.eu.shop.localhost': { headers: { 'x-by': 'name' } },
  });
  const expected = {
    'shop.localhost': [undefined, undefined],
    'workshop.localhost': [undefined, undefined],
    'a.shop.localhost': ['wide', 'yes'],
    'a.b.shop.localhost:81': ['wide', 'yes'],
    'a.shop.localhost:8080': ['port', 'yes'],
    'de.eu.shop.localhost': ['narrow', 'yes'],
    'fr.eu.shop.localhost': ['name', 'yes'],
    'www.fr.eu.shop.localhost': ['name', 'yes'],
  };
  await steadfetch.fetch(
    Object.keys(expected).flatMap((host) => pages(host)),
    { policy },
  );
  const seen = hits.map(({ headers }) => [headers.host, [headers['x-by'], headers['x-shop']]]);
  expect(Object.fromEntries(seen)).toEqual(expected);
});

test('subdomains count as one host with shared_limits, and each as its own without', async () => {
  const { steadfetch, another } = await start();
  const answer = latch();
  const shared = { now: 0, peak: 0 };
  const { hits, policy } = await web(
    async ({ headers }) => {
      if (!headers.host.endsWith('.one.localhost')) return answer.opened;
      shared.peak = Math.max(shared.peak, ++shared.now);
      await answer.opened;
      shared.now--;
    },
    { '*.one.localhost': { shared_limits: true, max_concurrency: 2 }, '*.each.localhost': { max_concurrency: 2 } },
  );
  const hosts = ['a.one', 'b.one', 'c.d.one', 'a.each', 'b.each', 'one'].map((name) => `${name}.localhost`);
  const run = await steadfetch.enqueue(
    hosts.flatMap((host) => pages(host, 3)),
    { policy },
  );
  await Promise.all([steadfetch.work(), (await another()).work()]);

  // Two for the three that share, two for each that does not, and all three of the domain itself.
  await eventually(() => hits).toHaveLength(9);
  const sharing = (await steadfetch.hosts()).filter(({ shared_with }) => shared_with === '*.one.localhost');
  expect(sharing.map(({ host }) => host).sort()).toEqual(hosts.slice(0, 3));
  answer.open();
  expect(await run.wait()).toMatchObject({ ok: 18 });
  expect(shared.peak).toBe(2);
});

test('pause, cancel, retry and evidence take *.domain as their host', async () => {
  const { steadfetch } = await start();
  const { hits, policy } = await web(() => 404);
  const host = '*.shop.localhost';
  const urls = ['a.shop', 'b.c.shop', 'shop'].flatMap((name) => pages(`${name}.localhost`));
  await steadfetch.pause({ host });
  await steadfetch.work();
  const run = await steadfetch.enqueue(urls, { policy });
  await eventually(() => run.status()).toMatchObject({
    failed: 1,
    waiting: [{ cause: 'paused' }, { cause: 'paused' }],
  });
  expect(hits).toMatchObject([{ path: urls[2] }]);
  await steadfetch.resume({ host });
  expect(await run.wait()).toMatchObject({ failed: 3 });
  expect((await collect(run.evidence({ host }))).map(({ url }) => url).sort()).toEqual(urls.slice(0, 2));
  expect(await run.retry({ host })).toMatchObject({ retried: 2 });

  await steadfetch.pause({ all: true });
  const later = await steadfetch.enqueue(urls, { policy });
  await later.cancel({ host });
  expect(await endings(later)).toEqual(['cancelled', 'cancelled', 'pending']);
});

test('a name and its www. share their limits, and a domain that is full holds no job and no other host', async () => {
  const { steadfetch, sql } = await start();
  const answer = latch();
  const { hits, policy } = await web(({ headers }) => (headers.host === 'free.localhost' ? 200 : answer.opened), {
    'www.shop.localhost': { max_concurrency: 2 },
    '*.blogs.localhost': { max_domain_concurrency: 5 },
  });
  const blogs = Array.from({ length: 150 }, (_, i) => pages(`user${i}.blogs.localhost`, 2));
  const shops = [pages('shop.localhost', 4), pages('www.shop.localhost', 4)];
  const run = await steadfetch.enqueue([...blogs, ...shops, pages('free.localhost', 20)].flat(), { policy });
  await steadfetch.work({ concurrency: 16 });

  await eventually(() => run.status()).toMatchObject({ ok: 20 });
  await eventually(() => hits).toHaveLength(20 + 5 + 2);
  expect(await sql('select from steadfetch.claims')).toHaveLength(5 + 2);
  expect((await run.status()).waiting).toContainEqual(
    expect.objectContaining({ cause: 'concurrency', detail: expect.stringContaining('max_domain_concurrency') }),
  );
  answer.open();
  expect(await run.wait()).toMatchObject({ ok: 328, requests: 328 });
});

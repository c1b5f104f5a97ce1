import { gzipSync } from 'node:zlib';
import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { collect, quick, start } from '../../sdk/test/harness.ts';
import { moved } from '../../sdk/test/outcomes.ts';

const list = (root, item, urls) =>
  `<${root}>${urls.map((url) => `<${item}><loc>${url}</loc></${item}>`).join('')}</${root}>`;

it("reads an index over the host's route, through faults, cycles and a missing child", async () => {
  const { steadfetch } = await start();
  const proxy = await startProxy(undefined, { ip: '127.0.0.2' });
  const site = await startOrigin(({ path, nth }) => {
    const children = ['/index', '/a.xml.gz', '/missing', '/old'].map((child) => site.url(child));
    if (path === '/index') return { body: list('sitemapindex', 'sitemap', children) };
    if (path === '/a.xml.gz') return nth === 1 ? 500 : { body: gzipSync(list('urlset', 'url', site.urls(2))) };
    if (path === '/old') return moved('/b.txt');
    if (path === '/b.txt')
      return nth === 1 ? { status: 429, headers: { 'retry-after': 1 } } : { body: site.urls(3).join('\n') };
    return path === '/missing' ? 404 : 200;
  });
  const rejections: string[] = [];
  const run = await steadfetch.fetch([`sitemap:${site.url('/index')}`], {
    policy: quick({ route: 'pool' }, { routes: { pool: { proxies: [proxy.url()] } } }),
    onRejected: ({ why }) => rejections.push(why),
  });

  expect((await collect(run.results())).map(({ url }) => url)).toEqual(site.urls(3));
  expect(run.intake).toMatchObject({ added: 3, duplicates: 2, rejected: 1 });
  expect(rejections).toEqual([expect.stringMatching(/missing.*404/)]);
  expect([site.hitsOf('/index').length, site.robotsHits.length]).toEqual([1, 1]);
  const [refused, again] = site.hitsOf('/b.txt');
  expect(again.at - refused.at).toBeGreaterThanOrEqual(1000);
  expect(new Set(site.hits.map(({ from }) => from))).toEqual(new Set([proxy.ip]));
  const { bytesIn, bytesOut } = proxy.wire();
  expect(await run.status()).toMatchObject({ ok: 3, requests: 3, bytes: bytesIn + bytesOut });
});

it('holds the sitemaps and pages that a sitemap lists to the address guard', async () => {
  const { steadfetch } = await start();
  const inner = await startOrigin(undefined, { ip: '127.0.0.2' });
  const site = await startOrigin(({ path }) => ({
    body:
      path === '/index'
        ? list('sitemapindex', 'sitemap', [inner.url('/map'), site.url('/map')])
        : list('urlset', 'url', [inner.url()]),
  }));
  const policy = quick({}, { allow_private: ['127.0.0.1/32'] });
  const run = await steadfetch.fetch([`sitemap:${site.url('/index')}`], { policy });

  expect(run.intake).toMatchObject({ added: 1, rejected: 1 });
  expect(await collect(run.results())).toMatchObject([{ reason: 'blocked_address' }]);
  expect(inner.wire().connections).toBe(0);
});

it("finds a site's sitemaps by its front page, by robots.txt or by their usual name, and filters their URLs", async () => {
  const { steadfetch } = await start();
  const serving = (at, robots = '') =>
    startOrigin(({ path }) => ({ body: path === at ? list('urlset', 'url', ['/item/1', '/blog/1']) : '<html>' }), {
      robots: () => ({ body: robots }),
    });
  const sites = await Promise.all([
    serving('/'),
    serving('/named', 'User-agent: *\r\nSITEMAP: /named # all'),
    serving('/sitemap.xml'),
  ]);
  const input = [...sites.map((site) => `sitemap:${site.url('/')}`), sites[0].url('/blog/input')];
  const run = await steadfetch.fetch(input, { policy: quick(), include: ['/item/*'] });

  const urls = (await collect(run.results())).map(({ url }) => url);
  expect(urls).toEqual([...sites.map((site) => site.url('/item/1')), sites[0].url('/blog/input')]);
  expect([(await run.status()).not_followed.pattern, await run.warnings()]).toEqual([3, []]);
  await expect(steadfetch.fetch([input[0]], { policy: quick(), exclude: ['*'] })).rejects.toThrow(
    /left out all 2 URLs/,
  );
});

it('names the cause where the only sitemap cannot be had', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(() => 500);
  const rejections: string[] = [];
  const options = { policy: quick({ max_attempts: 2 }), onRejected: ({ why }) => rejections.push(why) };

  await expect(steadfetch.fetch([`sitemap:${site.url('/map')}`], options)).rejects.toThrow(/no URL/i);
  expect(rejections).toEqual([expect.stringContaining('500')]);
  expect(site.hits).toHaveLength(2);
});

it("gives a sitemap and its pages their record's fields, and reads a relative address from where it was served", async () => {
  const { steadfetch } = await start();
  const proxy = await startProxy(undefined, { ip: '127.0.0.2' });
  const site = await startOrigin(
    ({ path }) =>
      ({
        '/old': moved(mirror.url('/map')),
        '/map': { body: list('urlset', 'url', ['/own']) },
      })[path],
  );
  const mirror = await startOrigin(({ path }) => (path === '/map' ? { body: list('urlset', 'url', ['/moved']) } : 200));
  const fields = { route: 'pool', headers: { 'x-key': 'k' }, meta: { shop: 'A' } };
  const run = await steadfetch.fetch(
    ['/map', '/old'].map((path) => ({ url: `sitemap:${site.url(path)}`, ...fields })),
    { policy: quick({}, { routes: { pool: { proxies: [proxy.url()] } } }) },
  );

  const { meta } = fields;
  expect(await collect(run.results())).toMatchObject([
    { url: site.url('/own'), meta },
    { url: mirror.url('/moved'), meta },
  ]);
  const seen = ({ hits }) => hits.map(({ from, headers }) => `${from} ${headers['x-key']}`);
  expect([seen(site), seen(mirror)]).toEqual([Array(3).fill('127.0.0.2 k'), Array(2).fill('127.0.0.2 undefined')]);
});

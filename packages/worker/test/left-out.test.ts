import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, quick, start } from '../../sdk/test/harness.ts';

const anchors = (...hrefs) => hrefs.map((href) => `<a href="${href}"></a>`).join('');

test('each link that is missing from a crawl has its reason, also after the bounds have changed', async () => {
  const { steadfetch } = await start();
  const front = `${anchors('/cart', '/')}<main>${anchors('/p/1', '/p/2', '/p/3', '/a.pdf', 'http://b.test/')}</main>`;
  const site = await startOrigin(({ path }) => ({
    body: path === '/' ? front : `<main>${anchors('/', '/deep')}</main>`,
  }));
  const policy = quick({ links: ['main a@href'], store: 'data' });
  const run = await steadfetch.fetch([site.url()], {
    policy,
    follow: 'links',
    exclude: ['*.pdf'],
    maxDepth: 1,
    maxPages: 3,
  });
  const leftOut = async () =>
    (await collect(run.links({ leftOut: true }))).map((row) =>
      Object.values(row).join(' ').replaceAll(site.url(), '/'),
    );

  const always = ['/ /a.pdf pattern', '/ /cart links_rule', '/ http://b.test/ scope'];
  const capped = ['/ /p/3 max_pages', '/p/1 /deep max_depth', '/p/2 /deep max_depth'];
  expect((await leftOut()).sort()).toEqual([...always, ...capped].sort());
  expect((await run.report()).url_patterns[0]).toEqual({ pattern: '/p/*', urls: 2 });
  expect((await run.warnings()).join()).toContain("'/p/*' (2 URLs)");

  await steadfetch.fetch(null, { run: run.id, maxDepth: 2, maxPages: 9 });
  expect((await leftOut()).sort()).toEqual(always);
});

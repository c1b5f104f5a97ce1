// Crawls a shop, and reads each price with a function of its own.
import { connect, type Page } from 'steadfetch';

const site = process.argv[2];
if (!site) throw new Error('usage: crawl.ts SITE_URL');

/** What it returns is stored as the page's `data`. If it throws, the page fails with `invalid_content`. */
function parse(page: Page): { cents: number } | null {
  if (!page.url.includes('/products/')) return null;
  const price = /(\d+)\.(\d\d)/.exec(page.select('.price') ?? '');
  if (!price) throw new Error('no price on the page');
  return { cents: Number(price[1]) * 100 + Number(price[2]) };
}

const steadfetch = await connect();
try {
  const policy = { defaults: { parser: 'parse' } };
  const run = await steadfetch.fetch([site], { follow: 'links', maxPages: 100, policy, hooks: { parse } });
  for await (const { url, data, reason } of run.results()) console.log(JSON.stringify({ url, data, reason }));
} finally {
  await steadfetch.close();
}

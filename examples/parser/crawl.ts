// Crawls a shop, and reads each price with a function of its own.
import { connect, type Result } from 'steadfetch';

const site = process.argv[2];
if (!site) throw new Error('usage: crawl.ts SITE_URL');

/** What it returns is stored as the page's `data`. If it throws, the page fails with `invalid_content`. */
function parse({ url, body }: Result): { cents: number } | null {
  if (!url.includes('/products/')) return null;
  const price = /class="price">\D*(\d+)\.(\d\d)/.exec(body ?? '');
  if (!price) throw new Error('no price on the page');
  return { cents: Number(price[1]) * 100 + Number(price[2]) };
}

const steadfetch = await connect();
try {
  const run = await steadfetch.fetch([site], { follow: 'links', maxPages: 100, extract: parse });
  for await (const { url, data, reason } of run.results()) console.log(JSON.stringify({ url, data, reason }));
} finally {
  await steadfetch.close();
}

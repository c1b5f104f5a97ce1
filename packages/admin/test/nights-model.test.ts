// A user applies each night's changes to a table. Whatever happened on the way, that table must be the site.
import fs from 'node:fs';
import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { folder, latch, quick, start } from '../../sdk/test/harness.ts';

/** More are run with, for example, `NIGHT_SEEDS=30 NIGHTS=25`. */
const SEEDS = Number(process.env.NIGHT_SEEDS ?? 3);
const NIGHTS = Number(process.env.NIGHTS ?? 8);
const INPUTS = ['crawl', 'sitemap', 'list'] as const;
const EVENTS = ['refusal', 'layout', 'kill', 'retry', 'extract', 'prune', 'none', 'none'] as const;

interface Product {
  price: number;
  status: 'live' | 'gone' | 'redirects';
  listed: boolean;
  failing: boolean;
  version: number;
}

function dice(seed: number): (sides: number) => number {
  let state = seed * 7919 + 1;
  return (sides) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % sides;
  };
}

/** The first twelve products never leave, so that only a bad night falls short of `max_drop`. */
function change(products: Map<string, Product>, roll: (sides: number) => number): void {
  for (const [index, product] of [...products.values()].entries()) {
    const [move, mayLeave] = [roll(10), index >= 12];
    if (move === 0) product.price++;
    if (move === 1 && mayLeave) product.listed = !product.listed;
    if (move === 2 && mayLeave) product.status = product.status === 'live' ? 'gone' : 'live';
    if (move === 3 && mayLeave) product.status = product.status === 'live' ? 'redirects' : 'live';
    if (move === 4 && mayLeave) Object.assign(product, { status: 'gone', listed: false });
    if (move <= 4) product.version++;
    product.failing = mayLeave && roll(product.failing ? 2 : 5) === 0;
  }
  do products.set(`/p${products.size}`, { price: 1, status: 'live', listed: true, failing: false, version: 0 });
  while (products.size < 22);
}

async function shop() {
  const products = new Map<string, Product>();
  const tonight: { event?: (typeof EVENTS)[number]; onProduct?: () => Promise<unknown> } = {};
  const listed = () => [...products].filter(([, product]) => product.listed);
  const site = await startOrigin(async ({ path, headers }) => {
    if (path === '/sitemap.xml') {
      const urls = listed().map(
        ([at, { version }]) => `<url><loc>${site.url(at)}</loc><lastmod>${version}</lastmod></url>`,
      );
      return { headers: { 'content-type': 'application/xml' }, body: `<urlset>${urls.join('')}</urlset>` };
    }
    if (tonight.event === 'refusal') return 404;
    if (path === '/')
      return {
        body: listed()
          .map(([at]) => `<a href=${at}></a>`)
          .join(''),
      };
    const product = products.get(path);
    await tonight.onProduct?.();
    if (!product || product.failing) return product ? 500 : 404;
    if (product.status !== 'live') return product.status === 'gone' ? 410 : { status: 302, headers: { location: '/' } };
    const [tag, etag] = tonight.event === 'layout' ? ['em', '"layout"'] : ['b', `"${product.price}"`];
    if (headers['if-none-match'] === etag) return { status: 304, body: '' };
    return { headers: { etag }, body: `<${tag}>${product.price}</${tag}>${path}` };
  });
  return { site, products, tonight, listed };
}

/** A row that the table does not need has been told twice, and one whose `was` is not the table's follows a lost change. */
function apply(table: Map<string, string | null>, { url, change, state, data, was }, place: string): void {
  const path = new URL(url).pathname;
  const told = `${place}: ${path} ${change}`;
  expect(was?.price, told).toBe(table.get(path));
  expect(table.has(path), told).toBe(change !== 'new');
  if (change === 'changed') expect(data.price, told).not.toBe(table.get(path));
  if (state === 'ok') table.set(path, data.price);
  else table.delete(path);
}

test.for(Array.from({ length: SEEDS }, (_, seed) => seed))(
  "a table that takes each night's changes is the site, with seed %i",
  { timeout: NIGHTS * 30_000 },
  async (seed) => {
    const [{ steadfetch, another, sql }, { site, products, tonight, listed }] = [await start(), await shop()];
    const [roll, input, file] = [dice(seed), INPUTS[seed % 3], folder()];
    const policyOf = (price: string, max_age_seconds = 0) =>
      quick({ extract: { price }, max_attempts: 1, breaker: { failures: 1000 }, max_age_seconds });
    const table = new Map<string, string | null>();

    for (let night = 0; night < NIGHTS; night++) {
      change(products, roll);
      const event = night === 0 ? 'none' : EVENTS[(night + seed + (night > 8 ? roll(8) : 0)) % EVENTS.length];
      const isBad = event === 'refusal' || event === 'layout';
      const place = `night ${night} of a ${input} (${event})`;
      tonight.event = event;
      const urls = {
        crawl: [site.url('/')],
        sitemap: [`sitemap:${site.url('/sitemap.xml')}`],
        list: listed().map(([path]) => site.url(path)),
      }[input];
      const maxAge = input === 'sitemap' && !isBad ? 3600 : 0;
      const options = {
        run: `shop-${night}`,
        since: 'shop-*',
        follow: input === 'crawl' ? 'links' : undefined,
        policy: policyOf(event === 'extract' ? 'u' : 'b', maxAge),
      };

      if (event === 'kill') {
        const [doomed, asked, closed] = [await another(), latch(), latch()];
        tonight.onProduct = () => Promise.resolve(asked.open()).then(() => closed.opened);
        const fetching = doomed.fetch(urls, options).catch(() => {});
        await asked.opened;
        await doomed.close(0);
        closed.open();
        await fetching;
        tonight.onProduct = undefined;
      }
      const run = await steadfetch.fetch(urls, options);
      if (event === 'extract') await run.extract({ policy: policyOf('b', maxAge) });
      if (event === 'retry') {
        // A URL that is not listed is asked for only once a night.
        for (const [, product] of listed()) product.failing = false;
        await run.retry();
        await steadfetch.fetch(null, { run: options.run });
      }
      if (event === 'prune') {
        await sql(
          `update steadfetch.runs set closed_at = closed_at - interval '2 days' where name <> '${options.run}'`,
        );
        expect((await steadfetch.prune({ olderThanSeconds: 86_400 })).runs).not.toEqual([]);
      }
      expect((await run.status()).problems.length > 0, place).toBe(isBad);
      if (isBad) continue;

      await run.export({ out: file('changes.jsonl'), changed: true, onWarning() {} });
      const lines = fs.readFileSync(file('changes.jsonl'), 'utf8').split('\n').filter(Boolean);
      for (const line of lines) apply(table, JSON.parse(line), place);
      for (const [path, { listed: isListed, status, price, failing }] of products) {
        // In a crawl, a page that redirects to the front page is a duplicate of it.
        const shown = { live: String(price), gone: undefined, redirects: input === 'crawl' ? undefined : null }[status];
        if (!failing) expect(table.get(path), `${place}: ${path}`).toBe(isListed ? shown : undefined);
      }
    }

    await steadfetch.prune({ olderThanSeconds: 0 });
    for (const name of ['copies', 'urls', 'responses', 'bodies', 'page_links'])
      expect(await sql(`select from steadfetch.${name}`), name).toEqual([]);
  },
);

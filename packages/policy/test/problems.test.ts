import { expect, test } from 'vitest';
import { judgeRun, type RunFacts } from '../src/problems.ts';

const WHOLE: RunFacts = {
  name: 'r',
  options: { follow: 'links' },
  state: 'done',
  policy: { defaults: { extract: { price: 'b' } } },
  fields: {},
  item_counts: {},
  skipped_duplicates: 0,
  rejected_rows: 0,
  require: null,
  total: 2,
  ok: 2,
  failed: 0,
  skipped: 0,
  not_followed: {},
  broken_chains: 0,
  unread_sitemaps: 0,
};

test.each<[Partial<RunFacts>, string[]]>([
  [{}, []],
  [{ not_followed: { max_depth: 1 } }, ['max_depth']],
  [{ not_followed: { max_depth: 1 }, total: 3 }, []],
  [{ not_followed: { max_depth: 1, max_pages: 1 }, options: { maxDepth: 5, maxPages: 2 } }, []],
  [{ not_followed: { max_depth: 1, long_chain: 1 }, options: { maxDepth: 5 } }, ['max_depth']],
  [{ broken_chains: 1, unread_sitemaps: 1 }, ['broken_chain', 'sitemap']],
  [{ broken_chains: 1, unread_sitemaps: 1, require: { accept: ['sitemap'] } }, ['broken_chain']],
  [{ ok: 0, skipped: 2 }, ['nothing_fetched']],
  [{ ok: 0, failed: 1 }, []],
  [{ ok: 0, total: 0 }, []],
])('a run with %j has the problems %j', (facts, codes) => {
  expect(judgeRun({ ...WHOLE, ...facts }).problems.map(({ code }) => code)).toEqual(codes);
});

const price = (filled: number, pages = 20) => ({ fields: { price: { pages, filled } } });
const after = (ok: number, values = {}) => ({ options: { baseline: { run: 'q', ok, values } } });
const ITEMS = {
  fields: { items: { pages: 1, filled: 1 }, 'items.price': { pages: 1, filled: 1 } },
  item_counts: { 'items[]': 40, 'items[].price': 4 },
};

test.each<[Partial<RunFacts>, RegExp | null]>([
  [{ total: 250, ok: 161, require: { ok: 64.4 } }, null],
  [{ total: 3, require: { ok: '67%' } }, /2 of 3 URLs are ok \(66.6%\), and require.ok asks for 67%/],
  [{ total: 3, require: { ok: 67 }, state: 'running' }, null],
  [{ total: 3, require: { ok: 67 }, options: { failUnder: 50 } }, null],
  [{ total: 3, skipped_duplicates: 1, require: { ok: 100 } }, null],
  [{ rejected_rows: 1, options: { failUnder: 70 } }, /2 of 3 URLs and rejected rows .*--fail-under/],
  [{ ...price(19), require: { filled: { price: 95 } } }, null],
  [{ ...price(18), require: { filled: { price: '95%' } } }, /price has a value in 18 of 20 pages \(90%\)/],
  [{ require: { filled: { price: 1 } } }, /no page has the field price/],
  [{ ...ITEMS, require: { filled: { 'items.price': 50, items: 100 } } }, /^items.price has a value in 4 of 40 items/],
  [{ ...after(9) }, null],
  [{ ...after(10), ok: 5 }, null],
  [{ ...after(10), ok: 4 }, /since q, the ok pages fell from 10 to 4.*max_drop: 60 /],
  [{ ...after(10), ok: 4, require: { max_drop: '60%' } }, null],
  [{ ...after(2, { price: 20 }), ...price(9) }, /the values of price fell from 20 to 9/],
  [{ ...after(2, { price: 20 }) }, /price fell from 20 to 0/],
  [{ ...after(2, { removed: 20 }) }, null],
  [{ ...after(2, { items: 40, 'items.price': 40 }), ...ITEMS }, /q, the values of items.price fell from 40 to 4,/],
])('require on a run with %j says %s', (facts, message) => {
  const { problems } = judgeRun({ ...WHOLE, ...facts });
  expect(problems).toEqual(message ? [{ code: 'require', message: expect.stringMatching(message) }] : []);
});

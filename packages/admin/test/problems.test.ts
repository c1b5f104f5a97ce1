import { expect, test } from 'vitest';
import { judgeRun, type RunFacts } from '../src/problems.ts';

const WHOLE: RunFacts = {
  name: 'r',
  options: { follow: 'links' },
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

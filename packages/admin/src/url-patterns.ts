import type { UrlPattern } from '@steadfetch/core';
import type { RunRow, Store } from '@steadfetch/store';
import { commonPatterns } from './url-shapes.ts';

const PATTERNS = 10;
/** A larger run's counts are estimated from this many URLs, to within about one percent of its total. */
const SAMPLE_URLS = 10_000;

/** The commonest shapes of a run's URLs, the commonest first. */
export async function urlPatternsOf(store: Store, run: RunRow): Promise<UrlPattern[]> {
  const sample = await store.crawls.sampleUrls(run, SAMPLE_URLS);
  return commonPatterns(sample, PATTERNS).map(({ pattern, urls }) => ({
    pattern,
    urls: Math.round((urls * run.total) / sample.length),
  }));
}

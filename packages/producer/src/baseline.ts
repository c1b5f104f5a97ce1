import type { RunOptions } from '@steadfetch/core';
import { baselineAfter, type Store } from '@steadfetch/store';

/**
 * The baseline of a run whose `--since` has just been resolved. Where every sound run of a pattern has been pruned, the
 * newest run still has the last one's counts.
 */
export async function resolveBaseline(
  store: Store,
  { since, sincePattern }: Pick<RunOptions, 'since' | 'sincePattern'>,
  before: number | undefined,
): Promise<RunOptions['baseline']> {
  if (since) return baselineAfter(await store.progress.run(since));
  if (!sincePattern) return undefined;
  const newest = await store.series.all(sincePattern, { first: 'newest', before }).next();
  return baselineAfter(newest.done ? null : newest.value);
}

import type { Baseline } from '@steadfetch/core';
import { countsOf, isSound, shortCountsOf } from '@steadfetch/policy';
import type { RunRow, Store } from '@steadfetch/store';

/** One run of a series, with the counts that `require.max_drop` compares. */
export type Night = Baseline & { sound: boolean; short: ReturnType<typeof shortCountsOf> };

/** The runs before this one, the newest first: those that its pattern matches, or else each one's `--since` in turn. */
async function* earlierRuns(store: Store, run: RunRow): AsyncGenerator<RunRow> {
  const { since, sincePattern } = run.options;
  if (sincePattern) return yield* store.series.all(sincePattern, { first: 'newest', before: run.id });
  const earlier = since && (await store.progress.run(since));
  // A later run may have taken the name of one that was pruned.
  if (!earlier || earlier.id >= run.id) return;
  yield earlier;
  yield* earlierRuns(store, earlier);
}

/** The last `most` runs of a series up to this one, the oldest first. */
export async function nightsUpTo(store: Store, run: RunRow, most: number): Promise<Night[]> {
  const runs = [run];
  for await (const earlier of earlierRuns(store, run)) if (runs.unshift(earlier) >= most) break;
  return runs.map((one) => ({ ...countsOf(one), sound: isSound(one), short: shortCountsOf(one) }));
}

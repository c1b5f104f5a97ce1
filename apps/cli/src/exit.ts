import type { Status } from '@steadfetch/core';

export const EXIT = { finished: 0, failed: 1, usage: 2, stuck: 3, interrupted: 130 } as const;

/** The exit code of `fetch` and `--wait`. */
export function exitCodeFor(status: Status, failUnder?: number): number {
  const { state, ok, total, skipped_duplicates, rejected_rows, problems } = status;
  if (state !== 'done') return EXIT.stuck;
  const tooFew = failUnder !== undefined && ok * 100 < failUnder * (total - skipped_duplicates + rejected_rows);
  return problems.length > 0 || tooFew ? EXIT.failed : EXIT.finished;
}

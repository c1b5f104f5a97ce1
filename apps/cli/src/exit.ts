import type { Status } from '@steadfetch/core';

export const EXIT = { finished: 0, failed: 1, usage: 2, stuck: 3, interrupted: 130 } as const;

/** The exit code of `fetch` and `--wait`. */
export function exitCodeFor(status: Status, failUnder?: number): number {
  const { state, ok, failed, total, skipped_duplicates, broken_chains } = status;
  if (state !== 'done') return EXIT.stuck;
  // Nobody knows how many pages lay behind a broken chain, so no share can be promised.
  const tooFew = failUnder !== undefined && (broken_chains > 0 || ok * 100 < failUnder * (total - skipped_duplicates));
  return (ok === 0 && failed > 0) || tooFew ? EXIT.failed : EXIT.finished;
}

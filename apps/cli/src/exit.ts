import type { Status } from '@steadfetch/core';

export const EXIT = { finished: 0, failed: 1, usage: 2, stuck: 3, interrupted: 130 } as const;

/** The exit code of `fetch` and `--wait`. */
export function exitCodeFor({ state, ok, failed, total }: Status, failUnder = 0): number {
  if (state !== 'done') return EXIT.stuck;
  return (ok === 0 && failed > 0) || ok * 100 < failUnder * total ? EXIT.failed : EXIT.finished;
}

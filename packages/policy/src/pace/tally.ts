import { LONGEST_WINDOW_SECONDS } from './setback.ts';
import type { Belief, Sample } from './types.ts';

/** Two windows, so that the mean is not that of one window's opening burst. */
const MEMORY_SECONDS = 2 * LONGEST_WINDOW_SECONDS;

/** The belief's tally with `sample` added. Of the idleness before it, only the wait for a permit counts. */
export function tallied({ tally, limit }: Belief, sample: Sample): Belief['tally'] {
  const seconds = sample.seconds + Math.min(sample.idleSeconds, 1 / limit);
  const weight = Math.exp(-seconds / MEMORY_SECONDS);
  return { accepted: tally.accepted * weight + sample.accepted, seconds: tally.seconds * weight + seconds };
}

import { LONGEST_WINDOW_SECONDS } from './streak.ts';
import type { Estimate, Sample } from './types.ts';

/** The tally spans two windows, so that its mean is not that of one window's opening burst. */
const DECAY_SECONDS = 2 * LONGEST_WINDOW_SECONDS;

/** Of the idle time before `sample`, only what the rate itself imposed is counted. */
export function addToTally({ tally, limit }: Estimate, sample: Sample): Estimate['tally'] {
  const seconds = sample.seconds + Math.min(sample.idleSeconds, 1 / limit);
  const weight = Math.exp(-seconds / DECAY_SECONDS);
  return { accepted: tally.accepted * weight + sample.accepted, seconds: tally.seconds * weight + seconds };
}

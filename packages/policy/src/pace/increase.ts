import { LONGEST_WINDOW_SECONDS } from './streak.ts';
import { addToTally } from './tally.ts';
import type { Estimate, Sample } from './types.ts';

/** This is about ten typical pauses, so the search loses a tenth of its time to pauses if the limit is real. */
export const FIRST_DOUBLING_SECONDS = 20;

/** After an hour's rest the limit may well have changed, so the search is fast again. */
const STALE_SECONDS = 3600;

/** Uneven latency leaves gaps in any schedule, so a rate counts as in use from half of it. */
const IN_USE = 0.5;

/** At very low rates one sample spans more than `doublingSeconds`, so the progress from one sample is capped. */
const LONGEST_STEP = 0.25;

/** How long a limit on concurrency is held. The search then goes on by rate, which can add a fraction of a request. */
const SLOTS_PROGRESS = 0.5;

/** The rate starts 3% under the limit, doubles at a progress of 1 and then rises steeply, so a lifted limit is soon left behind. */
function gain(progress: number): number {
  return 0.97 * 2 ** (0.25 * progress + 0.75 * progress ** 3);
}

export function rateOf(estimate: Estimate): number {
  return estimate.limit * gain(estimate.progress);
}

/** Returns the estimate after a sample with no incident, or null once the limit has lifted. */
export function increase(estimate: Estimate, sample: Sample): Estimate | null {
  const used = usedSeconds(estimate, sample);
  if (used === 0 && hasLifted(estimate, sample)) return null;

  const doublingSeconds = sample.idleSeconds > STALE_SECONDS ? FIRST_DOUBLING_SECONDS : estimate.doublingSeconds;
  const next: Estimate = {
    ...estimate,
    doublingSeconds,
    progress: estimate.progress + Math.min(used / doublingSeconds, LONGEST_STEP),
    calmSeconds: estimate.calmSeconds + sample.seconds,
    tally: addToTally(estimate, sample),
    safePeak: Math.max(estimate.safePeak, estimate.lastPeak),
    // A peak above `slots` is left over from before the incident.
    lastPeak: Math.min(sample.peak, estimate.slots ?? sample.peak),
  };
  if (next.slots === null || next.progress < SLOTS_PROGRESS || sample.latencySeconds === 0) return next;
  return { ...next, slots: null, limit: next.slots / sample.latencySeconds };
}

/** Returns for how long the host got about all that the pace allows. Only such time is evidence that it could take more. */
function usedSeconds(estimate: Estimate, { sent, seconds, idleSeconds, peak }: Sample): number {
  if (estimate.slots !== null) return peak >= estimate.slots ? seconds : 0;
  const worth = sent / rateOf(estimate);
  return worth >= IN_USE * seconds ? Math.min(worth, seconds + idleSeconds) : 0;
}

/** A limit has lifted when the host has run at its configured limits, above the estimate, for longer than any window. */
function hasLifted(estimate: Estimate, { sent, seconds, peak, ceiling }: Sample): boolean {
  const atCeiling = peak >= ceiling.concurrency || (ceiling.rate !== null && sent >= IN_USE * ceiling.rate * seconds);
  const pastLimit = estimate.guessed || gain(estimate.progress) >= 1 / IN_USE;
  return atCeiling && pastLimit && estimate.calmSeconds >= 2 * LONGEST_WINDOW_SECONDS;
}

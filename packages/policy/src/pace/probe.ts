import { LONGEST_WINDOW_SECONDS } from './setback.ts';
import { tallied } from './tally.ts';
import type { Belief, Sample } from './types.ts';

/** About ten typical pauses: a search this fast loses a tenth of its time if the limit is real. */
export const FIRST_PATIENCE_SECONDS = 20;

/** After an hour's rest the limit may well have changed, so the search is fast again. */
const STALE_SECONDS = 3600;

/** Uneven latency leaves gaps in any schedule, so a rate counts as in use from half of it. */
const IN_USE = 0.5;

/** At very low rates one sample spans more than `patience`; this keeps the search from leaping. */
const LONGEST_STEP = 0.25;

/** How long a limit on concurrency is held. The search then goes on by rate, which can add a fraction of a request. */
const SLOTS_PROGRESS = 0.5;

/** Starts 3% under the limit, creeps past it, doubles at 1 and then soars, so that a lifted limit is soon left behind. */
function gain(progress: number): number {
  return 0.97 * 2 ** (0.25 * progress + 0.75 * progress ** 3);
}

export function rateOf(belief: Belief): number {
  return belief.limit * gain(belief.progress);
}

/** The belief after a sample with no incident; null once the limit has lifted. */
export function probe(belief: Belief, sample: Sample): Belief | null {
  const used = usedSeconds(belief, sample);
  if (used === 0 && outgrown(belief, sample)) return null;

  const patience = sample.idleSeconds > STALE_SECONDS ? FIRST_PATIENCE_SECONDS : belief.patience;
  const next: Belief = {
    ...belief,
    patience,
    progress: belief.progress + Math.min(used / patience, LONGEST_STEP),
    calmSeconds: belief.calmSeconds + sample.seconds,
    tally: tallied(belief, sample),
    safePeak: Math.max(belief.safePeak, belief.lastPeak),
    // A peak above `slots` is left over from before the incident.
    lastPeak: Math.min(sample.peak, belief.slots ?? sample.peak),
  };
  if (next.slots === null || next.progress < SLOTS_PROGRESS || sample.latencySeconds === 0) return next;
  return { ...next, slots: null, limit: next.slots / sample.latencySeconds };
}

/** For how long the sample put the allowance to the test. An allowance that nobody uses proves nothing. */
function usedSeconds(belief: Belief, { sent, seconds, idleSeconds, peak }: Sample): number {
  if (belief.slots !== null) return peak >= belief.slots ? seconds : 0;
  const worth = sent / rateOf(belief);
  return worth >= IN_USE * seconds ? Math.min(worth, seconds + idleSeconds) : 0;
}

/** Only the configured limits hold the host back, above its old limit, and no window can still be filling. */
function outgrown(belief: Belief, { sent, seconds, peak, ceiling }: Sample): boolean {
  const atCeiling = peak >= ceiling.concurrency || (ceiling.rate !== null && sent >= IN_USE * ceiling.rate * seconds);
  const pastLimit = belief.guessed || gain(belief.progress) >= 1 / IN_USE;
  return atCeiling && pastLimit && belief.calmSeconds >= 2 * LONGEST_WINDOW_SECONDS;
}

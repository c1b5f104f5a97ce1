import type { Estimate, Incident, Pace, Sample, Streak } from './types.ts';

/** The longest window in common use. More idleness than this is put down to a lack of work, not to the host. */
export const LONGEST_WINDOW_SECONDS = 60;

/** Pauses of 4, 16 and 60 s get past that window within a URL's default six attempts and 120 s. */
const PAUSE_GROWTH = 4;

/** A URL refused this often before has sat out all those pauses, so no window explains it. */
const PAGE_FAULT_REFUSALS = 5;

export function beginStreak(before: Estimate | null, incident: Incident): Streak {
  return { ...latest(incident), incidents: 1, seconds: 0, fault: 'unknown', before };
}

/** Returns the streak with one more incident, or null if the host has accepted requests in between, which ends the streak. */
export function extendStreak(streak: Streak, sample: Sample, incident: Incident): Streak | null {
  const fault = faultOf(streak, sample, incident);
  if (!fault) return null;
  const seconds = streak.seconds + pausedSeconds(sample) + sample.seconds;
  return { ...streak, ...latest(incident), incidents: streak.incidents + 1, seconds, fault };
}

export function pausedSeconds(sample: Sample): number {
  return Math.min(sample.idleSeconds, LONGEST_WINDOW_SECONDS);
}

/**
 * Returns the least that the host's pause should last. It is 0 unless the host has gone on refusing several URLs after
 * a pause, which shows that its hint or the backoff is too short.
 */
export function pauseFloorSeconds(pace: Pace | null, backoff: { baseSeconds: number; maxSeconds: number }): number {
  if (pace?.streak?.fault !== 'host') return 0;
  const { incidents, refusals } = pace.streak;
  const step = Math.max(incidents - 2, refusals - 1);
  return Math.min(backoff.maxSeconds, backoff.baseSeconds * PAUSE_GROWTH ** step);
}

function latest({ refusals, inFlight }: Incident): Pick<Streak, 'refusals' | 'retriedAlone'> {
  return { refusals, retriedAlone: refusals > 0 && inFlight === 1 };
}

function faultOf(streak: Streak, sample: Sample, { refusals }: Incident): Streak['fault'] | null {
  if (streak.fault === 'page') return refusals > 0 ? 'page' : null;
  const sameUrl = refusals > streak.refusals;
  if (sameUrl && streak.retriedAlone && sample.accepted > 0) return 'page';
  if (refusals >= PAGE_FAULT_REFUSALS) return 'page';

  // What is answered just after the first incident was sent before it, and says nothing of the host since the pause.
  const lateAnswers = streak.incidents === 1;
  if (sample.accepted > 0 && !(lateAnswers && sample.sent <= sample.peak)) return null;
  return !sameUrl || (sample.refused > 0 && !lateAnswers) ? 'host' : streak.fault;
}

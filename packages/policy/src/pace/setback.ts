import type { Belief, Incident, Pace, Sample, Setback } from './types.ts';

/** The longest window in common use. More idleness than this is put down to a lack of work, not to the host. */
export const LONGEST_WINDOW_SECONDS = 60;

/** Pauses of 4, 16 and 60 s outlast that window within a URL's default six attempts and 120 s. */
const PAUSE_GROWTH = 4;

/** A URL refused this often before has sat out all those pauses, so no window explains it. */
const HOPELESS_REFUSALS = 5;

export function beginSetback(before: Belief | null, incident: Incident): Setback {
  return { ...latest(incident), incidents: 1, seconds: 0, fault: 'unknown', before };
}

/** The setback with one more incident; null if the host has worked in between, which makes the incident a new one. */
export function extendSetback(setback: Setback, sample: Sample, incident: Incident): Setback | null {
  const fault = faultOf(setback, sample, incident);
  if (!fault) return null;
  const seconds = setback.seconds + pausedSeconds(sample) + sample.seconds;
  return { ...setback, ...latest(incident), incidents: setback.incidents + 1, seconds, fault };
}

export function pausedSeconds(sample: Sample): number {
  return Math.min(sample.idleSeconds, LONGEST_WINDOW_SECONDS);
}

/**
 * The least that the host's pause should last, given the pace returned for the incident. It is 0 unless a host that
 * was accepting requests has gone on refusing several URLs after a pause, so that its hint or the backoff is too short.
 */
export function pauseFloorSeconds(pace: Pace | null, backoff: { baseSeconds: number; maxSeconds: number }): number {
  if (pace?.setback?.fault !== 'host') return 0;
  const { incidents, refusals } = pace.setback;
  const step = Math.max(incidents - 2, refusals - 1);
  return Math.min(backoff.maxSeconds, backoff.baseSeconds * PAUSE_GROWTH ** step);
}

function latest({ refusals, inFlight }: Incident): Pick<Setback, 'refusals' | 'led'> {
  return { refusals, led: refusals > 0 && inFlight === 1 };
}

function faultOf(setback: Setback, sample: Sample, { refusals }: Incident): Setback['fault'] | null {
  if (setback.fault === 'page') return refusals > 0 ? 'page' : null;
  const sameUrl = refusals > setback.refusals;
  if (sameUrl && setback.led && sample.accepted > 0) return 'page';
  if (refusals >= HOPELESS_REFUSALS) return 'page';

  // What is answered just after the first incident was sent before it, and says nothing of the host since the pause.
  const lateAnswers = setback.incidents === 1;
  if (sample.accepted > 0 && !(lateAnswers && sample.sent <= sample.peak)) return null;
  return !sameUrl || (sample.refused > 0 && !lateAnswers) ? 'host' : setback.fault;
}

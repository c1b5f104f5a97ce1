import { FIRST_PATIENCE_SECONDS } from './probe.ts';
import { LONGEST_WINDOW_SECONDS, pausedSeconds } from './setback.ts';
import { tallied } from './tally.ts';
import type { Belief, Incident, Sample, Setback } from './types.ts';

/** A few answers between two close incidents are a noisy measure, so one incident cuts the limit to a third at most. */
const DEEPEST_CUT = 3;

/** Two estimates within this factor of each other are the same limit, found twice. */
const SAME_LIMIT = 1.5;

/** The share of the tally that outlives an incident: it steadies the next estimate, yet a new limit soon prevails. */
const CARRIED = 0.25;

/**
 * Patience stops growing once it covers all three. The limit is met after about a third of it, so an incident then
 * costs under a tenth of the time and about 1% of the requests.
 */
const AMPLE = { seconds: 3 * LONGEST_WINDOW_SECONDS, requests: 400, pauses: 40 };

/** A host that stays shut has a long window. This many times the outage keeps the overshoot in one to a few percent. */
const PATIENCE_PER_OUTAGE = 5;

/** Timers are no finer than this; it keeps every rate finite. */
const SHORTEST_SECONDS = 0.001;

/** Any slower and a recovery would take hours to notice; a host that wants less still gets its pauses. */
const LOWEST_LIMIT = 1 / LONGEST_WINDOW_SECONDS;

const NEW_SEARCH = { progress: 0, calmSeconds: 0, safePeak: 0, lastPeak: 0 };

/** What was accepted is taken as the allowance until the hint ends. Null if the host has shown no allowance at all. */
export function firstGuess(sample: Sample, { inFlight, hintSeconds, unavailable }: Incident): Belief | null {
  // A limit on concurrency shows in the first round of requests; the second is on its way by the time that is answered.
  const slots = inFlight > 1 && sample.sent <= 2 * sample.peak ? inFlight - 1 : null;
  const accepted = Math.max(sample.accepted, slots ?? 0);
  if (accepted === 0) return null;
  // Hints are rounded up to whole seconds, and the commonest window is one second.
  const wait = unavailable ? 1 : Math.max(1, (hintSeconds ?? 0) - 0.5);
  const limit = Math.max(accepted / (sample.seconds + wait), LOWEST_LIMIT);
  const tally = { accepted: sample.accepted, seconds: sample.seconds };
  return { ...NEW_SEARCH, limit, slots, guessed: true, patience: FIRST_PATIENCE_SECONDS, tally };
}

/**
 * The host's allowance was spent at the last incident and is spent again, so the mean rate in between is one that it
 * can keep up, whether it counts by bucket or by window.
 */
export function retreat(belief: Belief, sample: Sample, { inFlight, pauseSeconds }: Incident): Belief {
  const { accepted, seconds } = tallied(belief, sample);
  const limit = Math.max(accepted / Math.max(seconds, SHORTEST_SECONDS), belief.limit / DEEPEST_CUT, LOWEST_LIMIT);
  const crowded = belief.slots === null && belief.safePeak > 0 && inFlight > belief.safePeak;
  const ample = Math.max(AMPLE.seconds, AMPLE.requests / limit, AMPLE.pauses * pauseSeconds);

  let { patience } = belief;
  if (limit > belief.limit * SAME_LIMIT && !crowded) patience = Math.max(FIRST_PATIENCE_SECONDS, patience / 2);
  else if (limit > belief.limit / SAME_LIMIT && belief.progress > 0) patience = Math.min(ample, patience * 2);

  const tally = { accepted: limit * seconds, seconds };
  return { ...NEW_SEARCH, limit, slots: crowded ? inFlight - 1 : null, guessed: false, patience, tally };
}

/** The host is still shut after `seconds`: what it accepted had to last that much longer, and crowding is not the cause. */
export function waited(belief: Belief, lateAnswers: number, seconds: number): Belief {
  const tally = { ...belief.tally, accepted: belief.tally.accepted + lateAnswers };
  const mean = Math.max(tally.accepted, 1) / (tally.seconds + Math.min(seconds, LONGEST_WINDOW_SECONDS));
  const limit = Math.min(belief.limit, Math.max(mean, LOWEST_LIMIT));
  return { ...belief, limit, slots: null, tally };
}

/** The host works again. The outage opens the next tally, as the allowance that built up in it is spent next. */
export function resumed(belief: Belief, setback: Setback, sample: Sample): Belief {
  const outage = setback.seconds + pausedSeconds(sample);
  // A guess's tally holds a burst that the host had saved up, and will not grant again.
  const carried = belief.guessed ? 0 : CARRIED;
  const tally = { accepted: belief.tally.accepted * carried, seconds: belief.tally.seconds * carried + outage };
  if (setback.fault !== 'host') return { ...belief, tally };
  if (belief.guessed) return { ...waited(belief, 0, outage), tally };
  const patience = Math.max(belief.patience, PATIENCE_PER_OUTAGE * Math.min(outage, LONGEST_WINDOW_SECONDS));
  return { ...belief, patience, tally };
}

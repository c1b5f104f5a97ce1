import { FIRST_DOUBLING_SECONDS } from './increase.ts';
import { LONGEST_WINDOW_SECONDS, pausedSeconds } from './streak.ts';
import { addToTally } from './tally.ts';
import type { Estimate, Incident, Sample, Streak } from './types.ts';

/** A few answers between two close incidents are a noisy measure, so one incident cuts the limit to a third at most. */
const DEEPEST_CUT = 3;

/** Two estimates within this factor of each other are the same limit, found twice. */
const SAME_LIMIT = 1.5;

/** This share of the tally is kept after an incident. It steadies the next estimate, yet lets a new limit soon prevail. */
const CARRIED = 0.25;

/**
 * The doubling time stops growing once it covers all three. The limit is met after about a third of it, so an incident then
 * costs under a tenth of the time and about 1% of the requests.
 */
const LONGEST_DOUBLING = { seconds: 3 * LONGEST_WINDOW_SECONDS, requests: 400, pauses: 40 };

/** A long outage implies a long window. Doubling in this many times the outage overshoots a window by only a few percent. */
const DOUBLING_PER_OUTAGE = 5;

/** Timers are no finer than this, and the bound keeps every rate finite. */
const SHORTEST_SECONDS = 0.001;

/** At a lower rate a recovery would take hours to notice. A host that wants less still gets the pauses that it asks for. */
const LOWEST_LIMIT = 1 / LONGEST_WINDOW_SECONDS;

const NEW_SEARCH = { progress: 0, calmSeconds: 0, safePeak: 0, lastPeak: 0 };

/** Assumes that what the host accepted is all that it allows until the hint ends. Returns null if it accepted nothing. */
export function firstGuess(sample: Sample, { inFlight, hintSeconds, unavailable }: Incident): Estimate | null {
  // A limit on concurrency refuses part of the first round of requests, and by then at most a second round has been sent.
  const slots = inFlight > 1 && sample.sent <= 2 * sample.peak ? inFlight - 1 : null;
  const accepted = Math.max(sample.accepted, slots ?? 0);
  if (accepted === 0) return null;
  // Hints are rounded up to whole seconds, and the commonest window is one second.
  const wait = unavailable ? 1 : Math.max(1, (hintSeconds ?? 0) - 0.5);
  const limit = Math.max(accepted / (sample.seconds + wait), LOWEST_LIMIT);
  const tally = { accepted: sample.accepted, seconds: sample.seconds };
  return { ...NEW_SEARCH, limit, slots, guessed: true, doublingSeconds: FIRST_DOUBLING_SECONDS, tally };
}

/**
 * The host's allowance was spent at the last incident and is spent again, so the mean rate in between is one that it
 * can keep up, whether it counts by bucket or by window.
 */
export function decrease(estimate: Estimate, sample: Sample, { inFlight, pauseSeconds }: Incident): Estimate {
  const { accepted, seconds } = addToTally(estimate, sample);
  const limit = Math.max(accepted / Math.max(seconds, SHORTEST_SECONDS), estimate.limit / DEEPEST_CUT, LOWEST_LIMIT);
  const byConcurrency = estimate.slots === null && estimate.safePeak > 0 && inFlight > estimate.safePeak;
  const longest = Math.max(
    LONGEST_DOUBLING.seconds,
    LONGEST_DOUBLING.requests / limit,
    LONGEST_DOUBLING.pauses * pauseSeconds,
  );

  // A much higher limit speeds the search up, and finding the same limit again slows it down.
  let { doublingSeconds } = estimate;
  if (limit > estimate.limit * SAME_LIMIT && !byConcurrency)
    doublingSeconds = Math.max(FIRST_DOUBLING_SECONDS, doublingSeconds / 2);
  else if (limit > estimate.limit / SAME_LIMIT && estimate.progress > 0)
    doublingSeconds = Math.min(longest, doublingSeconds * 2);

  const tally = { accepted: limit * seconds, seconds };
  return { ...NEW_SEARCH, limit, slots: byConcurrency ? inFlight - 1 : null, guessed: false, doublingSeconds, tally };
}

/** The host still refuses after `seconds`. So its limit is on the rate, and what it accepted is spread over that time too. */
export function whileRefusing(estimate: Estimate, lateAnswers: number, seconds: number): Estimate {
  const tally = { ...estimate.tally, accepted: estimate.tally.accepted + lateAnswers };
  const mean = Math.max(tally.accepted, 1) / (tally.seconds + Math.min(seconds, LONGEST_WINDOW_SECONDS));
  const limit = Math.min(estimate.limit, Math.max(mean, LOWEST_LIMIT));
  return { ...estimate, limit, slots: null, tally };
}

/** The host accepts requests again. The outage counts in the next tally, because the allowance that built up in it is spent next. */
export function afterStreak(estimate: Estimate, streak: Streak, sample: Sample): Estimate {
  const outage = streak.seconds + pausedSeconds(sample);
  // A guess's tally holds a burst that the host had saved up, and will not grant again.
  const carried = estimate.guessed ? 0 : CARRIED;
  const tally = { accepted: estimate.tally.accepted * carried, seconds: estimate.tally.seconds * carried + outage };
  if (streak.fault !== 'host') return { ...estimate, tally };
  if (estimate.guessed) return { ...whileRefusing(estimate, 0, outage), tally };
  const doublingSeconds = Math.max(
    estimate.doublingSeconds,
    DOUBLING_PER_OUTAGE * Math.min(outage, LONGEST_WINDOW_SECONDS),
  );
  return { ...estimate, doublingSeconds, tally };
}

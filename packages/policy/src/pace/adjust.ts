import { afterStreak, decrease, firstGuess, whileRefusing } from './estimate.ts';
import { increase, rateOf } from './increase.ts';
import { beginStreak, extendStreak } from './streak.ts';
import type { Estimate, Incident, Pace, Sample, Streak } from './types.ts';

/** Below this rate, three requests at once are likely to be refused on their own account. */
const LOW_RATE = 1;

/** Returns the pace to keep after `sample`. It is null while no limit is known, and again once the limit has lifted. */
export function adjustPace(pace: Pace | null, sample: Sample): Pace | null {
  const { incident } = sample;
  if (!pace) return incident && firstPace(sample, incident);

  const { streak } = pace;
  const extended = incident && streak && extendStreak(streak, sample, incident);
  if (extended?.fault === 'page') {
    // The earlier estimate comes back, unless it rested on one refusal, which may have been a broken page too.
    return paceOf(extended.before?.guessed ? null : extended.before, extended);
  }
  if (extended) return paceOf(whileRefusing(pace.estimate, sample.accepted, extended.seconds), extended);

  const estimate = streak && streak.fault !== 'page' ? afterStreak(pace.estimate, streak, sample) : pace.estimate;
  if (!incident) return paceOf(increase(estimate, sample), null);
  return paceOf(decrease(estimate, sample, incident), beginStreak(streak ? streak.before : estimate, incident));
}

function firstPace(sample: Sample, incident: Incident): Pace | null {
  // A retry that is refused while other pages are accepted points to a broken page, so it teaches no limit.
  const othersPass = sample.refused <= sample.accepted || (incident.refusals > 1 && sample.accepted > 0);
  return incident.refusals > 0 && othersPass ? null : paceOf(firstGuess(sample, incident), beginStreak(null, incident));
}

function paceOf(estimate: Estimate | null, streak: Streak | null): Pace | null {
  if (!estimate) return null;
  const rate = estimate.slots === null ? rateOf(estimate) : null;
  return { rate, concurrency: estimate.slots, burst: streak ? burstFor(streak, estimate) : 0, estimate, streak };
}

/**
 * A retry that is sent alone and refused again cannot tell a broken page from a host that refuses everything. So another
 * URL is sent with it. If that has not helped, two are, in case the other was broken too, unless the rate is very low.
 */
function burstFor({ retriedAlone, refusals }: Streak, { limit }: Estimate): number {
  if (refusals > 1 && limit > LOW_RATE) return 2;
  return retriedAlone ? 1 : 0;
}

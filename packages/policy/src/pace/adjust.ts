import { firstGuess, resumed, retreat, waited } from './estimate.ts';
import { probe, rateOf } from './probe.ts';
import { beginSetback, extendSetback } from './setback.ts';
import type { Belief, Incident, Pace, Sample, Setback } from './types.ts';

/** Below this rate, three requests at once are likely to be refused on their own account. */
const SCARCE_RATE = 1;

/** The pace to keep after `sample`; null when nothing is learnt, or the limit has lifted. */
export function adjustPace(pace: Pace | null, sample: Sample): Pace | null {
  const { incident } = sample;
  if (!pace) return incident && firstPace(sample, incident);

  const { setback } = pace;
  const extended = incident && setback && extendSetback(setback, sample, incident);
  if (extended?.fault === 'page') {
    // A guess rests on one refusal, which may have been such a page's too.
    return paceOf(extended.before?.guessed ? null : extended.before, extended);
  }
  if (extended) return paceOf(waited(pace.belief, sample.accepted, extended.seconds), extended);

  const belief = setback && setback.fault !== 'page' ? resumed(pace.belief, setback, sample) : pace.belief;
  if (!incident) return paceOf(probe(belief, sample), null);
  return paceOf(retreat(belief, sample, incident), beginSetback(setback ? setback.before : belief, incident));
}

function firstPace(sample: Sample, incident: Incident): Pace | null {
  // A retry that fails while other pages get through is that page's trouble, and the more surely the oftener it has.
  const othersPass = sample.refused <= sample.accepted || (incident.refusals > 1 && sample.accepted > 0);
  return incident.refusals > 0 && othersPass
    ? null
    : paceOf(firstGuess(sample, incident), beginSetback(null, incident));
}

function paceOf(belief: Belief | null, setback: Setback | null): Pace | null {
  if (!belief) return null;
  const rate = belief.slots === null ? rateOf(belief) : null;
  return { rate, concurrency: belief.slots, escorts: setback ? escortsFor(setback, belief) : 0, belief, setback };
}

/**
 * Alone, a retry that is refused again cannot tell a bad page from a shut host, and would open the breaker. So another
 * URL goes with it; two once that has not helped, in case the other is a bad page too, unless requests are scarce.
 */
function escortsFor({ led, refusals }: Setback, { limit }: Belief): number {
  if (refusals > 1 && limit > SCARCE_RATE) return 2;
  return led ? 1 : 0;
}

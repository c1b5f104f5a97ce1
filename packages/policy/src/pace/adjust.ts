import type { Pace, Sample } from './types.ts';

/** The pace to keep after `sample`; null when nothing is learnt, or the limit has lifted. */
export function adjustPace(pace: Pace | null, sample: Sample): Pace | null {
  const { incident, accepted, seconds, sent } = sample;
  if (incident) {
    if (incident.refusals > 0 || accepted === 0) return pace;
    return { rate: (0.85 * accepted) / (seconds + (incident.hintSeconds ?? 1)), concurrency: null };
  }
  if (!pace?.rate || sent < 0.8 * pace.rate * seconds) return pace;
  return { ...pace, rate: pace.rate * 1.03 };
}

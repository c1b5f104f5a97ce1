// Feeds the gate's counts to the pace controller of the policy package, and stores what that learns.
import { adjustPace, type Pace, pauseFloorSeconds } from '@steadfetch/policy';
import type { Permit, Report } from './permit.ts';
import type { Op, PaceInput } from './protocol.ts';

/** Databases hold these fields under the names of version 0.1, whose workers also read them during a rolling upgrade. */
const STORED_NAMES = {
  burst: 'escorts',
  estimate: 'belief',
  streak: 'setback',
  doublingSeconds: 'patience',
  retriedAlone: 'led',
};
const TO_STORED = new Map(Object.entries(STORED_NAMES));
const FROM_STORED = new Map([...TO_STORED].map(([name, stored]) => [stored, name]));

const renameKeys = (json: string, names: Map<string, string>): string =>
  json.replace(/(?<=")\w+(?=":)/g, (key) => names.get(key) ?? key);

export function setPaceOp(
  { ask, inFlight }: Permit,
  report: Report,
  { sample, isIncident, pace: stored }: PaceInput,
): Op {
  const { hint, status, waitMs, refusals } = report;
  const incident = isIncident
    ? {
        hintSeconds: hint?.seconds ?? null,
        unavailable: status === 503,
        pauseSeconds: waitMs / 1000,
        inFlight,
        refusals,
      }
    : null;
  const before: Pace | null = stored ? JSON.parse(renameKeys(stored, FROM_STORED)) : null;
  const pace = adjustPace(before, { ...sample, ceiling: ask.limits, incident });
  const backoff = { baseSeconds: ask.settings.base_backoff_seconds, maxSeconds: ask.settings.max_backoff_seconds };
  return {
    op: 'setPace',
    terms: { name: ask.host, gate: ask.gate },
    pace: pace ? renameKeys(JSON.stringify(pace), TO_STORED) : undefined,
    rate: pace?.rate ?? undefined,
    concurrency: pace?.concurrency ?? undefined,
    burst: pace?.burst || undefined,
    pause: incident ? pauseFloorSeconds(pace, backoff) * 1000 : undefined,
  };
}

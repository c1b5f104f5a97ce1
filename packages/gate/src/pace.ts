// Feeds the gate's counts to the pace controller of the policy package, and stores what that learns.
import { adjustPace, type Pace, pauseFloorSeconds } from '@steadfetch/policy';
import type { Permit, PermitReport } from './permit.ts';
import type { Op, PaceInput } from './protocol.ts';

export function setPaceOp(
  { ask, inFlight }: Permit,
  report: PermitReport,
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
  // A stored pace that has no estimate cannot be built on, so the host is learnt anew.
  const before: Partial<Pace> = JSON.parse(stored ?? '{}');
  const pace = adjustPace(before.estimate ? (before as Pace) : null, { ...sample, ceiling: ask.limits, incident });
  const backoff = { baseSeconds: ask.settings.base_backoff_seconds, maxSeconds: ask.settings.max_backoff_seconds };
  return {
    op: 'setPace',
    terms: { name: ask.host, gate: ask.gate },
    pace: pace ? JSON.stringify(pace) : undefined,
    rate: pace?.rate ?? undefined,
    concurrency: pace?.concurrency ?? undefined,
    burst: pace?.burst || undefined,
    pause: incident ? pauseFloorSeconds(pace, backoff) * 1000 : undefined,
  };
}

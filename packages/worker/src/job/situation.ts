import type { HostState, UrlSituation } from '@steadfetch/policy';
import { rateWait, windowOf } from '../request/refusals.ts';
import type { RoundTrip } from '../request/round-trip.ts';
import type { JobAttempt } from './attempt.ts';
import type { AttemptOutcome } from './outcome.ts';

function hostStateOf({ permit, request, durationMs, pausedMs }: RoundTrip): HostState {
  const nextTurnMs = permit.nextIn - (performance.now() - permit.grantedAt);
  const nextTurn = rateWait(nextTurnMs, permit, permit.ask, request.crawlDelay);
  return { host: request.url.host, window: windowOf(permit, durationMs), pausedMs, nextTurn };
}

/** What `decide` needs to know beside the outcome. */
export function situationOf(attempt: JobAttempt, outcome: AttemptOutcome): UrlSituation {
  const { run, job, method, settings, checkpoint, session } = attempt;
  const roundTrip = 'roundTrip' in outcome ? outcome.roundTrip : null;
  // A session keeps its cookies itself.
  const cookies = attempt.hop.count > 0 && !session ? attempt.cookies.toJSON() : undefined;
  return {
    settings,
    history: attempt.history,
    exit: roundTrip?.exit ?? null,
    repeatable: roundTrip?.request.repeatable ?? true,
    pastUnsafe: outcome.type === 'fault' && outcome.pastUnsafe,
    session: session
      ? { name: session.name, url: job.url, method, exit: session.exitId, canRestart: session.canRestart }
      : undefined,
    checkpoint,
    progress: {
      hop: attempt.hop,
      cookies,
      answered: attempt.answered,
      sending: attempt.sending,
      refusedAt: attempt.refusedAt,
    },
    lastHost: roundTrip && hostStateOf(roundTrip),
    mixedRoutes: run.options.mixedRoutes === true || session !== null,
  };
}

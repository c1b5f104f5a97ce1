import type { HostState, UrlSituation } from '@steadfetch/policy';
import type { Exchange } from '../request/exchange.ts';
import { rateWait, windowOf } from '../request/refusals.ts';
import type { AttemptOutcome } from './attempt.ts';
import type { Task } from './task.ts';

function hostStateOf({ permit, request, durationMs, pausedMs }: Exchange): HostState {
  const nextTurnMs = permit.nextIn - (performance.now() - permit.grantedAt);
  const nextTurn = rateWait(nextTurnMs, permit, permit.ask, request.crawlDelay);
  return { host: request.url.host, window: windowOf(permit, durationMs), pausedMs, nextTurn };
}

/** What `decide` needs to know beside the outcome. */
export function situationOf(task: Task, outcome: AttemptOutcome): UrlSituation {
  const { run, job, method, settings, checkpoint, context, chain, session } = task;
  const exchange = 'exchange' in outcome ? outcome.exchange : null;
  // A session keeps its cookies itself.
  const cookies = chain.hop.count > 0 && !session ? chain.cookies.toJSON() : undefined;
  return {
    settings,
    history: context.history,
    exit: exchange?.exit ?? null,
    repeatable: exchange?.request.repeatable ?? true,
    pastUnsafe: outcome.type === 'fault' && outcome.pastUnsafe,
    session: session
      ? { name: session.name, url: job.url, method, exit: session.exitId, canRestart: session.canRestart }
      : undefined,
    checkpoint,
    progress: {
      hop: chain.hop,
      cookies,
      answered: context.answered,
      sending: chain.sending,
      refusedAt: chain.refusedAt,
    },
    lastHost: exchange && hostStateOf(exchange),
    mixedRoutes: run.options.mixedRoutes === true || session !== null,
  };
}

// Gives a decision the records that are committed with it: the evidence, the spend and the session's state.
import { hideCredentials } from '@steadfetch/config';
import { type RouteType, type Settings, variablesIn } from '@steadfetch/core';
import { countsAsAttempt, type Decision, decisionName, type UrlSituation } from '@steadfetch/policy';
import { type Commit, laneShape, type NewEvidence } from '@steadfetch/store';
import { evidenceOf, scrubbedUrl } from '../page/evidence.ts';
import type { PageToStore } from '../page/read.ts';
import type { Exchange } from '../request/exchange.ts';
import type { AttemptOutcome } from './attempt.ts';
import type { Task } from './task.ts';

/** The commit that ends a job. */
export function commitOf(
  task: Task,
  outcome: AttemptOutcome,
  situation: UrlSituation,
  decision: Decision<PageToStore>,
): Commit {
  const { runtime, run, job, context, chain, session } = task;
  const { lane } = decision;
  const counted = countsAsAttempt(decision, situation);
  // An attempt leaves evidence when it ends. That is also so where the URL ends between two redirects.
  const hasEnded = decision.attempt !== null || (counted && 'ending' in decision);
  return {
    claim: task.claimId(),
    decision,
    version: runtime.controls.version,
    finalUrl: otherUrl(task, chain.hop.url),
    spend: context.caller.spend,
    evidence: hasEnded ? evidenceRecordOf(task, outcome, decision, counted) : undefined,
    laneShape: lane && lane.host !== job.host ? laneShape(run.rules, lane.host) : undefined,
    session: session?.updateAfter(decision),
  };
}

function evidenceRecordOf(task: Task, outcome: AttemptOutcome, decision: Decision, counted: boolean): NewEvidence {
  const { runtime, context, chain, session, settings } = task;
  const exchange = 'exchange' in outcome ? outcome.exchange : null;
  const fault = outcome.type === 'fault' ? outcome : null;
  const cause = 'ending' in decision ? decision.ending : fault;
  const answer = fault ? fault.answer : exchange?.reply.type === 'answer' ? exchange.reply : null;
  const shows = exchange && answer && (settings.evidence_on.includes(answer.status) || fault?.run === 'failure');
  const shown = shows
    ? evidenceOf(answer, exchange.request.headers, secretsOf(task, exchange.permit.ask.settings), settings.charset)
    : null;
  const requestUrl = otherUrl(task, exchange?.request.url.href ?? chain.hop.url);
  return {
    attempt: task.number,
    counted,
    decision: decisionName(decision),
    at_ms: Math.round(runtime.controls.now()),
    duration_ms: Math.round(context.durationMs),
    bytes_received: context.bytesReceived,
    route_type: routeTypeOf(task, exchange),
    request_url: requestUrl && hideCredentials(requestUrl),
    host: requestUrl && exchange?.request.url.host,
    http_status: answer?.status,
    layer: cause?.layer,
    error: cause?.error,
    retry_after: fault?.hint?.text.slice(0, 200),
    wait_ms: decision.verb === 'retry' || decision.verb === 'wait' ? fault?.waitMs : undefined,
    exit: context.exit?.key ? context.exit.id : undefined,
    session_id: session?.id,
    session_scope: settings.session_scope ?? undefined,
    response_headers: shown?.response_headers,
    body_excerpt: shown?.body_excerpt,
  };
}

/** A URL that redirects led to, fit to be stored. Undefined where it is the job's own. */
const otherUrl = (task: Task, url: string): string | undefined =>
  url === task.job.url ? undefined : scrubbedUrl(url, secretsOf(task, task.settings));

export const secretsOf = ({ runtime, chain }: Task, settings: Settings): string[] => [
  ...variablesIn(settings.headers, runtime.env),
  ...variablesIn(settings.query, runtime.env),
  ...(chain.secrets ?? []),
];

function routeTypeOf({ run, settings, session, context }: Task, exchange: Exchange | null): RouteType {
  if (settings.render) return 'browser';
  const name = exchange?.route.name ?? context.caller.routeName;
  if (name === 'direct') return 'direct';
  return run.rules.routes[name]?.api ? 'api' : session ? 'sticky' : 'rotating';
}

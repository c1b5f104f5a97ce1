// Gives a decision the records that are committed with it: the evidence, the spend and the session's state.
import { hideCredentials } from '@steadfetch/config';
import { type RouteType, type Settings, variablesIn } from '@steadfetch/core';
import { countsAsAttempt, type Decision, decisionName, type UrlSituation } from '@steadfetch/policy';
import { type Commit, laneShape, type NewEvidence } from '@steadfetch/store';
import { evidenceOf, scrubbedUrl } from '../page/evidence.ts';
import type { PageToStore } from '../page/read.ts';
import type { RoundTrip } from '../request/round-trip.ts';
import type { JobAttempt } from './attempt.ts';
import type { AttemptOutcome } from './outcome.ts';

/** The commit that ends a job. */
export function commitOf(
  attempt: JobAttempt,
  outcome: AttemptOutcome,
  situation: UrlSituation,
  decision: Decision<PageToStore>,
): Commit {
  const { runtime, run, job, session } = attempt;
  const { lane } = decision;
  const counted = countsAsAttempt(decision, situation);
  // An attempt leaves evidence when it ends. That is also so where the URL ends between two redirects.
  const hasEnded = decision.attempt !== null || (counted && 'ending' in decision);
  return {
    claim: attempt.claimId(),
    decision,
    version: runtime.controls.version,
    finalUrl: otherUrl(attempt, attempt.hop.url),
    spend: attempt.spend,
    evidence: hasEnded ? evidenceRecordOf(attempt, outcome, decision, counted) : undefined,
    laneShape: lane && lane.host !== job.host ? laneShape(run.rules, lane.host) : undefined,
    session: session?.updateAfter(decision),
  };
}

function evidenceRecordOf(
  attempt: JobAttempt,
  outcome: AttemptOutcome,
  decision: Decision,
  counted: boolean,
): NewEvidence {
  const { runtime, session, settings } = attempt;
  const roundTrip = 'roundTrip' in outcome ? outcome.roundTrip : null;
  const fault = outcome.type === 'fault' ? outcome : null;
  const cause = 'ending' in decision ? decision.ending : fault;
  const answer = fault ? fault.answer : roundTrip?.reply.type === 'answer' ? roundTrip.reply : null;
  const shows = roundTrip && answer && (settings.evidence_on.includes(answer.status) || fault?.run === 'failure');
  const shown = shows
    ? evidenceOf(answer, roundTrip.request.headers, secretsOf(attempt, roundTrip.permit.ask.settings), settings.charset)
    : null;
  const requestUrl = otherUrl(attempt, roundTrip?.request.url.href ?? attempt.hop.url);
  return {
    attempt: attempt.number,
    counted,
    decision: decisionName(decision),
    at_ms: Math.round(runtime.controls.now()),
    duration_ms: Math.round(attempt.durationMs),
    bytes_received: attempt.bytesReceived,
    route_type: routeTypeOf(attempt, roundTrip),
    request_url: requestUrl && hideCredentials(requestUrl),
    host: requestUrl && roundTrip?.request.url.host,
    http_status: answer?.status,
    layer: cause?.layer,
    error: cause?.error,
    retry_after: fault?.hint?.text.slice(0, 200),
    wait_ms: decision.verb === 'retry' || decision.verb === 'wait' ? fault?.waitMs : undefined,
    exit: attempt.exit?.key ? attempt.exit.id : undefined,
    session_id: session?.id,
    session_scope: settings.session_scope ?? undefined,
    response_headers: shown?.response_headers,
    body_excerpt: shown?.body_excerpt,
  };
}

/** A URL that redirects led to, fit to be stored. Undefined where it is the job's own. */
const otherUrl = (attempt: JobAttempt, url: string): string | undefined =>
  url === attempt.job.url ? undefined : scrubbedUrl(url, secretsOf(attempt, attempt.settings));

export const secretsOf = ({ runtime, secrets }: JobAttempt, settings: Settings): string[] => [
  ...variablesIn(settings.headers, runtime.env),
  ...variablesIn(settings.query, runtime.env),
  ...(secrets ?? []),
];

function routeTypeOf({ run, inBrowser, session, routeName }: JobAttempt, roundTrip: RoundTrip | null): RouteType {
  if (inBrowser) return 'browser';
  const name = roundTrip?.route.name ?? routeName;
  if (name === 'direct') return 'direct';
  return run.rules.routes[name]?.api ? 'api' : session ? 'sticky' : 'rotating';
}

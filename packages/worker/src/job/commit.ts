// Puts a decision into the ledger's terms. Nothing here does I/O.
import { hideCredentials } from '@steadfetch/config';
import { type RouteType, type Settings, variablesIn, type Wait } from '@steadfetch/core';
import type { Decision } from '@steadfetch/policy';
import { type Commit, type EvidenceRecord, type LaneUpdate, laneShape, type Next } from '@steadfetch/store';
import { evidenceOf, scrubbedUrl } from '../page/evidence.ts';
import type { PageToStore } from '../page/read.ts';
import type { Exchange } from '../request/exchange.ts';
import { pauseWait, rateWait, windowOf } from '../request/refusals.ts';
import type { AttemptOutcome } from './attempt.ts';
import { type Checkpoint, retryCheckpointOf } from './checkpoint.ts';
import { isLinkCheck, type Task } from './task.ts';

/** How often a lane that waits for one of its routes looks for URLs that take another. */
const RECHECK_MS = 2000;

/** The commit that ends a job. */
export function commitOf(task: Task, outcome: AttemptOutcome, decision: Decision<PageToStore>): Commit {
  const { job, context, checkpoint, session } = task;
  const cause = 'ending' in decision ? decision.ending : outcome.type === 'fault' && decision.attempt ? outcome : null;
  return {
    id: job.ticket,
    at_step: task.step,
    counted: isCounted(task, decision) && !checkpoint.counted,
    layer: cause?.layer,
    error: cause?.error,
    ends_wait: job.probe,
    spend: context.caller.spend,
    evidence: evidenceRecordOf(task, outcome, decision),
    lane: laneUpdateOf(task, outcome, decision),
    session: session?.updateAfter(decision),
    ...nextOf(task, outcome, decision),
  };
}

/** The commit that comes before a request which is unsafe to repeat. */
export function sendingCommitOf(task: Task): Commit {
  const checkpoint = { ...checkpointOf(task, null), counted: task.checkpoint.counted, sending: true };
  const retry_checkpoint = retryCheckpointOf(checkpoint) as string;
  return {
    id: task.job.ticket,
    at_step: task.step,
    next: 'sending',
    checkpoint: JSON.stringify(checkpoint),
    retry_checkpoint,
  };
}

/** An attempt that has to wait between two redirects is counted at once, since a budget must hold while it waits. */
const isCounted = ({ context, checkpoint }: Task, { attempt }: Decision): boolean =>
  attempt ? attempt.counts : context.answered || checkpoint.counted === true;

/** A URL that waits for its route lets its lane's other URLs go first, if those may take other routes. */
const goesToBack = ({ run, session }: Task, decision: Decision): boolean =>
  decision.type === 'wait' && decision.wait?.cause === 'route' && (run.options.mixedRoutes || session !== null);

function nextOf(task: Task, outcome: AttemptOutcome, decision: Decision<PageToStore>): Next {
  const { chain, claim, session } = task;
  if (decision.type === 'restart') return { next: 'restart', checkpoint: '{}' };
  const final_url = otherUrl(task, chain.hop.url);
  if (decision.type === 'store') {
    const good_probe = chain.hop.count === 0 && !claim?.request && !session?.name && !isLinkCheck(task.job);
    const page = { ...decision.page.fields, final_url, good_probe };
    return { next: 'ok', page, body: decision.page.body, retry_checkpoint: retryCheckpointOf({ hop: chain.hop }) };
  }

  const checkpoint = checkpointOf(task, { outcome, decision });
  if ('ending' in decision) {
    const next = decision.type === 'skip' ? 'skipped' : 'failed';
    const { reason } = decision.ending;
    const retry_checkpoint = retryCheckpointOf({ hop: checkpoint.hop });
    if (reason !== 'invalid_content' || outcome.type !== 'fault' || !outcome.kept)
      return { next, reason, final_url, retry_checkpoint };
    const { fields, body } = outcome.kept;
    return { next: 'failed', reason, retry_checkpoint, page: { ...fields, final_url }, body };
  }
  const json = JSON.stringify(checkpoint);
  // Any checkpoint, even `{}`, makes the ledger treat the URL as a retry. So one that has never been tried gets none.
  const saved = json !== '{}' || claim?.checkpoint || task.step > 0 ? json : undefined;
  const retry_checkpoint = retryCheckpointOf(checkpoint);
  if (decision.type === 'backoff')
    return { next: 'backoff', wait_ms: decision.waitMs, checkpoint: saved, retry_checkpoint };
  const wait_ms = outcome.type === 'fault' ? outcome.waitMs : undefined;
  return { next: 'return', wait_ms, checkpoint: saved, retry_checkpoint, to_back: goesToBack(task, decision) };
}

/** What the URL's next job starts from. `end` is null while this job goes on. */
function checkpointOf(task: Task, end: { outcome: AttemptOutcome; decision: Decision } | null): Checkpoint {
  const { checkpoint: before, context, chain, session, settings } = task;
  const attempt = end?.decision.attempt;
  // A retry begins at the start, as a redirect's target may have expired, unless that would repeat an unsafe request.
  const keepsHop = chain.hop.count > 0 && (!attempt || chain.hop.pastUnsafe);
  const progress = keepsHop ? { hop: chain.hop, cookies: session ? undefined : chain.cookies.toJSON() } : {};
  if (attempt)
    return { history: attempt.history, counted: (before.counted && !attempt.counts) || undefined, ...progress };

  const ownFault = end?.outcome.type === 'fault';
  return {
    history: before.history && context.history,
    counted: before.counted || context.answered || undefined,
    // With no attempt to show for it, a fault is this worker's own, and `decide` has found that nothing unsafe was sent.
    sending: (chain.sending && !ownFault) || undefined,
    sentToBack: before.sentToBack || (end && goesToBack(task, end.decision)) || undefined,
    refusedAt: chain.refusedAt,
    crashes: ownFault && settings.render ? (before.crashes ?? 0) + 1 : before.crashes,
    ...progress,
  };
}

/** An attempt leaves evidence when it ends. That is also so where the URL ends between two redirects. */
function evidenceRecordOf(task: Task, outcome: AttemptOutcome, decision: Decision): EvidenceRecord | undefined {
  const { runtime, context, chain, checkpoint, session, settings } = task;
  const counted = isCounted(task, decision);
  if (!decision.attempt && !(counted && 'ending' in decision)) return undefined;
  const exchange = 'exchange' in outcome ? outcome.exchange : null;
  const fault = outcome.type === 'fault' ? outcome : null;
  const answer = fault ? fault.answer : exchange?.reply.type === 'answer' ? exchange.reply : null;
  const shows = exchange && answer && (settings.evidence_on.includes(answer.status) || fault?.run === 'failure');
  const shown = shows
    ? evidenceOf(answer, exchange.request.headers, secretsOf(task, exchange.permit.ask.settings), settings.charset)
    : null;
  const requestUrl = otherUrl(task, exchange?.request.url.href ?? chain.hop.url);
  return {
    decision: decision.attempt?.name ?? 'stop',
    already_counted: counted && checkpoint.counted === true,
    at_ms: Math.round(runtime.controls.now()),
    duration_ms: Math.round(context.durationMs),
    bytes_received: context.bytesReceived,
    route_type: routeTypeOf(task, exchange),
    request_url: requestUrl && hideCredentials(requestUrl),
    http_status: answer?.status,
    retry_after: fault?.hint?.text.slice(0, 200),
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

/** The host's window, and its wait if its next request cannot go soon. */
function laneUpdateOf(task: Task, outcome: AttemptOutcome, decision: Decision): LaneUpdate | undefined {
  const { runtime, run, job, checkpoint } = task;
  const dated = (wait: Wait | null): Wait | undefined =>
    wait ? { lead: 0, version: runtime.controls.version, ...wait } : undefined;
  if (decision.type === 'wait') {
    const { host, wait, window } = decision;
    const shape = laneShape(run.rules, host);
    // The lane waits for a route only when the URL comes round a second time, after the lane's other URLs.
    const forRoute = wait && checkpoint.sentToBack ? { ...wait, recheck: RECHECK_MS } : null;
    const laneWait = dated(goesToBack(task, decision) ? forRoute : wait);
    return {
      host,
      host_gate: shape.gate,
      host_domain: shape.domain,
      host_domain_size: shape.domain_size,
      size: window ?? (host === job.host ? undefined : shape.size),
      wait: laneWait,
    };
  }
  if (!('exchange' in outcome) || !decision.attempt) return undefined;
  const { permit, request, durationMs, pausedMs } = outcome.exchange;
  const refused = outcome.type === 'fault' && outcome.host === 'refusal' && decision.type === 'requeue';
  const nextTurnMs = permit.nextIn - (performance.now() - permit.grantedAt);
  const wait = refused ? pauseWait(pausedMs) : rateWait(nextTurnMs, permit, permit.ask, request.crawlDelay);
  return { host: request.url.host, host_gate: permit.ask.gate, size: windowOf(permit, durationMs), wait: dated(wait) };
}

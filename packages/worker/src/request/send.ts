import { type Failure, failure, type Reply } from '@steadfetch/core';
import type { Permit, Report } from '@steadfetch/gate';
import {
  classify,
  type ExitUsed,
  type Fault,
  type NotSent,
  quotaOf,
  type Redirect,
  redirectOf,
  type Success,
} from '@steadfetch/policy';
import type { Exit, Route, Request as TransportRequest } from '@steadfetch/transport';
import type { Blame } from '../process/resolver-check.ts';
import type { Runtime } from '../process/runtime.ts';
import type { RequestContext } from './context.ts';
import { hasCredentials } from './headers.ts';
import { type PermitRequest, withPermit } from './permit.ts';
import { waitFor } from './refusals.ts';

/** What a request is for. That decides which breakers hear of its outcome. */
export type Purpose =
  /** One of the run's pages, which counts for the host's breaker and for the run's own. */
  | 'page'
  /** The same, but `expect` or a hook may yet reject a 2xx, so the run's breaker hears of it later, by `reportCheck`. */
  | 'page_to_check'
  /** It counts against the host only while it is unavailable, since a 403 for robots.txt says nothing of the pages. */
  | 'robots'
  /** A sitemap, or a script of a rendered page, which counts for the host's breaker alone. */
  | 'resource'
  /** A delivery. A receiver that asks us to slow down is obeyed, but each failure is retried by its own backoff. */
  | 'webhook';

export interface Request
  extends PermitRequest,
    Pick<TransportRequest, 'method' | 'headers' | 'body' | 'repeatable' | 'read'> {
  purpose: Purpose;
  /** It carries validators, so a 304 is a success. */
  conditional?: boolean;
  /** Set where a sign-in gave its credentials. A 401 counts for the run's breaker only if they are `fresh`. */
  signIn?: 'renewable' | 'fresh';
  /** In place of the policy's `max_body_bytes`. */
  maxBodyBytes?: number;
  /** The limit on redirects, where it has been reached, so that one more is a fault. */
  reachedMaxRedirects?: number;
  /** Called just before the request is sent, which it may still prevent. */
  beforeSend?: () => Promise<NotSent | null>;
}

/** A request that was sent, with its reply and the way that it took. */
export interface Exchange {
  request: Request;
  reply: Reply;
  /** It has been given back. It still tells the host's limits and settings. */
  permit: Permit;
  route: Route;
  exit: ExitUsed | null;
  durationMs: number;
  /** How long the host is paused for, if the reply was a refusal. */
  pausedMs: number;
}

export type Sent<Kind> = Kind & { exchange: Exchange };

/** A gateway has exits without number. */
const GATEWAY_EXITS = 1000;
/** A server may well hang up on a download that we have kept paused for this long. */
const LONG_PAUSE_MS = 5000;
const RESOLVER_WAIT_MS = 1000;

/** Sends one request under a permit, classifies the reply, and tells the gate. It follows no redirect. */
export async function send(
  context: RequestContext,
  request: Request,
): Promise<Sent<Success | Fault | Redirect> | NotSent> {
  const route = context.routeTo(request.url.host);
  const { result, pausedMs } = await withPermit<Sent<Success | Fault | Redirect> | NotSent>(
    context,
    request,
    route,
    async (permit) => {
      const prevented = request.beforeSend && (await request.beforeSend());
      if (prevented) return { result: prevented };
      const exchange = await transmit(context, request, route, permit);
      if ('type' in exchange) return { result: exchange };
      const outcome = Object.assign(outcomeOf(context, exchange), { exchange });
      return { result: outcome, report: reportOf(context, outcome) };
    },
  );
  if (!('exchange' in result)) return result;
  result.exchange.pausedMs = pausedMs;
  if (result.exchange.exit) await judgeExits(context, result);
  const { session, caller } = context;
  if (session && route.name === caller.routeName)
    session.bind(result, route, result.exchange.permit.ask.exit as Exit, caller.runtime.controls.now());
  const arrived = result.type !== 'fault' || result.mayHaveArrived;
  if (session && arrived && !request.repeatable && request.purpose !== 'resource') session.state.unsafe = true;
  return result;
}

async function transmit(
  context: RequestContext,
  request: Request,
  route: Route,
  permit: Permit,
): Promise<Exchange | NotSent> {
  const { runtime, run, spend, memory } = context.caller;
  const { settings } = permit.ask;
  const exit = permit.ask.exit as Exit;
  context.exit = exit;
  const { outcome, bytesSent, bytesReceived, cost, durationMs } = await runtime.transport.send({
    url: request.url,
    method: request.method,
    headers: request.headers,
    body: request.body,
    repeatable: request.repeatable,
    read: request.read,
    exit,
    sessionId: context.session?.id,
    fresh: context.needsNewConnection(request.url.origin),
    timeouts: run.rules.for(request.url.host, route.name).settings.timeouts,
    tls: settings.tls,
    http2: settings.http2,
    maxBodyBytes: request.maxBodyBytes ?? settings.max_body_bytes,
    allowPrivate: run.rules.allowPrivate,
    signal: request.signal ?? runtime.aborted,
    hold: memory.hold,
  });
  spend.bytes += bytesSent + bytesReceived;
  spend.cost += cost;
  if (route.type !== 'direct' || !spend.route) spend.route = route.name;
  context.bytesReceived += bytesReceived;
  context.durationMs += durationMs;

  let reply = outcome;
  if (outcome.type === 'answer') {
    context.answered = true;
    runtime.selfCheck.answered();
  } else {
    const blame = await blameFor(context, outcome, request.url, permit);
    if (blame === 'unknown') return waitForResolver(request.url.host, outcome);
    if (blame === 'worker') reply = { ...outcome, kind: 'local' };
  }
  return { request, reply, permit, route, exit: exitUsed(context, route, permit, reply), durationMs, pausedMs: 0 };
}

async function blameFor({ caller }: RequestContext, failed: Failure, url: URL, permit: Permit): Promise<Blame> {
  if (failed.kind === 'cut_off' && caller.memory.pausedMs > LONG_PAUSE_MS) return 'worker';
  return caller.runtime.selfCheck.blame(failed, url, permit.answeredAgo, permit.ask.settings.breaker.give_up_seconds);
}

/** Only this host waits, and not the worker, which must go on to other names to learn whether any resolves. */
function waitForResolver(host: string, { message }: Failure): NotSent {
  const detail = `${message}, and no other name resolves either, so DNS may be down; this costs no attempt until breaker.give_up_seconds`;
  return waitFor(host, { cause: 'resolver', detail, ms: RESOLVER_WAIT_MS * (1 + Math.random()) });
}

function exitUsed({ session }: RequestContext, route: Route, permit: Permit, reply: Reply): ExitUsed | null {
  const { id, key } = permit.ask.exit;
  if (key === null) return null;
  // A session may look for an exit that works until its first request has got through.
  const bound = session !== null && (session.exitId !== null || reply.type === 'answer');
  const others = bound ? 0 : route.gateway ? GATEWAY_EXITS : route.exits.length - 1;
  return { id, gateway: route.gateway, others, proven: permit.exit === 'proven', known: permit.exit !== 'new' };
}

function outcomeOf(
  { settings, history }: RequestContext,
  { request, reply, exit }: Exchange,
): Success | Fault | Redirect {
  const most = request.reachedMaxRedirects;
  let judged = (reply.type === 'answer' && redirectOf(reply, request.url, request.method)) || reply;
  if (judged.type === 'redirect') {
    if (most === undefined) return judged;
    judged = failure('too_many_redirects', `more than max_redirects (${most}) redirects`, true);
  }
  const unauthorised = reply.type === 'answer' && reply.status === 401 && request.signIn !== 'renewable';
  const credentials = unauthorised && (request.signIn === 'fresh' || hasCredentials(request.headers));
  return classify(
    judged,
    { settings, history, exit, credentials, conditional: request.conditional },
    Date.now(),
    Math.random,
  );
}

/** What the gate learns from one request. */
function reportOf({ history, settings }: RequestContext, outcome: Sent<Success | Fault | Redirect>): Report {
  const { request, reply, durationMs } = outcome.exchange;
  const { purpose } = request;
  const answer = reply.type === 'answer' ? reply : null;
  // A rendered page makes more requests before it is judged, and the gate must not hold those back for its verdict.
  const later = purpose === 'page_to_check' && outcome.type !== 'redirect' && !settings.render ? 'later' : null;
  const report: Report = {
    host: 'healthy',
    run: outcome.type === 'success' && purpose === 'page' ? 'healthy' : later,
    exit: 'answered',
    error: null,
    layer: null,
    hint: null,
    waitMs: 0,
    refusals: history.refusals ?? 0,
    status: outcome.type === 'fault' ? (outcome.treatedAs ?? undefined) : answer?.status,
    latencyMs: answer && purpose !== 'robots' ? durationMs : undefined,
    quota: (answer && quotaOf(answer, Date.now())) ?? undefined,
  };
  if (outcome.type === 'success') return report;
  // A host that redirects to itself has not yet shown that it can serve a page.
  if (outcome.type === 'redirect') return { ...report, host: outcome.url.host === request.url.host ? null : 'healthy' };

  const { remedy, host, exit, error, layer, hint, waitMs } = outcome;
  const fault = { ...report, host, exit, error, layer, hint, waitMs };
  if (purpose === 'resource') return fault;
  if (purpose === 'webhook') return { ...fault, host: host === 'failure' ? null : host };
  if (purpose !== 'robots') return { ...fault, run: purpose === 'page' ? outcome.run : later };
  return { ...fault, host: host === 'failure' && remedy.type !== 'retry' ? null : host, error: `robots.txt: ${error}` };
}

/** Tells the run's own breaker what became of a `page_to_check`, now that it has been read. */
export async function reportCheck({ gate }: Runtime, outcome: Sent<Success<unknown> | Fault>): Promise<void> {
  const { permit, request } = outcome.exchange;
  const checked = request.purpose === 'page_to_check';
  if (checked && outcome.type === 'fault') return gate.reportRun(permit, outcome);
  // Good news need not be waited for. The call fails only when this process stops during an outage of Redis.
  gate.reportRun(permit, { run: checked ? 'healthy' : null }).catch(() => {});
}

/** An answer over one exit settles that those which were silent on the URL's earlier attempts were at fault. */
async function judgeExits(
  { caller, history }: RequestContext,
  outcome: Sent<Success | Fault | Redirect>,
): Promise<void> {
  const { exits, gate } = caller.runtime;
  const { permit, route } = outcome.exchange;
  const { exit } = permit.ask;
  const verdict = outcome.type === 'fault' ? outcome.exit : 'answered';
  if (verdict) exits.noteAnswering(exit, verdict === 'answered');
  if (verdict !== 'answered' || outcome.type === 'redirect' || route.gateway || !history.suspects) return;
  for (const suspect of route.exits.filter(({ id }) => id !== exit.id && history.suspects?.includes(id))) {
    await gate.blame(permit, suspect, 'it hung up or stayed silent, while another proxy got an answer');
  }
}

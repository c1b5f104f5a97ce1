import { isSecretHeader, STANDARD_PROXIES } from '@steadfetch/config';
import { type Failure, failure, type Reply } from '@steadfetch/core';
import type { Permit } from '@steadfetch/gate';
import {
  classify,
  type ExitUsed,
  type Fault,
  type NotSent,
  type Redirect,
  redirectOf,
  type Success,
} from '@steadfetch/policy';
import { DIRECT, type Exit, type Route } from '@steadfetch/transport';
import type { Blame } from '../process/resolver-check.ts';
import type { RequestContext } from './context.ts';
import type { Exchange, Request, Sent } from './exchange.ts';
import { withPermit } from './permit.ts';
import { withQuery } from './query.ts';
import { withoutEchoes } from './query-echoes.ts';
import { waitFor } from './refusals.ts';
import { judgeExits, reportOf } from './report.ts';
import { signatureFor } from './signature.ts';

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
  const route = context.routeOf(request.url);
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
  // HTTPS_PROXY and HTTP_PROXY depend on each request's URL, so a session that takes them keeps to no exit.
  const isUnrouted = caller.routeName === 'direct' && STANDARD_PROXIES.includes(route.name);
  const [kept, exit] = isUnrouted ? [DIRECT, DIRECT.exits[0]] : [route, result.exchange.permit.ask.exit];
  if (session && kept.name === caller.routeName)
    session.bind(result, kept, exit as Exit, caller.runtime.controls.now());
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
  const isSigned = request.purpose !== 'webhook' && !request.headers.signature;
  const signature = isSigned && signatureFor(run.rules.identity, request.url);
  const { query = [] } = request;
  const { url, headers } = withQuery(request.url, request.headers, query);
  const {
    outcome: received,
    bytesSent,
    bytesReceived,
    cost,
    durationMs,
  } = await runtime.transport.send({
    url,
    method: request.method,
    headers: signature ? { ...headers, ...(await signature) } : headers,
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

  const outcome = withoutEchoes(received, request.url, query);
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
  const detail = `${message}, and no other name is known to resolve, so DNS may be down; this costs no attempt until breaker.give_up_seconds`;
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

const hasCredentials = ({ signIn, headers, query = [] }: Request): boolean =>
  signIn === 'fresh' || Object.keys(headers).some(isSecretHeader) || query.some(({ isCredential }) => isCredential);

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
  const credentials = unauthorised && hasCredentials(request);
  return classify(
    judged,
    { settings, history, exit, credentials, conditional: request.conditional },
    Date.now(),
    Math.random,
  );
}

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
import type { Attempt } from './attempt.ts';
import { withPermit } from './permit.ts';
import { withQuery } from './query.ts';
import { largeWithoutEchoes, withoutEchoes } from './query-echoes.ts';
import { waitFor } from './refusals.ts';
import { judgeExits, reportOf } from './report.ts';
import type { OutgoingRequest, RoundTrip, SendOutcome } from './round-trip.ts';
import { signatureFor } from './signature.ts';

/** A gateway has exits without number. */
const GATEWAY_EXITS = 1000;
/** A server may well hang up on a download that we have kept paused for this long. */
const LONG_PAUSE_MS = 5000;
const RESOLVER_WAIT_MS = 1000;

/** Sends one request under a permit, classifies the reply, and tells the gate. It follows no redirect. */
export async function send(attempt: Attempt, request: OutgoingRequest): Promise<SendOutcome> {
  const route = attempt.routeOf(request.url);
  const { result, pausedMs } = await withPermit<SendOutcome>(attempt, request, route, async (permit) => {
    const prevented = request.beforeSend && (await request.beforeSend());
    if (prevented) return { result: prevented };
    const roundTrip = await transmit(attempt, request, route, permit);
    if ('type' in roundTrip) return { result: roundTrip };
    const outcome = Object.assign(outcomeOf(attempt, roundTrip), { roundTrip });
    // A host whose download goes on is serving it, so its breaker must not open.
    if (outcome.type === 'fault' && request.download?.goesOnAfter(roundTrip.reply)) outcome.host = null;
    return { result: outcome, report: reportOf(attempt, outcome) };
  });
  if (!('roundTrip' in result)) return result;
  result.roundTrip.pausedMs = pausedMs;
  if (result.roundTrip.exit) await judgeExits(attempt, result);
  const { session } = attempt;
  // HTTPS_PROXY and HTTP_PROXY depend on each request's URL, so a session that takes them keeps to no exit.
  const isUnrouted = attempt.routeName === 'direct' && STANDARD_PROXIES.includes(route.name);
  const [kept, exit] = isUnrouted ? [DIRECT, DIRECT.exits[0]] : [route, result.roundTrip.permit.ask.exit];
  if (session && kept.name === attempt.routeName)
    session.bind(result, kept, exit as Exit, attempt.runtime.controls.now());
  const arrived = result.type !== 'fault' || result.mayHaveArrived;
  if (session && arrived && !request.repeatable && request.purpose !== 'resource') session.state.unsafe = true;
  return result;
}

async function transmit(
  attempt: Attempt,
  request: OutgoingRequest,
  route: Route,
  permit: Permit,
): Promise<RoundTrip | NotSent> {
  const { runtime, run, spend, memory } = attempt;
  const { settings } = permit.ask;
  const exit = permit.ask.exit as Exit;
  attempt.exit = exit;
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
    download: request.download,
    exit,
    sessionId: attempt.session?.id,
    fresh: attempt.needsNewConnection(request.url.origin),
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
  attempt.bytesReceived += bytesReceived;
  attempt.durationMs += durationMs;

  const outcome = withoutEchoes(received, request.url, query);
  let reply = outcome;
  if (outcome.type === 'answer') {
    const cleaned = outcome.large && largeWithoutEchoes(outcome, outcome.large, request.url, query);
    if (cleaned) outcome.large = await request.download?.replace(cleaned);
    attempt.answered = true;
    runtime.selfCheck.answered();
  } else {
    const blame = await blameFor(attempt, outcome, request.url, permit);
    if (blame === 'unknown') return waitForResolver(request.url.host, outcome);
    if (blame === 'worker') reply = { ...outcome, kind: 'local' };
  }
  return { request, reply, permit, route, exit: exitUsed(attempt, route, permit, reply), durationMs, pausedMs: 0 };
}

async function blameFor(attempt: Attempt, failed: Failure, url: URL, permit: Permit): Promise<Blame> {
  if (failed.kind === 'cut_off' && attempt.memory.pausedMs > LONG_PAUSE_MS) return 'worker';
  return attempt.runtime.selfCheck.blame(failed, url, permit.answeredAgo, permit.ask.settings.breaker.give_up_seconds);
}

/** Only this host waits, and not the worker, which must go on to other names to learn whether any resolves. */
function waitForResolver(host: string, { message }: Failure): NotSent {
  const detail = `${message}, and no other name is known to resolve, so DNS may be down; this costs no attempt until breaker.give_up_seconds`;
  return waitFor(host, { cause: 'resolver', detail, ms: RESOLVER_WAIT_MS * (1 + Math.random()) });
}

function exitUsed({ session }: Attempt, route: Route, permit: Permit, reply: Reply): ExitUsed | null {
  const { id, key } = permit.ask.exit;
  if (key === null) return null;
  // A session may look for an exit that works until its first request has got through.
  const bound = session !== null && (session.exitId !== null || reply.type === 'answer');
  const others = bound ? 0 : route.gateway ? GATEWAY_EXITS : route.exits.length - 1;
  return { id, gateway: route.gateway, others, proven: permit.exit === 'proven', known: permit.exit !== 'new' };
}

const hasCredentials = ({ signIn, headers, query = [] }: OutgoingRequest): boolean =>
  signIn === 'fresh' || Object.keys(headers).some(isSecretHeader) || query.some(({ isCredential }) => isCredential);

function outcomeOf({ settings, history }: Attempt, { request, reply, exit }: RoundTrip): Success | Fault | Redirect {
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

import { STATUS_CODES } from 'node:http';
import { type Answer, type Failure, header, type Reason, type Reply, type Settings } from '@steadfetch/core';
import { backoffMs, hintedMs, type Random } from './backoff.ts';
import { hintOf, reportsRateLimit } from './hints.ts';
import type { History } from './history.ts';
import type { Fault, Remedy, Success } from './outcome.ts';

/** The proxy or API that carried a request. */
export interface ExitUsed {
  id: string;
  gateway: boolean;
  /** How many other exits the request may move to. A session has none. */
  others: number;
  /** The last that was heard of this exit was an answer. */
  proven: boolean;
  /** It has answered at some time. */
  known: boolean;
}

/** What is known about a request beside its reply. */
export interface Circumstances {
  settings: Settings;
  history: History;
  /** Null where the request went direct. */
  exit: ExitUsed | null;
  /** The request carried credentials, so a 401 says that they are wrong for every page. */
  credentials?: boolean;
  /** The request carried validators, so a 304 is a success. */
  conditional?: boolean;
}

/** This bounds the requests that a silent target gets while the exits are in doubt. */
const MOST_SUSPECTS = 3;
/** With these statuses a server says that it has not acted on the request. */
const NOT_ACTED_ON = new Set([408, 425, 429]);
/** Firewalls that serve a challenge in the page's place mark it with one of these headers. */
const CHALLENGE_HEADERS = ['x-amzn-waf-action', 'cf-mitigated'];

const stop = (reason: Reason): Remedy => ({ type: 'stop', reason });

export const isSuccess = (status: number): boolean => status >= 200 && status < 300;
export const canMove = (exit: ExitUsed | null): boolean => exit !== null && exit.others > 0;

/** Says whether a reply is the page. If it is not, says whose fault that is and what could mend it. */
export function classify(reply: Reply, known: Circumstances, wallClockMs: number, random: Random): Success | Fault {
  if (reply.type === 'failure') return withWait(classifyFailure(reply, known, wallClockMs), known, random);
  if (!isSuccess(reply.status) && !(reply.status === 304 && known.conditional))
    return withWait(classifyStatus(reply, known, wallClockMs), known, random);
  const challenge = CHALLENGE_HEADERS.find((name) => /challenge|captcha/i.test(header(reply.headers, name) ?? ''));
  if (!challenge) return { type: 'success', page: reply };
  return invalidContent(
    reply,
    `the site sent a challenge in place of the page (see its ${challenge} header)`,
    known,
    random,
  );
}

/** The fault of a 2xx that is not the page that was wanted, such as one that fails `expect`. */
export function invalidContent(answer: Answer, error: string, known: Circumstances, random: Random): Fault {
  const fault: Fault = {
    ...answered(answer, error, onAnotherExit('invalid_content', 'invalid_content', known)),
    run: 'failure',
  };
  return withWait(fault, known, random);
}

/** The user's parser failed. That is no fault of the host's, so it opens no breaker and tries no other exit. */
export const unreadableContent = (answer: Answer, error: string): Fault => ({
  ...answered(answer, error, stop('invalid_content')),
  layer: null,
});

const answered = (answer: Answer, error: string, remedy: Remedy): Fault => ({
  type: 'fault',
  remedy,
  layer: 'origin',
  error,
  answer,
  treatedAs: answer.status,
  mayHaveArrived: true,
  hint: null,
  waitMs: 0,
  host: 'healthy',
  run: null,
  exit: 'answered',
});

/** A final fault gets one more attempt where the policy's `rotate_on` lists it and there is another exit to take. */
const onAnotherExit = (key: number | 'invalid_content', reason: Reason, { settings, exit }: Circumstances): Remedy =>
  settings.rotate_on.includes(key) && canMove(exit) ? { type: 'once', reason } : stop(reason);

function classifyStatus(answer: Answer, known: Circumstances, wallClockMs: number): Fault {
  const { stop_statuses, retry_statuses } = known.settings;
  const hint = hintOf(answer, wallClockMs);
  const status = answer.status === 403 && (hint || reportsRateLimit(answer)) ? 429 : answer.status;
  const refusal = status === 429 || (status === 503 && hint !== null);
  const stops = stop_statuses.includes(status) || stop_statuses.includes(answer.status);
  const retried = !stops && (retry_statuses.includes(status) || retry_statuses.includes(answer.status));
  const final = stops ? stop('http_status') : onAnotherExit(status, 'http_status', known);
  const failed = status === 403 ? 'own_failure' : retried || status >= 500 ? 'failure' : 'healthy';
  const error = `HTTP ${answer.status} ${STATUS_CODES[answer.status] ?? ''}`.trim();
  return {
    ...answered(answer, error, retried ? { type: refusal ? 'wait' : 'retry' } : final),
    treatedAs: status,
    mayHaveArrived: !NOT_ACTED_ON.has(status),
    hint,
    host: refusal ? 'refusal' : failed,
    run: status === 401 && known.credentials ? 'failure' : null,
  };
}

/**
 * Through a proxy, a hang-up or silence may be the proxy's or the target's, so another exit is tried to find out which.
 * Inside a tunnel, an exit that was answering a moment ago is trusted, unless this is the URL's last attempt. A gateway's
 * exits cannot be told apart, so it is doubted only once, and only before the request was sent.
 */
function doubtsExit({ kind, sent }: Failure, { exit, history, settings }: Circumstances): boolean {
  const suspects = history.suspects?.length ?? 0;
  if (!exit || suspects >= Math.min(exit.others, MOST_SUSPECTS)) return false;
  if (exit.gateway) return !sent && suspects === 0;
  const isLastAttempt = (history.tries ?? 0) + 1 >= settings.max_attempts;
  return !exit.proven || (suspects === 0 && (kind === 'proxy_silent' || isLastAttempt));
}

function classifyFailure(failure: Failure, known: Circumstances, wallClockMs: number): Fault {
  const { kind, reply } = failure;
  const { exit, history } = known;
  const network: Fault = {
    type: 'fault',
    remedy: { type: 'retry' },
    layer: 'network',
    error: failure.message,
    answer: reply ?? null,
    treatedAs: null,
    mayHaveArrived: failure.sent,
    hint: null,
    waitMs: 0,
    host: failure.timedOut ? 'own_failure' : 'failure',
    run: null,
    exit: null,
  };
  const hint = reply ? hintOf(reply, wallClockMs) : null;
  const proxy: Fault = { ...network, remedy: { type: 'free' }, layer: 'proxy', host: null };
  // A proxy's word that the target is out of reach counts against the host only once a second exit has said so too.
  const confirmed = history.noTarget !== undefined && (history.noTarget !== exit?.id || exit.gateway || !canMove(exit));
  const noTarget: Fault = { ...proxy, remedy: { type: 'retry' }, host: confirmed ? network.host : null };

  switch (kind) {
    case 'refused':
    case 'unreachable':
    case 'resolver':
    case 'cut_off':
      return network;
    case 'reset':
    case 'silent':
      return { ...(doubtsExit(failure, known) ? proxy : network), exit: 'suspect' };
    case 'dns':
      return { ...network, remedy: { type: 'once', reason: 'dns' } };
    case 'tls':
      return { ...network, remedy: stop(kind) };
    case 'bad_response':
      return { ...network, remedy: stop(kind), layer: 'origin', host: null };
    case 'too_large':
    case 'too_many_redirects':
      return { ...network, remedy: stop(kind), layer: 'origin', host: 'healthy', exit: 'answered' };
    case 'blocked_address':
      return { ...network, remedy: stop(kind), host: null };
    case 'local':
      return { ...network, remedy: { type: 'hand_back' }, layer: null, host: null };
    case 'proxy_silent':
      if (doubtsExit(failure, known)) return { ...proxy, exit: 'suspect' };
      if (!exit?.known) return { ...proxy, exit: 'down' };
      return { ...(failure.sent ? network : noTarget), exit: 'suspect' };
    case 'proxy_no_target':
      return noTarget;
    case 'proxy_refused':
      return { ...proxy, remedy: stop(kind) };
    case 'proxy_unreachable':
      return { ...proxy, exit: 'down' };
    case 'proxy_auth':
      return { ...proxy, exit: 'stopped' };
    case 'host_limited':
      return { ...proxy, remedy: { type: 'wait' }, treatedAs: 429, host: 'refusal', exit: 'answered', hint };
    case 'route_limited':
      return { ...proxy, exit: 'limited', hint };
  }
}

/** Draws the wait here and not in `decide`, because the gate must hear of a pause as the permit is given back. */
function withWait(fault: Fault, { settings, history }: Circumstances, random: Random): Fault {
  const refused = fault.host === 'refusal' || fault.exit === 'limited';
  if (!refused && fault.remedy.type !== 'retry' && fault.remedy.type !== 'once') return fault;
  const hinted = fault.hint && hintedMs(fault.hint.seconds, random);
  if (refused && hinted !== null) return { ...fault, waitMs: hinted };
  return {
    ...fault,
    waitMs: Math.max(hinted ?? 0, backoffMs(settings, history.tries ?? 0, history.lastWaitMs, random)),
  };
}

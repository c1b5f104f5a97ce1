import { STATUS_CODES } from 'node:http';
import type { Answer, Failure, Layer, Outcome, Reason, Settings } from '@steadfetch/core';
import { type Hint, hintOf } from './hints.ts';
import type { History } from './history.ts';

/** The exit that a request took, where it did not go direct. */
export interface Way {
  exit: string;
  gateway: boolean;
  /** How many other exits the request may move to. A session has none. */
  others: number;
  /** The last that was heard of this exit was an answer. */
  proven: boolean;
  /** It has answered at some time. */
  known: boolean;
}

/** What is known about a request beside its outcome. */
export interface Circumstances {
  settings: Settings;
  history: History;
  way: Way | null;
  /** It carried credentials, so a 401 says that they are wrong for every page. */
  credentials?: boolean;
  /** It carried validators, so a 304 is a success. */
  conditional?: boolean;
  /** Why a 2xx is not the page that was wanted. */
  invalid?: string | null;
}

export type Remedy =
  | { type: 'none' }
  | { type: 'stop'; reason: Reason }
  /** One more attempt, then `reason`. */
  | { type: 'once'; reason: Reason }
  | { type: 'retry' }
  /** The whole host waits, then the URL is tried again. */
  | { type: 'pause' }
  /** Not the URL's fault: again at once, at no cost to its attempts. */
  | { type: 'free' };

/** One outcome's meaning for the URL, the host and the exit. */
export interface Verdict {
  remedy: Remedy;
  layer: Layer | null;
  error: string | null;
  hint: Hint | null;
  /** `refusal` asks us to slow down. */
  host: 'healthy' | 'failure' | 'refusal' | null;
  /** The host as this run alone sees it, with its own credentials and expectations. */
  run: 'healthy' | 'failure' | null;
  exit: 'answered' | 'suspect' | 'down' | 'stopped' | 'limited' | null;
}

/** Bounds the requests that a silent target gets while the exits are in doubt. */
const MOST_SUSPECTS = 3;

const stop = (reason: Reason): Remedy => ({ type: 'stop', reason });

export const isSuccess = (status: number): boolean => status >= 200 && status < 300;
export const canMove = (way: Way | null): boolean => way !== null && way.others > 0;

function classifyAnswer(answer: Answer, known: Circumstances, wallClockMs: number): Verdict {
  const { status } = answer;
  const { settings, invalid } = known;
  const rotating = (key: number | 'invalid_content', reason: Reason): Remedy =>
    settings.rotate_on.includes(key) && canMove(known.way) ? { type: 'once', reason } : stop(reason);

  if (isSuccess(status) || (status === 304 && known.conditional)) {
    return {
      remedy: invalid ? rotating('invalid_content', 'invalid_content') : { type: 'none' },
      layer: invalid ? 'origin' : null,
      error: invalid || null,
      hint: null,
      host: 'healthy',
      run: invalid ? 'failure' : 'healthy',
      exit: 'answered',
    };
  }

  const hint = hintOf(answer, wallClockMs);
  const refusal = status === 429 || (status === 503 && hint !== null);
  const stops = settings.stop_statuses.includes(status);
  const retried = !stops && settings.retry_statuses.includes(status);
  const final = stops ? stop('http_status') : rotating(status, 'http_status');
  return {
    remedy: retried ? { type: refusal ? 'pause' : 'retry' } : final,
    layer: 'origin',
    error: `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim(),
    hint,
    host: refusal ? 'refusal' : retried || status === 403 || status >= 500 ? 'failure' : 'healthy',
    run: status === 401 && known.credentials ? 'failure' : null,
    exit: 'answered',
  };
}

/**
 * Through a proxy, a hang-up or silence may be either side's, and another exit is asked to settle it. Inside a tunnel,
 * an exit that was answering a moment ago is believed, unless the URL's last attempt hangs on that. A gateway's exits
 * cannot be told apart.
 */
function doubtsExit({ kind, sent }: Failure, { way, history, settings }: Circumstances): boolean {
  const suspects = history.suspects?.length ?? 0;
  if (!way || suspects >= Math.min(way.others, MOST_SUSPECTS)) return false;
  if (way.gateway) return !sent && suspects === 0;
  return (
    !way.proven || (suspects === 0 && (kind === 'proxy_silent' || (history.tries ?? 0) + 1 >= settings.max_attempts))
  );
}

function classifyFailure(failure: Failure, known: Circumstances, wallClockMs: number): Verdict {
  const { kind, reply } = failure;
  const { way, history } = known;
  const network: Verdict = {
    hint: null,
    run: null,
    exit: null,
    remedy: { type: 'retry' },
    layer: 'network',
    error: failure.message,
    host: 'failure',
  };
  const proxy: Verdict = { ...network, remedy: { type: 'free' }, layer: 'proxy', host: null };
  const noTarget = (): Verdict => {
    const agreed = history.noTarget !== undefined && (history.noTarget !== way?.exit || way.gateway || !canMove(way));
    return { ...proxy, remedy: { type: 'retry' }, host: agreed ? 'failure' : null };
  };

  switch (kind) {
    case 'refused':
    case 'unreachable':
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
      return { ...proxy, layer: null };
    case 'proxy_silent':
      if (doubtsExit(failure, known)) return { ...proxy, exit: 'suspect' };
      if (!way?.known) return { ...proxy, exit: 'down' };
      return { ...(failure.sent ? network : noTarget()), exit: 'suspect' };
    case 'proxy_no_target':
      return noTarget();
    case 'proxy_refused':
      return { ...proxy, remedy: stop(kind) };
    case 'proxy_unreachable':
      return { ...proxy, exit: 'down' };
    case 'proxy_auth':
      return { ...proxy, exit: 'stopped' };
    case 'route_limited':
      return { ...proxy, exit: 'limited', hint: reply ? hintOf(reply, wallClockMs) : null };
  }
}

/** Says whose fault an outcome is, and what could mend it. */
export const classify = (outcome: Outcome, known: Circumstances, wallClockMs: number): Verdict =>
  outcome.type === 'answer'
    ? classifyAnswer(outcome, known, wallClockMs)
    : classifyFailure(outcome, known, wallClockMs);

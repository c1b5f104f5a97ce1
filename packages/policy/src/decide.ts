import type { DecisionName, Outcome, Reason, Settings } from '@steadfetch/core';
import { backoffMs, hintedMs, type Random } from './backoff.ts';
import { type Circumstances, canMove, classify, type Verdict } from './classify.ts';
import type { History } from './history.ts';

export interface Situation extends Circumstances {
  /** Sending the request twice does no harm. */
  repeatable: boolean;
  /** Before this request, the attempt made one that is unsafe to repeat, and another attempt would make it again. */
  pastUnsafe?: boolean;
}

export interface Now {
  /** The run's clock, which stands still while the run does. Deadlines are measured on it. */
  runMs: number;
  /** The run's clock when this attempt began. */
  startedMs: number;
  wallMs: number;
}

export type Next =
  | { type: 'store' }
  | { type: 'fail'; reason: Reason }
  /** The URL waits for `waitMs`. */
  | { type: 'backoff' }
  /** The URL goes as soon as its host and route allow. */
  | { type: 'again' };

export interface Decision extends Verdict {
  next: Next;
  name: DecisionName;
  /** The wait that was drawn: the URL's, or after a refusal the whole host's or route's. */
  waitMs: number;
  /** False where the attempt was not the URL's to pay for. */
  counts: boolean;
  history: History;
}

const IDEMPOTENT = new Set(['GET', 'HEAD', 'OPTIONS', 'TRACE', 'PUT', 'DELETE']);
const NOT_ACTED_ON = new Set([408, 425, 429]);

/** `headers` have lower-case names. */
export const isRepeatable = (method: string, headers: Record<string, string>): boolean =>
  IDEMPOTENT.has(method) || 'idempotency-key' in headers;

export const mayHaveArrived = (outcome: Outcome): boolean =>
  outcome.type === 'failure' ? outcome.sent : !NOT_ACTED_ON.has(outcome.status);

export const pastDeadline = (history: History, settings: Settings, runMs: number): boolean =>
  history.firstAt !== undefined && runMs > history.firstAt + settings.deadline_seconds * 1000;

function drawWait(verdict: Verdict, { settings, history }: Situation, random: Random): number {
  const refused = verdict.host === 'refusal' || verdict.exit === 'limited';
  if (!refused && verdict.remedy.type !== 'retry' && verdict.remedy.type !== 'once') return 0;
  const hinted = verdict.hint && hintedMs(verdict.hint.seconds, random);
  if (refused && hinted !== null) return hinted;
  return Math.max(hinted ?? 0, backoffMs(settings, history.tries ?? 0, history.lastWaitMs, random));
}

function afterFreeAttempt(verdict: Verdict, { history, way }: Situation): History {
  const suspects = verdict.exit === 'suspect' && way ? [...(history.suspects ?? []), way.exit] : history.suspects;
  return { ...history, exit: way?.exit, leave: true, fresh: true, suspects };
}

function afterAttempt(outcome: Outcome, verdict: Verdict, situation: Situation, waitMs: number, now: Now): History {
  const { history, way, settings } = situation;
  const refusals = (history.refusals ?? 0) + (verdict.host === 'refusal' ? 1 : 0);
  const status = outcome.type === 'answer' ? outcome.status : null;
  const listed = status !== null && settings.rotate_on.includes(status);
  // A limit is waited out where it was met, unless the policy opts in; then every second refusal moves.
  const leave =
    status === 429
      ? listed && refusals % 2 === 0
      : status === null || status >= 500 || listed || verdict.run === 'failure';
  return {
    tries: (history.tries ?? 0) + 1,
    firstAt: history.firstAt ?? now.startedMs,
    lastWaitMs: waitMs,
    exit: way?.exit,
    leave,
    fresh: leave && (status === null || canMove(way)),
    refusals,
    secondChance: history.secondChance || verdict.remedy.type === 'once',
    noTarget: verdict.layer === 'proxy' ? way?.exit : history.noTarget,
  };
}

/** What happens after one attempt. It does no I/O: the clock and the dice are arguments. */
export function decide(outcome: Outcome, situation: Situation, now: Now, random: Random): Decision {
  const { settings } = situation;
  const verdict = classify(outcome, situation, now.wallMs);
  const { remedy } = verdict;
  const waitMs = drawWait(verdict, situation, random);
  const unsafe = situation.pastUnsafe || (!situation.repeatable && mayHaveArrived(outcome));
  const counts = remedy.type !== 'free' || unsafe;
  const history = counts
    ? afterAttempt(outcome, verdict, situation, waitMs, now)
    : afterFreeAttempt(verdict, situation);
  const then = (name: DecisionName, next: Next): Decision =>
    Object.assign(verdict, { next, name, waitMs, counts, history });
  const fail = (name: DecisionName, reason: Reason): Decision => then(name, { type: 'fail', reason });

  if (remedy.type === 'none') return then('stored', { type: 'store' });
  if (remedy.type === 'stop') return fail('stop', remedy.reason);
  if (unsafe) return fail('stop', 'unsafe_to_retry');
  if (remedy.type === 'free') {
    if (verdict.exit === 'stopped') return then('stop_route', { type: 'again' });
    return then(verdict.exit === 'limited' ? 'backoff_same_policy' : 'rotate_route', { type: 'again' });
  }

  const exhausted = (history.tries ?? 0) >= settings.max_attempts;
  if (remedy.type === 'once' && (exhausted || situation.history.secondChance)) return fail('stop', remedy.reason);
  if (exhausted) return fail('give_up', 'attempts_exhausted');
  const tooLong = (verdict.hint?.seconds ?? 0) > settings.max_hint_seconds;
  if (tooLong || pastDeadline(history, settings, now.runMs + waitMs)) return fail('give_up', 'deadline_exceeded');

  const listed =
    outcome.type === 'answer' && (verdict.run === 'failure' || settings.rotate_on.includes(outcome.status));
  const name = listed && history.leave && canMove(situation.way) ? 'rotate_route' : 'backoff_same_policy';
  return then(name, { type: remedy.type === 'pause' ? 'again' : 'backoff' });
}

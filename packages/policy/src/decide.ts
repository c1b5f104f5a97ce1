import type { Block, DecisionName, Ending, Reason, Settings, Wait } from '@steadfetch/core';
import { type Circumstances, canMove } from './classify.ts';
import type { History } from './history.ts';
import type { Fault, NotSent, Outcome } from './outcome.ts';
import { type Interruption, interruptionBy, type SessionStep } from './session.ts';

export interface Situation extends Pick<Circumstances, 'settings' | 'history' | 'exit'> {
  /** Sending the last request twice does no harm. */
  repeatable: boolean;
  /** An earlier request of this attempt is unsafe to repeat, and another attempt would send it again. */
  pastUnsafe?: boolean;
  session?: SessionStep;
}

/** Times on the run's clock, which stands still while the run does. Deadlines are measured on it. */
export interface Now {
  runMs: number;
  /** When this attempt began. */
  startedMs: number;
}

/** What happens to a URL next. */
export type Decision<Page = unknown> = Next<Page> & {
  /** Null where no request was made, or only one that this worker's own fault spoilt. */
  attempt: Attempt | null;
  /** Set where the URL's session cannot go on as it is. */
  interruption?: Interruption;
};

type Next<Page> =
  | { type: 'store'; page: Page }
  | { type: 'fail' | 'skip'; ending: Ending }
  /** The URL fails, and so do its run's others that wait for `host` and begin with `prefix`. */
  | { type: 'fail_host'; host: string; prefix: string; ending: Ending }
  /** The URL's job is delayed. */
  | { type: 'backoff'; waitMs: number }
  /** The URL goes back to the ledger, and is claimed again as soon as its host and route allow. */
  | { type: 'requeue' }
  /** The URL goes back to the ledger, to wait for a host that turned it away. */
  | { type: 'wait'; host: string; wait: Wait | null; window: number | null }
  /** The run stops, and keeps its URLs. */
  | { type: 'block'; block: Block }
  /** The URL's session begins again from its first step. */
  | { type: 'restart' };

interface Attempt {
  /** The decision as evidence names it. */
  name: DecisionName;
  /** False where the route was at fault, so that the URL keeps all its attempts. */
  counts: boolean;
  /** What the URL's next attempt starts from. */
  history: History;
}

const IDEMPOTENT = new Set(['GET', 'HEAD', 'OPTIONS', 'TRACE', 'PUT', 'DELETE']);

/** `headers` have lower-case names. */
export const isRepeatable = (method: string, headers: Record<string, string>): boolean =>
  IDEMPOTENT.has(method) || 'idempotency-key' in headers;

export const pastDeadline = (history: History, settings: Settings, runMs: number): boolean =>
  history.firstAt !== undefined && runMs > history.firstAt + settings.deadline_seconds * 1000;

/** Says what follows an outcome. It does no I/O, and reads no clock. */
export function decide<Page>(outcome: Outcome<Page>, situation: Situation, now: Now): Decision<Page> {
  if (outcome.type === 'success')
    return { type: 'store', page: outcome.page, attempt: { name: 'stored', counts: true, history: situation.history } };
  const decision = outcome.type === 'fault' ? afterFault(outcome, situation, now) : withoutRequest(outcome);
  return situation.session ? inSession(decision, outcome, situation.session, situation.settings) : decision;
}

function withoutRequest(outcome: NotSent): Decision<never> {
  if (outcome.type === 'hand_back' || outcome.type === 'session_over') return { type: 'requeue', attempt: null };
  if (outcome.type !== 'host_down') return { ...outcome, attempt: null };
  const { host, layer, error } = outcome;
  if (outcome.onGiveUp === 'fail')
    return { type: 'fail_host', host, prefix: '', ending: { reason: 'circuit_open', layer, error }, attempt: null };
  const reason = `${host} stayed down past breaker.give_up_seconds (${error}), and on_give_up is block`;
  return { type: 'block', block: { cause: 'host_down', reason }, attempt: null };
}

function afterFault(fault: Fault, situation: Situation, now: Now): Decision<never> {
  const { remedy, layer, error, waitMs } = fault;
  const { settings } = situation;
  const unsafe = situation.pastUnsafe || (!situation.repeatable && fault.mayHaveArrived);
  if (remedy.type === 'hand_back' && !unsafe) return { type: 'requeue', attempt: null };
  if (remedy.type === 'free' && !unsafe) {
    const name =
      fault.exit === 'stopped' ? 'stop_route' : fault.exit === 'limited' ? 'backoff_same_policy' : 'rotate_route';
    return { type: 'requeue', attempt: { name, counts: false, history: afterFreeAttempt(fault, situation) } };
  }

  const history = afterCountedAttempt(fault, situation, now);
  const attempt = (name: DecisionName): Attempt => ({ name, counts: true, history });
  const fail = (name: DecisionName, reason: Reason): Decision<never> => ({
    type: 'fail',
    ending: { reason, layer, error },
    attempt: attempt(name),
  });
  if (remedy.type === 'stop') return fail('stop', remedy.reason);
  if (unsafe) return fail('stop', 'unsafe_to_retry');
  const exhausted = (history.tries ?? 0) >= settings.max_attempts;
  if (remedy.type === 'once' && (exhausted || situation.history.secondChance)) return fail('stop', remedy.reason);
  if (exhausted) return fail('give_up', 'attempts_exhausted');
  const hintTooLong = (fault.hint?.seconds ?? 0) > settings.max_hint_seconds;
  if (hintTooLong || pastDeadline(history, settings, now.runMs + waitMs)) return fail('give_up', 'deadline_exceeded');

  const rotates = asksToRotate(fault, settings) && history.leave && canMove(situation.exit);
  const retry = attempt(rotates ? 'rotate_route' : 'backoff_same_policy');
  // After a refusal the gate holds the whole host back, so the URL needs no wait of its own.
  return remedy.type === 'pause' ? { type: 'requeue', attempt: retry } : { type: 'backoff', waitMs, attempt: retry };
}

/** Invalid content is retried only where `rotate_on` lists it, so such a retry always takes another exit. */
const asksToRotate = ({ treatedAs, run }: Fault, settings: Settings): boolean =>
  treatedAs !== null && (run === 'failure' || settings.rotate_on.includes(treatedAs));

function afterFreeAttempt(fault: Fault, { history, exit }: Situation): History {
  const suspects = fault.exit === 'suspect' && exit ? [...(history.suspects ?? []), exit.id] : history.suspects;
  return { ...history, exit: exit?.id, leave: true, fresh: true, suspects };
}

function afterCountedAttempt(fault: Fault, { history, exit, settings }: Situation, now: Now): History {
  const { treatedAs: status } = fault;
  const refusals = (history.refusals ?? 0) + (fault.host === 'refusal' ? 1 : 0);
  // A rate limit is waited out on the exit that met it. If `rotate_on` lists 429, every second refusal moves on.
  const leave =
    status === 429
      ? asksToRotate(fault, settings) && refusals % 2 === 0
      : status === null || status >= 500 || asksToRotate(fault, settings);
  return {
    tries: (history.tries ?? 0) + 1,
    firstAt: history.firstAt ?? now.startedMs,
    lastWaitMs: fault.waitMs,
    exit: exit?.id,
    leave,
    fresh: leave && (status === null || canMove(exit)),
    refusals,
    secondChance: history.secondChance || fault.remedy.type === 'once',
    noTarget: fault.layer === 'proxy' ? exit?.id : history.noTarget,
  };
}

/** Where the outcome interrupts the URL's session, that changes what happens to the URL too. */
function inSession(
  decision: Decision<never>,
  outcome: Fault | NotSent,
  step: SessionStep,
  settings: Settings,
): Decision<never> {
  const ending = 'ending' in decision ? decision.ending : null;
  const interruption = interruptionBy(outcome, ending, step, settings);
  if (!interruption) return decision;
  const attempt: Attempt | null = decision.attempt && {
    ...decision.attempt,
    name: ending ? decision.attempt.name : 'stop',
  };
  if (interruption.type === 'restart') return { type: 'restart', attempt, interruption };
  if (ending) return { ...decision, interruption };
  if (interruption.type === 'renew') return { type: 'requeue', attempt, interruption };
  const error = `session ${step.name} was interrupted: ${interruption.why}`;
  const layer = 'layer' in outcome ? outcome.layer : null;
  return { type: 'fail', ending: { reason: 'session_interrupted', layer, error }, attempt, interruption };
}

import type { Block, Ending, Reason, Settings } from '@steadfetch/core';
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

/** What follows an outcome. The ledger's SQL uses the same verbs. */
export type Step<Page = unknown> = Verb<Page> & {
  /** Null where no request was made, or only one that this worker's own fault spoilt. */
  attempt: AttemptTaken | null;
  /** Set where the URL's session cannot go on as it is. */
  interruption?: Interruption;
};

type Verb<Page> =
  | { verb: 'store'; page: Page }
  /** `rejected` is a page to keep all the same. `others` are the run's URLs that fail with it: those that wait for `host` and begin with `prefix`. */
  | { verb: 'fail'; ending: Ending; rejected?: Page; others?: { host: string; prefix: string } }
  | { verb: 'skip'; ending: Ending }
  /** The URL backs off, in a job that is delayed. */
  | { verb: 'retry'; waitMs: number }
  /** The URL goes back to the ledger, and is claimed again when its host and route allow. With `block` its run stops. */
  | { verb: 'wait'; block?: Block }
  /** The URL's session begins again from its first step. */
  | { verb: 'restart' };

export interface AttemptTaken {
  /** False where the route was at fault, so that the URL keeps all its attempts. */
  counts: boolean;
  /** What the URL's next attempt starts from. */
  history: History;
  /** The next attempt takes another exit, or this exit is not used again by any. */
  exit?: 'rotated' | 'stopped';
  /** The URL would have been tried again, had it any attempts or time left. */
  exhausted?: true;
}

const IDEMPOTENT = new Set(['GET', 'HEAD', 'OPTIONS', 'TRACE', 'PUT', 'DELETE']);

/** `headers` have lower-case names. */
export const isRepeatable = (method: string, headers: Record<string, string>): boolean =>
  IDEMPOTENT.has(method) || 'idempotency-key' in headers;

export const pastDeadline = (history: History, settings: Settings, runMs: number): boolean =>
  history.firstAt !== undefined && runMs > history.firstAt + settings.deadline_seconds * 1000;

/** The retry policy, which also serves requests that are no URL of the ledger, such as robots.txt. `decide` builds on it. */
export function nextStep<Page>(outcome: Outcome<Page>, situation: Situation, now: Now): Step<Page> {
  if (outcome.type === 'success')
    return { verb: 'store', page: outcome.page, attempt: { counts: true, history: situation.history } };
  if (outcome.type === 'known') return { verb: 'store', page: outcome.page, attempt: null };
  const step = outcome.type === 'fault' ? afterFault(outcome, situation, now) : withoutRequest(outcome);
  return situation.session ? inSession(step, outcome, situation.session, situation.settings) : step;
}

function withoutRequest(outcome: NotSent): Step<never> {
  const attempt = null;
  switch (outcome.type) {
    case 'hand_back':
    case 'session_over':
    case 'wait':
      return { verb: 'wait', attempt };
    case 'block':
      return { verb: 'wait', block: outcome.block, attempt };
    case 'skip':
    case 'fail':
      return { verb: outcome.type, ending: outcome.ending, attempt };
    case 'fail_host':
      return { verb: 'fail', ending: outcome.ending, others: { host: outcome.host, prefix: outcome.prefix }, attempt };
    case 'host_down': {
      const { host, layer, error } = outcome;
      if (outcome.onGiveUp === 'fail')
        return {
          verb: 'fail',
          ending: { reason: 'circuit_open', layer, error },
          others: { host, prefix: '' },
          attempt,
        };
      const reason = `${host} stayed down past breaker.give_up_seconds (${error}), and on_give_up is block`;
      return { verb: 'wait', block: { cause: 'host_down', reason }, attempt };
    }
  }
}

function afterFault<Page>(fault: Fault & { rejected?: Page }, situation: Situation, now: Now): Step<Page> {
  const { remedy, layer, error, waitMs } = fault;
  const { settings } = situation;
  const unsafe = situation.pastUnsafe || (!situation.repeatable && fault.mayHaveArrived);
  if (remedy.type === 'hand_back' && !unsafe) return { verb: 'wait', attempt: null };
  if (remedy.type === 'free' && !unsafe) {
    const exit = fault.exit === 'stopped' ? 'stopped' : fault.exit === 'limited' ? undefined : 'rotated';
    return { verb: 'wait', attempt: { counts: false, history: afterFreeAttempt(fault, situation), exit } };
  }

  const history = afterCountedAttempt(fault, situation, now);
  const fail = (reason: Reason, exhausted?: true): Step<Page> => ({
    verb: 'fail',
    ending: { reason, layer, error },
    rejected: reason === 'invalid_content' ? fault.rejected : undefined,
    attempt: { counts: true, history, exhausted },
  });
  if (remedy.type === 'stop') return fail(remedy.reason);
  if (unsafe) return fail('unsafe_to_retry');
  const noneLeft = (history.tries ?? 0) >= settings.max_attempts;
  if (remedy.type === 'once' && (noneLeft || situation.history.secondChance)) return fail(remedy.reason);
  if (noneLeft) return fail('attempts_exhausted', true);
  const hintTooLong = (fault.hint?.seconds ?? 0) > settings.max_hint_seconds;
  if (hintTooLong || pastDeadline(history, settings, now.runMs + waitMs)) return fail('deadline_exceeded', true);

  const rotates = asksToRotate(fault, settings) && history.leave && canMove(situation.exit);
  const attempt: AttemptTaken = { counts: true, history, exit: rotates ? 'rotated' : undefined };
  // After a refusal the whole host waits, so the URL needs no backoff of its own.
  return remedy.type === 'wait' ? { verb: 'wait', attempt } : { verb: 'retry', waitMs, attempt };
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
function inSession<Page>(
  step: Step<Page>,
  outcome: Fault | NotSent,
  session: SessionStep,
  settings: Settings,
): Step<Page> {
  const ending = 'ending' in step ? step.ending : null;
  const interruption = interruptionBy(outcome, ending, session, settings);
  if (!interruption) return step;
  const { attempt } = step;
  if (interruption.type === 'restart') return { verb: 'restart', attempt, interruption };
  if (ending) return { ...step, interruption };
  if (interruption.type === 'renew') return { verb: 'wait', attempt, interruption };
  const error = `session ${session.name} was interrupted: ${interruption.why}`;
  const layer = 'layer' in outcome ? outcome.layer : null;
  return { verb: 'fail', ending: { reason: 'session_interrupted', layer, error }, attempt, interruption };
}

import { messageOf, type Outcome } from '@steadfetch/core';
import type { Report } from '@steadfetch/gate';
import { type Decision, decide, type Situation, type Way } from '@steadfetch/policy';
import { Halt } from './halt.ts';
import type { Step, Trip } from './trip.ts';

export interface Judgement extends Decision {
  /** How long the host is paused for, where this answer was a refusal. */
  pausedMs: number;
}

export interface Terms extends Partial<Omit<Situation, 'history' | 'way'>> {
  /** The run's clock when the attempt began. */
  startedMs?: number;
  /** Changes what the gate is told. */
  tell?: (decision: Decision) => Partial<Report>;
}

/** A gateway has exits without number. */
const GATEWAY_EXITS = 1000;

function wayOf({ session }: Trip, { route, exit, permit, outcome }: Step): Way | null {
  if (exit.key === null) return null;
  // A session may look for an exit that works until its first request has got through.
  const bound = session !== undefined && (session.exit !== undefined || outcome.type === 'answer');
  const others = bound ? 0 : route.gateway ? GATEWAY_EXITS : route.exits.length - 1;
  return {
    exit: exit.id,
    gateway: route.gateway,
    others,
    proven: permit.exit === 'proven',
    known: permit.exit !== 'new',
  };
}

/** Good news need not be waited for; Redis gets it in this order in any case. */
function tell({ runtime }: Trip, step: Step, report: Report): Promise<number> {
  const telling = runtime.gate.release(step.permit, report);
  telling.catch((error) => runtime.log.debug({ cause: messageOf(error) }, 'a permit was not released'));
  return telling;
}

/** Ends a step that was answered and is not the last of its attempt. `healthy` counts the answer for the host's breaker. */
export function pass(trip: Trip, step: Step, healthy: boolean): void {
  const host = healthy ? 'healthy' : null;
  const quiet = { run: null, error: null, layer: null, hint: null, waitMs: 0, refusals: 0 };
  void tell(trip, step, { ...quiet, host, exit: 'answered', latencyMs: step.durationMs });
}

/** Decides what follows a step, and gives its permit back with the verdict. The trip takes on the new history. */
export async function judge(trip: Trip, step: Step, terms: Terms = {}): Promise<Judgement> {
  const { runtime, history } = trip;
  const { permit, route, exit, request } = step;
  let outcome: Outcome = step.outcome;
  if (outcome.type === 'answer') runtime.selfCheck.answered(request.url, exit.key === null);
  else if (await runtime.selfCheck.isOwn(outcome, request.url, permit.answeredAgo))
    outcome = { ...outcome, kind: 'local' };

  const runMs = runtime.view.clockOf(trip.run);
  const situation: Situation = {
    settings: terms.settings ?? permit.ask.settings,
    repeatable: request.repeatable,
    credentials: terms.credentials,
    conditional: terms.conditional,
    invalid: terms.invalid,
    pastUnsafe: terms.pastUnsafe,
    history,
    way: wayOf(trip, step),
  };
  const decision = decide(
    outcome,
    situation,
    { runMs, startedMs: terms.startedMs ?? runMs, wallMs: Date.now() },
    Math.random,
  );
  const report: Report = {
    host: decision.host,
    run: decision.run,
    exit: decision.exit,
    error: decision.error,
    layer: decision.layer,
    hint: decision.hint,
    waitMs: decision.waitMs,
    refusals: history.refusals ?? 0,
    status: outcome.type === 'answer' ? outcome.status : undefined,
    latencyMs: outcome.type === 'answer' ? step.durationMs : undefined,
    ...terms.tell?.(decision),
  };
  const telling = tell(trip, step, report);
  const pausedMs = decision.error === null ? 0 : await telling;

  if (decision.exit) runtime.exits.heard(exit, decision.exit === 'answered');
  if (decision.exit === 'answered' && history.suspects && !route.gateway) {
    for (const suspect of route.exits.filter(({ id }) => id !== exit.id && history.suspects?.includes(id))) {
      await runtime.gate.blame(permit, suspect, 'it hung up or stayed silent where another exit got an answer');
    }
  }
  if (outcome.type === 'failure' && outcome.kind === 'local' && !decision.counts)
    throw new Halt({ type: 'wait', unsent: true });
  trip.history = decision.history;
  return Object.assign(decision, { pausedMs });
}

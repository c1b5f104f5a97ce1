import type { Ending, Settings } from '@steadfetch/core';
import type { Fault, NotSent } from './outcome.ts';

/** A URL as a step of its session. */
export interface SessionStep {
  /** Null for the session that `mode: sticky` gives a host. */
  name: string | null;
  url: string;
  method: string;
  /** The exit that the session keeps to, once one of its requests has got through. */
  exit: string | null;
  /** It has not restarted or broken before, and has sent nothing that is unsafe to repeat. */
  canRestart: boolean;
}

/** What becomes of a session that cannot go on as it is. */
export type Interruption =
  /** The URLs of `mode: sticky` do not depend on each other, so they go on in a new session. */
  | { type: 'renew' }
  | { type: 'restart' }
  /** The remaining steps fail. */
  | { type: 'end'; why: string };

/** Whether an outcome interrupts a session. `ending` is set where the step itself has failed or been skipped. */
export function interruptionBy(
  outcome: Fault | NotSent,
  ending: Ending | null,
  step: SessionStep,
  settings: Settings,
): Interruption | null {
  const why = causeOf(outcome, ending, step, settings);
  if (why === null) return null;
  if (step.name === null) return { type: 'renew' };
  const hostIsLost = outcome.type === 'fail_host' || outcome.type === 'host_down';
  const restarts = settings.on_session_interrupt === 'restart' && step.canRestart && !hostIsLost;
  return restarts ? { type: 'restart' } : { type: 'end', why };
}

function causeOf(
  outcome: Fault | NotSent,
  ending: Ending | null,
  step: SessionStep,
  settings: Settings,
): string | null {
  if (outcome.type === 'session_over') return outcome.why;
  const fault = outcome.type === 'fault' ? outcome : null;
  if (fault?.exit === 'down' && step.exit) return `it lost its exit ${step.exit} (${fault.error})`;
  // Later steps may depend on what a POST does. A status such as 401 says that the site has ended the session.
  const matters = step.method !== 'GET' || settings.stop_statuses.includes(fault?.answer?.status ?? 0);
  return ending && matters ? `its step ${step.url} failed (${ending.error ?? ending.reason})` : null;
}

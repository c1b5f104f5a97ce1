// The one decision about a URL of the ledger. It says all that is committed, does no I/O, and reads no clock.
import type { DecisionName, Json, Wait } from '@steadfetch/core';
import type { Checkpoint, Hop } from './checkpoint.ts';
import type { Outcome } from './outcome.ts';
import { type Now, nextStep, type Situation, type Step } from './step.ts';
import { pauseWait } from './waits.ts';

export interface UrlSituation extends Situation {
  /** What its job began with. */
  checkpoint: Checkpoint;
  progress: Progress;
  /** What the gate said of the host of its last request. Null if it made none. */
  lastHost: HostState | null;
  /** Its lane's other URLs may take other routes than its own. */
  mixedRoutes: boolean;
}

/** How far a job's requests have got. */
export interface Progress {
  hop: Hop;
  /** Those that its redirects have set. */
  cookies?: Json;
  /** One of the requests has been answered. */
  answered: boolean;
  /** A request that is unsafe to repeat may have been acted on, and has not been answered with a redirect. */
  sending?: boolean;
  refusedAt?: number;
}

export interface HostState {
  host: string;
  /** How many of its URLs should be jobs at once. */
  window: number;
  /** How long it is paused for, after a refusal. */
  pausedMs: number;
  /** The wait for its next turn under its rate, unless that is short enough to spend in a worker. */
  nextTurn: Wait | null;
}

/** `send` is no end of a job. It notes that a request which is unsafe to repeat is about to leave, in case the worker dies. */
export type Decision<Page = unknown> = (Step<Page> | { verb: 'send'; attempt: null; interruption?: undefined }) & {
  /** It adds one to the URL's attempts and to its run's requests. */
  counted: boolean;
  /** What the URL's next job starts from. */
  checkpoint: Checkpoint;
  /** What follows for the lane of a host: its new window, and a time in which it gets no jobs. A URL that waits goes there. */
  lane: { host: string; window: number | null; wait: Wait | null } | null;
  /** A URL that waits goes behind its lane's others, which may fare better. */
  toBack?: boolean;
};

/** How often a lane that waits for one of its routes looks for URLs that take another. */
const RECHECK_MS = 2000;

export function decide<Page>(outcome: Outcome<Page>, situation: UrlSituation, now: Now): Decision<Page> {
  const step = nextStep(outcome, situation, now);
  const turnedAway = outcome.type === 'wait' && step.verb === 'wait' ? outcome : null;
  const toBack = turnedAway?.wait?.cause === 'route' && situation.mixedRoutes;
  return Object.assign(step, {
    counted: countsAsAttempt(step, situation) && !situation.checkpoint.counted,
    checkpoint: checkpointAfter(step, outcome, situation, toBack),
    lane: turnedAway ? laneWithoutRequest(turnedAway, situation, toBack) : laneAfterRequest(step, outcome, situation),
    toBack,
  });
}

/** The decision to send a request that is unsafe to repeat. */
export function decideToSend(situation: Pick<UrlSituation, 'checkpoint' | 'progress' | 'history'>): Decision<never> {
  const checkpoint = { ...unfinished(situation), counted: situation.checkpoint.counted, sending: true };
  return { verb: 'send', attempt: null, counted: false, checkpoint, lane: null };
}

/** For a URL that was cancelled while its job was at work. A page or a final failure stands, and anything else leaves it cancelled. */
export function afterCancel<Page>(decision: Decision<Page>): Decision<Page> {
  const { verb, attempt, counted, checkpoint } = decision;
  if (verb === 'store' || verb === 'fail' || verb === 'skip') return { ...decision, lane: null };
  const ending = { reason: 'cancelled', layer: null, error: null } as const;
  const kept = verb === 'send' ? { hop: checkpoint.hop } : checkpoint;
  return { verb: 'skip', ending, attempt, counted, checkpoint: kept, lane: null };
}

/** An attempt that has to wait between two redirects counts at once, since a budget must hold while it waits. */
export const countsAsAttempt = (
  { attempt }: Pick<Step, 'attempt'>,
  { progress, checkpoint }: Pick<UrlSituation, 'progress' | 'checkpoint'>,
): boolean => (attempt ? attempt.counts : progress.answered || checkpoint.counted === true);

/** The documented word for a decision, which evidence and metrics use. */
export function decisionName({ verb, attempt, interruption }: Decision): DecisionName {
  if (verb === 'store') return 'stored';
  if (attempt?.exhausted) return 'give_up';
  if (verb === 'fail' || verb === 'skip' || interruption) return 'stop';
  return attempt?.exit === 'stopped' ? 'stop_route' : attempt?.exit ? 'rotate_route' : 'backoff_same_policy';
}

function checkpointAfter(step: Step, outcome: Outcome<unknown>, situation: UrlSituation, toBack: boolean): Checkpoint {
  const { checkpoint: before, progress, settings } = situation;
  const { hop, cookies } = progress;
  if (step.verb === 'restart') return {};
  if (step.verb !== 'retry' && step.verb !== 'wait') return { hop };
  if (step.attempt) {
    // A retry begins at the start, as a redirect's target may have expired, unless that would repeat an unsafe request.
    const counted = (before.counted && !step.attempt.counts) || undefined;
    return { history: step.attempt.history, counted, ...(hop.pastUnsafe && { hop, cookies }) };
  }
  const checkpoint = { ...unfinished(situation), sentToBack: before.sentToBack || toBack || undefined };
  if (outcome.type !== 'fault') return checkpoint;
  // With no attempt to show for it, the fault is this worker's own, and nothing unsafe was sent.
  return { ...checkpoint, sending: undefined, crashes: settings.render ? (before.crashes ?? 0) + 1 : before.crashes };
}

/** The checkpoint of an attempt that a later job is to take up where it stands. */
const unfinished = ({
  checkpoint: before,
  progress,
  history,
}: Pick<UrlSituation, 'checkpoint' | 'progress' | 'history'>): Checkpoint => ({
  history: before.history && history,
  counted: before.counted || progress.answered || undefined,
  sending: progress.sending || undefined,
  sentToBack: before.sentToBack,
  refusedAt: progress.refusedAt,
  crashes: before.crashes,
  ...(progress.hop.count > 0 && { hop: progress.hop, cookies: progress.cookies }),
});

function laneWithoutRequest(
  { host, window, wait }: Extract<Outcome, { type: 'wait' }>,
  { checkpoint }: UrlSituation,
  toBack: boolean,
): Decision['lane'] {
  if (!toBack) return { host, window, wait };
  // The lane waits for a route only when the URL comes round a second time, after the lane's other URLs.
  return { host, window, wait: wait && checkpoint.sentToBack ? { ...wait, recheck: RECHECK_MS } : null };
}

function laneAfterRequest(step: Step, outcome: Outcome<unknown>, { lastHost }: UrlSituation): Decision['lane'] {
  if (!lastHost || !step.attempt) return null;
  const { host, window, pausedMs, nextTurn } = lastHost;
  const refused = outcome.type === 'fault' && outcome.host === 'refusal' && step.verb === 'wait';
  return { host, window, wait: refused ? pauseWait(pausedMs) : nextTurn };
}

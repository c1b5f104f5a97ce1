import type { Answer, RouteType } from '@steadfetch/policy';
import type { Entry } from '@steadfetch/store';
import type { Hop } from './chain.ts';
import { evidenceOf } from './evidence.ts';
import type { Judgement } from './judge.ts';
import type { Reading } from './reading.ts';
import { pauseWait, rateWait } from './refusals.ts';
import { parkOf, sizeOf } from './stoppages.ts';
import type { Conclusion, Task } from './task.ts';
import type { Step, Trip } from './trip.ts';

/** An attempt that has been made and judged. */
export interface Made {
  trip: Trip;
  /** Its last step, and where that stood in its chain of redirects. */
  step: Step;
  hop: Hop;
  judgement: Judgement;
  reading: Reading | null;
  /** Its session had an exit before this attempt ended. */
  wasBound: boolean;
}

const NEXT = { store: 'ok', fail: 'failed', backoff: 'backoff', again: 'return' } as const;

function recordOf(
  { runtime, session, settings }: Task,
  { trip, step, judgement }: Made,
  answer: Answer | undefined,
): Partial<Entry> {
  const { request, route, exit, permit } = step;
  const { next } = judgement;
  const proxied: RouteType = route.type === 'proxy' ? (session ? 'sticky' : 'rotating') : route.type;
  const keeps = answer && (settings.evidence_on.includes(answer.status) || judgement.run === 'failure');
  return {
    decision: judgement.name,
    reason: next.type === 'fail' ? next.reason : undefined,
    layer: judgement.layer ?? undefined,
    error: judgement.error ?? undefined,
    counted: judgement.counts,
    host: request.url.host,
    http_status: answer?.status,
    retry_after: judgement.hint?.text.slice(0, 200),
    wait_ms: next.type === 'backoff' || next.type === 'again' ? judgement.waitMs : undefined,
    duration_ms: Math.round(trip.durationMs),
    bytes_received: trip.bytesReceived,
    at_ms: Math.round(runtime.view.now()),
    route_type: settings.render ? 'browser' : proxied,
    exit: exit.key === null ? undefined : exit.id,
    session_id: session?.id,
    session_scope: settings.session_scope ?? undefined,
    ...(keeps && evidenceOf(answer, request.headers, permit.ask.settings, runtime.env)),
  };
}

/** The host's window, and its wait if its next request cannot go soon. */
function paceOf(task: Task, { step: { permit, request, durationMs }, judgement }: Made): Partial<Entry> {
  const turnMs = permit.nextIn - (performance.now() - permit.grantedAt);
  const paused = judgement.host === 'refusal' && judgement.next.type === 'again';
  const wait = paused
    ? pauseWait(judgement.pausedMs)
    : rateWait(turnMs, permit, permit.ask, request.crawlDelay ?? null);
  const host_gate = request.url.host === task.job.host ? undefined : permit.ask.gate;
  return { host_gate, size: sizeOf(permit, durationMs), park: wait && parkOf(task, wait) };
}

/** What a step that did not succeed does to its session. */
function interruptionOf(task: Task, { step, judgement, wasBound }: Made, answer: Answer | undefined): Partial<Entry> {
  const { session, settings, job } = task;
  const failed = judgement.next.type === 'fail';
  if (session && wasBound && judgement.exit === 'down') {
    return {
      decision: 'stop',
      ...session.interrupt(`it lost its exit ${step.exit.id} (${judgement.error})`, settings, failed),
    };
  }
  const breaks = settings.stop_statuses.includes(answer?.status ?? 0) || task.method !== 'GET';
  return session && failed && breaks
    ? session.interrupt(`its step ${job.url} failed (${judgement.error})`, settings, true)
    : {};
}

/** Puts an attempt into the words of the ledger. */
export function conclude(task: Task, made: Made): Conclusion {
  const { step, hop, judgement, reading } = made;
  const { history } = judgement;
  // A retry begins at the start, as a redirect's target may have expired, unless that would repeat an unsafe request.
  task.memory = hop.pastUnsafe ? { ...task.memory, history, sending: undefined } : { history };
  const answer = step.outcome.type === 'answer' ? step.outcome : step.outcome.reply;
  const entry = Object.assign(task.entry(NEXT[judgement.next.type]), recordOf(task, made, answer), paceOf(task, made));
  if (!reading || reading.invalid !== undefined)
    return { entry: Object.assign(entry, interruptionOf(task, made, answer)) };
  const witness = hop.count === 0 && !task.claim?.request && !task.session?.name;
  return { entry: Object.assign(entry, reading.fields, { witness }), body: reading.body };
}

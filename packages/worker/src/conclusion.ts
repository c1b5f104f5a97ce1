import type { Answer, RouteType } from '@steadfetch/core';
import type { Entry } from '@steadfetch/store';
import type { Route } from '@steadfetch/transport';
import type { Hop } from './chain.ts';
import { evidenceOf, scrubbedUrl } from './evidence.ts';
import type { Stoppage, Wait } from './halt.ts';
import type { Judgement } from './judge.ts';
import type { PageFields, Reading } from './reading.ts';
import { pauseWait, rateWait } from './refusals.ts';
import { parkOf, sizeOf, stop } from './stoppages.ts';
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

/** The host's wait, if its next request cannot go soon. */
function waitOf({ step: { permit, request }, judgement }: Made): Wait | undefined {
  if (judgement.host === 'refusal' && judgement.next.type === 'again') return pauseWait(judgement.pausedMs);
  const turnMs = permit.nextIn - (performance.now() - permit.grantedAt);
  return rateWait(turnMs, permit, permit.ask, request.crawlDelay ?? null);
}

function routeTypeOf({ settings, session }: Task, { type }: Route): RouteType {
  if (settings.render) return 'browser';
  return type === 'proxy' ? (session ? 'sticky' : 'rotating') : type;
}

/** One literal, and not parts that are merged: an object that gains this many fields one by one becomes a hash table. */
function entryOf(task: Task, made: Made, answer: Answer | undefined, prepaid: boolean, page?: PageFields): Entry {
  const { runtime, session, settings, spend, job } = task;
  const { trip, step, hop, judgement } = made;
  const { request, route, exit, permit } = step;
  const next = NEXT[judgement.next.type];
  const { host } = request.url;
  const keeps = answer && (settings.evidence_on.includes(answer.status) || judgement.run === 'failure');
  const evidence = keeps ? evidenceOf(answer, request.headers, permit.ask.settings, runtime.env) : undefined;
  const wait = waitOf(made);
  const { memory, residue, session_state } = task.keepsakes(next);
  return {
    id: job.ticket,
    at_step: task.step,
    next,
    reason: judgement.next.type === 'fail' ? judgement.next.reason : undefined,
    layer: judgement.layer ?? undefined,
    error: judgement.error ?? undefined,
    http_status: answer?.status,
    memory,
    residue,
    wait_ms: next === 'backoff' || next === 'return' ? judgement.waitMs : undefined,

    host,
    host_gate: host === job.host ? undefined : permit.ask.gate,
    size: sizeOf(permit, step.durationMs),

    decision: judgement.name,
    counted: judgement.counts && !prepaid,
    prepaid: (judgement.counts && prepaid) || undefined,
    duration_ms: Math.round(trip.durationMs),
    bytes_received: trip.bytesReceived,
    retry_after: judgement.hint?.text.slice(0, 200),
    route_type: routeTypeOf(task, route),
    exit: exit.key === null ? undefined : exit.id,
    session_id: session?.id,
    session_scope: settings.session_scope ?? undefined,
    response_headers: evidence?.response_headers,
    body_excerpt: evidence?.body_excerpt,
    at_ms: Math.round(runtime.view.now()),

    route: spend.route,
    bytes: spend.bytes,
    cost: spend.cost,

    final_url: page?.final_url && scrubbedUrl(page.final_url, settings, runtime.env),
    content_type: page?.content_type,
    data: page?.data,
    etag: page?.etag,
    last_modified: page?.last_modified,
    link: page?.link,
    recipe: page?.recipe,
    changed: page?.changed,
    witness: page && hop.count === 0 && !task.claim?.request && !session?.name,
    links: page?.links,
    links_later: page?.links_later,

    session_state,
    park: wait && parkOf(task, wait),
    unpark: job.probe,
  };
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
  const prepaid = task.memory.counted === true;
  const counted = (prepaid && !judgement.counts) || undefined;
  // A retry begins at the start, as a redirect's target may have expired, unless that would repeat an unsafe request.
  task.memory = hop.pastUnsafe ? { ...task.memory, history, counted, sending: undefined } : { history, counted };
  const answer = step.outcome.type === 'answer' ? step.outcome : step.outcome.reply;
  if (reading && reading.invalid === undefined)
    return { entry: entryOf(task, made, answer, prepaid, reading.fields), body: reading.body };
  return { entry: { ...entryOf(task, made, answer, prepaid), ...interruptionOf(task, made, answer) } };
}

/**
 * The entry for a job that was halted. If that was between two redirects, its attempt has begun: it is counted now,
 * since it may wait for long and a budget must hold meanwhile, and it leaves evidence if it ends here.
 */
export async function concludeHalted(task: Task, stoppage: Stoppage): Promise<Entry> {
  const { trip, session, settings, runtime } = task;
  const prepaid = task.memory.counted === true;
  if (!trip || !(trip.answered || prepaid)) return stop(task, stoppage);
  task.memory.counted = true;
  const entry = { ...(await stop(task, stoppage)), counted: !prepaid };
  if (entry.next !== 'failed' && entry.next !== 'skipped') return entry;
  return {
    ...entry,
    prepaid,
    decision: 'stop',
    duration_ms: Math.round(trip.durationMs),
    bytes_received: trip.bytesReceived,
    route_type: routeTypeOf(task, trip.route),
    exit: trip.exit?.key ? trip.exit.id : undefined,
    session_id: session?.id,
    session_scope: settings.session_scope ?? undefined,
    at_ms: Math.round(runtime.view.now()),
  };
}

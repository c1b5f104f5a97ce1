import { setTimeout as sleep } from 'node:timers/promises';
import { type HostRules, registrableDomain, sharedPatternOf } from '@steadfetch/config';
import type { Settings } from '@steadfetch/core';
import { type Ask, MAX_SLEEP_MS, type Permit, type PermitReport } from '@steadfetch/gate';
import { domainConcurrencyOf, HAND_BACK, limitsOf, type NotSent, pausedDetail, stricter } from '@steadfetch/policy';
import type { Exit, Route } from '@steadfetch/transport';
import { type Attempt, waitingMs } from './attempt.ts';
import { outcomeOfRefusal, waitFor } from './refusals.ts';
import type { OutgoingRequest } from './round-trip.ts';

/** The longest that a request waits in place. */
const LONGEST_WAIT_MS = 60_000;

/**
 * Calls `use` with the gate's permit for one request, and gives the permit back whatever happens. `use` returns its own
 * result and what the gate should learn. `pausedMs` is how long the host is paused for after a fault.
 */
export async function withPermit<Result>(
  attempt: Attempt,
  request: OutgoingRequest,
  route: Route,
  use: (permit: Permit) => Promise<{ result: Result; report?: PermitReport }>,
): Promise<{ result: Result | NotSent; pausedMs: number }> {
  const permit = await acquire(attempt, request, route);
  if ('type' in permit) return { result: permit, pausedMs: 0 };

  let used: { result: Result | NotSent; report?: PermitReport } | undefined;
  let releasing: Promise<number>;
  try {
    // An operator may have acted while the gate was being asked.
    const obstacle = obstacleTo(attempt, request.url.host, route);
    used = obstacle ? { result: obstacle } : await use(permit);
  } finally {
    releasing = attempt.runtime.gate.release(permit, used?.report);
    // It fails only when this process stops during an outage of Redis, and the permit then lapses by itself.
    releasing.catch(() => {});
  }
  // A fault is waited for, so that a pause is in force before the URL is requeued. Redis keeps the order in any case.
  return { result: used.result, pausedMs: used.report?.error ? await releasing : 0 };
}

async function acquire(attempt: Attempt, request: OutgoingRequest, route: Route): Promise<Permit | NotSent> {
  for (let waitedMs = 0; ; ) {
    const answer = await ask(attempt, request, route);
    if (!('type' in answer) || answer.type !== 'wait' || !request.waitsInPlace) return answer;
    const ms = answer.wait ? (answer.wait.ms ?? Infinity) : 0;
    waitedMs += Math.max(ms, MAX_SLEEP_MS);
    if (waitedMs > LONGEST_WAIT_MS) return answer;
    await sleep(ms, undefined, { signal: request.signal ?? attempt.runtime.aborted });
  }
}

/** Asks the gate once for the host, and again for each exit that turns out to be resting. */
async function ask(attempt: Attempt, request: OutgoingRequest, route: Route): Promise<Permit | NotSent> {
  const { gate, controls, exits } = attempt.runtime;
  const { host } = request.url;
  for (;;) {
    const { version } = controls;
    const obstacle = obstacleTo(attempt, host, route);
    if (obstacle) return obstacle;
    const rules = (controls.peek(attempt.run.id) ?? attempt.run).rules.for(host);
    const exit = chooseExit(attempt, host, route, rules.settings);
    if ('type' in exit) {
      const ms = (exit.type === 'wait' && exit.wait?.ms) || 0;
      if (exit.type !== 'wait' || ms > MAX_SLEEP_MS) return exit;
      await sleep(ms + 1);
      continue;
    }
    const asked: Ask = {
      host,
      run: attempt.run.id,
      single: attempt.run.options.single,
      ageMs: waitingMs(attempt, host),
      settings: rules.settings,
      exit,
      probe: attempt.probe,
      ...strictestLimits(attempt, host, rules, request.crawlDelay),
    };
    const answer = await gate.acquire(asked);
    if (!answer.cause) return answer;
    if (answer.cause !== 'exit') return outcomeOfRefusal(answer, asked, request.crawlDelay);
    exits.noteRefusal(exit, answer, version);
  }
}

/** What stands in a request's way before any limit does: a shutdown, an outage, or something that an operator did. */
function obstacleTo(attempt: Attempt, host: string, route: Route): NotSent | null {
  const { controls, heartbeat, draining } = attempt.runtime;
  const run = attempt.hasNoJob ? attempt.run : controls.peek(attempt.run.id);
  // A worker that is stopping still finishes the redirects of an attempt that it has begun.
  if ((draining && !attempt.exit) || !heartbeat.healthy) return HAND_BACK;
  if (run?.queue !== attempt.run.queue || (run.state !== 'running' && !attempt.hasNoJob)) return HAND_BACK;

  const { paused } = run.rules.for(host).settings;
  const { version } = controls;
  if (paused || controls.isHostPaused(host))
    return waitFor(host, { cause: 'paused', detail: pausedDetail(host, paused), ms: null, version });
  if (!controls.isRoutePaused(route.name)) return null;
  const detail = `route ${route.name} is paused; to go on: steadfetch resume --route ${route.name}`;
  return waitFor(host, { cause: 'route', detail, ms: null, version });
}

/** The strictest limits of all the runs on the host, and its Crawl-delay. If one of the runs shares the limits, all do. */
function strictestLimits(
  attempt: Attempt,
  host: string,
  own: HostRules,
  crawlDelay: number | null,
): Pick<Ask, 'gate' | 'limits' | 'domain'> {
  let { gate } = own;
  let limits = limitsOf(own.settings);
  let concurrency = domainConcurrencyOf(own.settings);
  if (crawlDelay) limits = stricter(limits, { concurrency: Infinity, rate: 1 / crawlDelay });
  for (const id of (host === attempt.host && attempt.otherRuns) || []) {
    const other = attempt.runtime.controls.peek(id);
    if (other?.state !== 'running') continue;
    const theirs = other.rules.for(host);
    limits = stricter(limits, limitsOf(theirs.settings));
    concurrency = Math.min(concurrency, domainConcurrencyOf(theirs.settings));
    if (sharedPatternOf(theirs.gate) && (!sharedPatternOf(gate) || theirs.gate < gate)) gate = theirs.gate;
  }
  const name = registrableDomain(host);
  return { gate, limits, domain: name === null ? null : { name, concurrency } };
}

/** A session's own exit; else the exit that this attempt has been using; else the route's next. */
function chooseExit(attempt: Attempt, host: string, route: Route, settings: Settings): Exit | NotSent {
  const { session } = attempt;
  const { exits } = attempt.runtime;
  const unavailable = (wanted: Exit[]): NotSent =>
    exits.whyUnavailable(route, wanted, host, settings, waitingMs(attempt, host));
  if (!session?.exitId || route.name !== attempt.routeName) {
    const kept = attempt.exit && route.exits.includes(attempt.exit) && !exits.refusalOf(attempt.exit);
    return (kept ? attempt.exit : exits.choose(route, attempt.history)) ?? unavailable(route.exits);
  }
  const own = session.exitIn(route);
  const refusal = own && exits.refusalOf(own);
  // If a route's only exit is refused, the run is blocked instead, since corrected credentials mend that.
  const lost = !own || refusal?.state === 'resting' || (refusal?.state === 'stopped' && route.exits.length > 1);
  if (!lost) return refusal ? unavailable([own]) : own;
  const why = `it lost its exit ${session.exitId}${refusal?.error ? ` (${refusal.error})` : ''}`;
  return { type: 'session_over', why, layer: 'proxy' };
}

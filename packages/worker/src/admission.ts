import { setTimeout as sleep } from 'node:timers/promises';
import type { HostRules } from '@steadfetch/config';
import type { Settings } from '@steadfetch/core';
import { type Ask, PATIENCE_MS, type Permit } from '@steadfetch/gate';
import { limitsOf, pausedDetail, stricter } from '@steadfetch/policy';
import type { Exit, Route } from '@steadfetch/transport';
import { Halt, handBack } from './halt.ts';
import { haltFor } from './refusals.ts';
import { boundExit } from './session.ts';
import type { StepRequest, Trip } from './trip.ts';

/** The longest wait that a patient step sits out. */
const LONGEST_WAIT_MS = 60_000;

const mustStop = ({ runtime, exit }: Trip): boolean => (runtime.draining && !exit) || !runtime.pulse.healthy;

/** The host's rules as they are now, if nothing that an operator did stands in the way. */
function allowed(trip: Trip, host: string, route: Route): HostRules {
  const { view } = trip.runtime;
  const { anyState } = trip.errand;
  const run = anyState ? trip.run : view.peek(trip.run.id);
  if (mustStop(trip) || run?.queue !== trip.run.queue || (run.state !== 'running' && !anyState)) throw handBack();

  const rules = run.rules.for(host);
  const { paused } = rules.settings;
  const held = (cause: 'paused' | 'route', detail: string): Halt =>
    new Halt({ type: 'wait', host, wait: { cause, detail, ms: null, version: view.version } });
  if (paused || view.isHostPaused(host)) throw held('paused', pausedDetail(host, paused));
  if (!view.isRoutePaused(route.name)) return rules;
  throw held('route', `route ${route.name} is paused; to go on: steadfetch resume --route ${route.name}`);
}

/** The strictest of this run's limits, its rivals' and the Crawl-delay. If any of the runs shares the limits, all do. */
function strictest(
  { errand, runtime }: Trip,
  host: string,
  own: HostRules,
  crawlDelay: number | null,
): Pick<Ask, 'gate' | 'limits'> {
  let { gate } = own;
  let limits = limitsOf(own.settings);
  if (crawlDelay) limits = stricter(limits, { concurrency: Infinity, rate: 1 / crawlDelay });
  for (const id of (host === errand.host && errand.rivals) || []) {
    const rival = runtime.view.peek(id);
    if (rival?.state !== 'running') continue;
    const theirs = rival.rules.for(host);
    limits = stricter(limits, limitsOf(theirs.settings));
    if (theirs.gate !== host && (gate === host || theirs.gate < gate)) gate = theirs.gate;
  }
  return { gate, limits };
}

async function chooseExit(trip: Trip, host: string, route: Route, settings: Settings): Promise<Exit> {
  const { exits } = trip.runtime;
  const bound = route === trip.route ? trip.session?.exit : undefined;
  const own = bound && boundExit(route, bound);
  for (;;) {
    const bar = own && exits.barOf(own);
    // A route's only exit that is refused blocks the run instead, since corrected credentials mend that.
    const lost = !own || bar?.state === 'resting' || (bar?.state === 'stopped' && route.exits.length > 1);
    if (bound !== undefined && lost) {
      throw new Halt({ type: 'interrupt', why: `it lost its exit ${bound.id}${bar?.error ? ` (${bar.error})` : ''}` });
    }
    const current = own ?? (trip.exit && route.exits.includes(trip.exit) ? trip.exit : undefined);
    const exit = current && !exits.barOf(current) ? current : own ? undefined : exits.choose(route, trip.history);
    if (exit) return exit;
    const { ms, detail } = exits.outlook(route, own ? [own] : route.exits, settings, trip.ageAt(host));
    if (ms > PATIENCE_MS) throw new Halt({ type: 'wait', host, wait: { cause: 'route', detail, ms } });
    await sleep(ms + 1);
    allowed(trip, host, route);
  }
}

async function ask(trip: Trip, { url: { host }, crawlDelay = null }: StepRequest, route: Route): Promise<Permit> {
  const { gate, view, exits } = trip.runtime;
  for (;;) {
    const { version } = view;
    const rules = allowed(trip, host, route);
    const { settings } = rules;
    const exit = await chooseExit(trip, host, route, settings);
    const { gate: name, limits } = strictest(trip, host, rules, crawlDelay);
    const asked: Ask = {
      host,
      gate: name,
      run: trip.run.id,
      ageMs: trip.ageAt(host),
      settings,
      limits,
      exit,
      probe: trip.errand.probe,
    };
    const answer = await gate.acquire(asked);
    if (answer.cause === 'exit') exits.bar(exit, answer, version);
    else if (answer.cause) throw haltFor(answer, asked, crawlDelay);
    else {
      try {
        if (view.version !== version || mustStop(trip)) allowed(trip, host, route);
        return answer;
      } catch (error) {
        await gate.release(answer);
        throw error;
      }
    }
  }
}

/** A permit for one request, over an exit of `route`. Throws `Halt` where no request is to be made now. */
export async function admit(trip: Trip, request: StepRequest, route: Route): Promise<Permit> {
  for (let waitedMs = 0; ; ) {
    try {
      return await ask(trip, request, route);
    } catch (error) {
      const stoppage = error instanceof Halt ? error.stoppage : undefined;
      if (!request.patient || stoppage?.type !== 'wait' || !stoppage.host) throw error;
      const ms = stoppage.wait ? (stoppage.wait.ms ?? Infinity) : 0;
      waitedMs += Math.max(ms, PATIENCE_MS);
      if (waitedMs > LONGEST_WAIT_MS) throw error;
      await sleep(ms, undefined, { signal: request.signal ?? trip.runtime.aborted });
    }
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import { type Ask, PATIENCE_MS, type Permit } from '@steadfetch/gate';
import {
  type History,
  type Limits,
  limitsOf,
  type Outcome,
  pausedDetail,
  type Settings,
  stricter,
  type UrlJob,
} from '@steadfetch/policy';
import type { Exit, Request, Route } from '@steadfetch/transport';
import { Halt, handBack } from './halt.ts';
import type { BodyShare } from './memory.ts';
import { haltFor } from './refusals.ts';
import type { Runtime } from './runtime.ts';
import type { Run } from './view.ts';

export interface StepRequest extends Pick<Request, 'url' | 'method' | 'headers' | 'body' | 'repeatable' | 'read'> {
  maxBodyBytes?: number;
  crawlDelay?: number | null;
  /** It cannot be taken up later from the ledger, so even a long wait is spent in place. */
  patient?: boolean;
  /** Called when the request has its permit, just before it is sent. */
  beforeSend?: () => Promise<void>;
}

/** One request that was sent. Its permit is held until it is judged. */
export interface Step {
  request: StepRequest;
  outcome: Outcome;
  permit: Permit;
  exit: Exit;
  durationMs: number;
}

/** What a trip needs to know of the job that it is made for. */
export interface Errand extends Pick<UrlJob, 'host' | 'since' | 'rivals' | 'probe'> {
  /** It is a producer's, which also adds to a run that is finished, blocked or paused. */
  anyState?: true;
}

export interface Spend {
  bytes: number;
  cost: number;
}

/** The longest wait that a patient step sits out. */
const LONGEST_WAIT_MS = 60_000;

/** A series of requests over one exit of one route: an attempt with its redirects, or the reading of a robots.txt. */
export class Trip {
  history: History = {};
  /** Set where the trip belongs to a session, with the exit that the session is bound to, if any yet. */
  session?: { id: string; exit?: string };
  exit?: Exit;
  bytesReceived = 0;
  durationMs = 0;

  constructor(
    readonly runtime: Runtime,
    readonly run: Run,
    readonly errand: Errand,
    readonly route: Route,
    private readonly account: { spend: Spend; memory: BodyShare },
  ) {}

  /** A trip beside this one, on the same account, with an exit of its own and no session. */
  aside(): Trip {
    return new Trip(this.runtime, this.run, this.errand, this.route, this.account);
  }

  /** Permit, then send. Throws `Halt` where no request is to be made now. */
  async step(request: StepRequest): Promise<Step> {
    const { runtime, account } = this;
    const permit = await this.#admit(request);
    const { settings } = permit.ask;
    const exit = permit.ask.exit as Exit;
    this.exit = exit;
    try {
      await request.beforeSend?.();
      const exchange = await runtime.transport.send({
        url: request.url,
        method: request.method,
        headers: request.headers,
        body: request.body,
        repeatable: request.repeatable,
        read: request.read,
        exit,
        sessionId: this.session?.id,
        fresh: this.history.fresh && this.durationMs === 0,
        timeouts: settings.timeouts,
        maxBodyBytes: request.maxBodyBytes ?? settings.max_body_bytes,
        allowPrivate: this.run.rules.allowPrivate,
        signal: runtime.aborted,
        hold: account.memory.hold,
      });
      account.spend.bytes += exchange.bytesSent + exchange.bytesReceived;
      account.spend.cost += exchange.cost;
      this.bytesReceived += exchange.bytesReceived;
      this.durationMs += exchange.durationMs;
      return { request, outcome: exchange.outcome, permit, exit, durationMs: exchange.durationMs };
    } catch (error) {
      runtime.gate.release(permit).catch(() => {});
      throw error;
    } finally {
      account.memory.rest();
    }
  }

  /** How long `host` has had this run's URLs to take. */
  ageAt(host: string): number {
    return host === this.errand.host ? Math.max(0, this.runtime.view.now() - this.errand.since) : 0;
  }

  async #admit(request: StepRequest): Promise<Permit> {
    for (let waitedMs = 0; ; ) {
      try {
        return await this.#ask(request);
      } catch (error) {
        const stoppage = error instanceof Halt ? error.stoppage : undefined;
        if (!request.patient || stoppage?.type !== 'wait' || !stoppage.host) throw error;
        const ms = stoppage.wait ? (stoppage.wait.ms ?? Infinity) : PATIENCE_MS;
        waitedMs += Math.max(ms, PATIENCE_MS);
        if (waitedMs > LONGEST_WAIT_MS) throw error;
        await sleep(stoppage.wait ? ms : 0, undefined, { signal: this.runtime.aborted });
      }
    }
  }

  async #ask({ url: { host }, crawlDelay = null }: StepRequest): Promise<Permit> {
    const { gate, view, exits } = this.runtime;
    for (;;) {
      const { version } = view;
      const { settings, gate: name } = this.#allowed(host);
      const exit = await this.#chooseExit(host, settings);
      const limits = this.#limits(host, settings, crawlDelay);
      const ask: Ask = {
        host,
        gate: name,
        run: this.run.id,
        ageMs: this.ageAt(host),
        settings,
        limits,
        exit,
        probe: this.errand.probe,
      };
      const answer = await gate.acquire(ask);
      if (answer.cause === 'exit') exits.bar(exit, answer);
      else if (answer.cause) throw haltFor(answer, ask, crawlDelay);
      else {
        try {
          if (view.version !== version || this.#mustStop()) this.#allowed(host);
          return answer;
        } catch (error) {
          await gate.release(answer);
          throw error;
        }
      }
    }
  }

  #mustStop(): boolean {
    return (this.runtime.draining && !this.exit) || !this.runtime.pulse.healthy;
  }

  /** The host's rules as they are now, if nothing that an operator did stands in the way. */
  #allowed(host: string): { settings: Settings; gate: string } {
    const { view } = this.runtime;
    const run = this.errand.anyState ? this.run : view.peek(this.run.id);
    if (this.#mustStop() || run?.queue !== this.run.queue || (run.state !== 'running' && !this.errand.anyState))
      throw handBack();
    const rules = run.rules.for(host);
    const paused = (detail: string, cause: 'paused' | 'route'): Halt =>
      new Halt({ type: 'wait', host, wait: { cause, detail, ms: null } });
    if (rules.settings.paused || view.isHostPaused(host))
      throw paused(pausedDetail(host, rules.settings.paused), 'paused');
    const { name } = this.route;
    if (view.isRoutePaused(name))
      throw paused(`route ${name} is paused; to go on: steadfetch resume --route ${name}`, 'route');
    return rules;
  }

  /** The strictest of this run's limits, those of other runs on the host, and its Crawl-delay. */
  #limits(host: string, settings: Settings, crawlDelay: number | null): Limits {
    let limits = limitsOf(settings);
    if (crawlDelay) limits = stricter(limits, { concurrency: Infinity, rate: 1 / crawlDelay });
    for (const id of (host === this.errand.host && this.errand.rivals) || []) {
      const rival = this.runtime.view.peek(id);
      if (rival?.state === 'running') limits = stricter(limits, limitsOf(rival.rules.for(host).settings));
    }
    return limits;
  }

  async #chooseExit(host: string, settings: Settings): Promise<Exit> {
    const { exits } = this.runtime;
    const { route } = this;
    const bound = this.session?.exit;
    for (;;) {
      const own = bound === undefined ? undefined : route.exits.find((exit) => exit.id === bound);
      const bar = own && exits.barOf(own);
      // A route's only exit that is refused blocks the run instead, since corrected credentials mend that.
      if (
        bound !== undefined &&
        (!own || bar?.state === 'resting' || (bar?.state === 'stopped' && route.exits.length > 1))
      ) {
        throw new Halt({ type: 'interrupt', why: `it lost its exit ${bound}${bar?.error ? ` (${bar.error})` : ''}` });
      }
      const current = own ?? this.exit;
      const exit = current && !exits.barOf(current) ? current : own ? undefined : exits.choose(route, this.history);
      if (exit) return exit;
      const { ms, detail } = exits.outlook(route, own ? [own] : route.exits, settings);
      if (ms > PATIENCE_MS) throw new Halt({ type: 'wait', host, wait: { cause: 'route', detail, ms } });
      await sleep(ms + 1);
      this.#allowed(host);
    }
  }
}

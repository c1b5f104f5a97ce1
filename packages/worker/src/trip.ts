import type { Outcome, UrlJob } from '@steadfetch/core';
import type { Permit } from '@steadfetch/gate';
import type { History } from '@steadfetch/policy';
import type { Exit, Request, Route } from '@steadfetch/transport';
import { admit } from './admission.ts';
import type { BodyShare } from './memory.ts';
import type { Runtime } from './runtime.ts';
import type { Binding } from './session.ts';
import type { Run } from './view.ts';

export interface StepRequest
  extends Pick<Request, 'url' | 'method' | 'headers' | 'body' | 'repeatable' | 'read' | 'signal'> {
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
  route: Route;
  exit: Exit;
  durationMs: number;
}

/** What a trip needs to know of the job that it is made for. */
export interface Errand extends Pick<UrlJob, 'host' | 'since' | 'rivals' | 'probe'> {
  /** It is a producer's, which also adds to a run that is finished, blocked or paused. */
  anyState?: true;
}

/** What a job has spent. Where it took several routes, all is put down to the last that was not direct. */
export interface Spend {
  bytes: number;
  cost: number;
  route?: string;
}

export interface Outfit {
  route: Route;
  /** The route is the record's own or a session's proxy, and holds for every host. */
  pinned: boolean;
  spend: Spend;
  memory: BodyShare;
}

/** A series of requests that keep to one exit: an attempt with its redirects, or the reading of a robots.txt. */
export class Trip {
  history: History = {};
  /** Set where the trip belongs to a session, with the exit that the session is bound to, if any yet. */
  session?: { id: string; exit?: Binding };
  /** The exit of its last request, and of its last over its own route. */
  exit?: Exit;
  ownExit?: Exit;
  answered = false;
  bytesReceived = 0;
  durationMs = 0;
  /** The origins to which it has opened a new connection, as its history asks. */
  #renewed?: { history: History; origins: Set<string> };

  constructor(
    readonly runtime: Runtime,
    readonly run: Run,
    readonly errand: Errand,
    private readonly outfit: Outfit,
  ) {}

  get route(): Route {
    return this.outfit.route;
  }

  /** A trip beside this one, on the same account, with an exit of its own and no session. */
  aside(): Trip {
    return new Trip(this.runtime, this.run, this.errand, this.outfit);
  }

  /** How long `host` has had this run's URLs to take. */
  ageAt(host: string): number {
    return host === this.errand.host ? Math.max(0, this.runtime.view.now() - this.errand.since) : 0;
  }

  /** Permit, then send. Throws `Halt` where no request is to be made now. */
  async step(request: StepRequest): Promise<Step> {
    const { runtime } = this;
    const { spend, memory } = this.outfit;
    const route = this.#routeTo(request.url.host);
    const permit = await admit(this, request, route);
    const { settings } = permit.ask;
    const exit = permit.ask.exit as Exit;
    this.exit = exit;
    if (route === this.route) this.ownExit = exit;
    try {
      if (request.beforeSend) await request.beforeSend();
      const exchange = await runtime.transport.send({
        url: request.url,
        method: request.method,
        headers: request.headers,
        body: request.body,
        repeatable: request.repeatable,
        read: request.read,
        exit,
        sessionId: this.session?.id,
        fresh: this.history.fresh && this.#isFirstAt(request.url.origin),
        timeouts: settings.timeouts,
        maxBodyBytes: request.maxBodyBytes ?? settings.max_body_bytes,
        allowPrivate: this.run.rules.allowPrivate,
        signal: request.signal ?? runtime.aborted,
        hold: memory.hold,
      });
      spend.bytes += exchange.bytesSent + exchange.bytesReceived;
      spend.cost += exchange.cost;
      if (route.type !== 'direct' || !spend.route) spend.route = route.name;
      this.bytesReceived += exchange.bytesReceived;
      this.durationMs += exchange.durationMs;
      this.answered ||= exchange.outcome.type === 'answer';
      return { request, outcome: exchange.outcome, permit, route, exit, durationMs: exchange.durationMs };
    } catch (error) {
      runtime.gate.release(permit).catch(() => {});
      throw error;
    } finally {
      memory.rest();
    }
  }

  #isFirstAt(origin: string): boolean {
    // Each attempt of a trip that is used again has a history of its own.
    if (this.#renewed?.history !== this.history) this.#renewed = { history: this.history, origins: new Set() };
    const { origins } = this.#renewed;
    return origins.size < origins.add(origin).size;
  }

  /** A host for which the policy names a route is asked over that one, also by a redirect. Any other keeps the trip's. */
  #routeTo(host: string): Route {
    const { route, pinned } = this.outfit;
    const named = pinned ? null : this.run.rules.for(host).settings.route;
    return named === null || named === route.name ? route : this.runtime.exits.route(this.run, named);
  }
}

import { routeNameOf } from '@steadfetch/config';
import { hostOf, type Json, type Settings, type UrlJob } from '@steadfetch/core';
import type { History } from '@steadfetch/policy';
import type { Body, Claim, Entry } from '@steadfetch/store';
import type { Hop } from './chain.ts';
import type { BodyShare } from './memory.ts';
import type { Runtime } from './runtime.ts';
import { Session } from './session.ts';
import type { Spend, Trip } from './trip.ts';
import type { Run } from './view.ts';

/** What the ledger keeps for a URL between its jobs. */
export interface UrlMemory {
  history?: History;
  /** A request that is unsafe to repeat may be on its way. */
  sending?: boolean;
  /** Where its redirects had got to, with their cookies. */
  hop?: Hop;
  cookies?: Json;
  /** The attempt that those redirects belong to is already in the ledger's counts. */
  counted?: boolean;
  /** It has been put behind its lane's other URLs. */
  shelved?: boolean;
  /** Browsers that crashed on it. */
  crashes?: number;
}

/** The memory that a `retry` must begin with, so that it does not repeat a request that may have been acted on. */
export const residueOf = (hop: Hop | undefined, sending: boolean): string | undefined =>
  hop?.pastUnsafe || sending
    ? JSON.stringify({ hop: hop?.pastUnsafe ? hop : undefined, sending: sending || undefined })
    : undefined;

/** What a job ends in. */
export interface Conclusion {
  entry: Entry;
  body?: Body;
}

/** One job at one URL, with what has been spent on it. */
export class Task {
  readonly settings: Settings;
  readonly session: Session | null;
  /** The route that the URL would take by itself, whether its record names that, and the one that it takes. */
  readonly wantedRoute: string;
  readonly namesRoute: boolean;
  readonly routeName: string;
  readonly method: string;
  readonly spend: Spend = { bytes: 0, cost: 0 };
  readonly bodies: BodyShare;
  memory: UrlMemory;
  /** The claim's step, which each commit that keeps the claim advances. */
  step: number;
  /** Its attempt's requests. */
  trip?: Trip;

  /** `claim` is left out where the job says all that there is to know. */
  constructor(
    readonly runtime: Runtime,
    readonly job: UrlJob,
    readonly run: Run,
    readonly claim: Claim | undefined,
  ) {
    this.settings = run.rules.for(hostOf(job.url)).settings;
    this.wantedRoute = routeNameOf(claim?.request?.route, this.settings, Boolean(claim?.session), run.options);
    this.session = claim?.session ? new Session(claim.session, this.wantedRoute, run.rules) : null;
    this.namesRoute = claim?.request?.route !== undefined;
    this.routeName = (!this.session?.state.broken && this.session?.state.route) || this.wantedRoute;
    this.memory = (claim?.memory ?? {}) as UrlMemory;
    this.method = claim?.request?.method ?? 'GET';
    // Its session may not know: a worker stopped with such a request on its way, or a retry has begun it afresh.
    if (this.session && (this.memory.sending || this.memory.hop?.pastUnsafe)) this.session.state.unsafe = true;
    this.step = claim?.step ?? 0;
    this.bodies = runtime.memory.share();
  }

  /** The URL's memory and its session, as the ledger is to keep them after `next`. */
  keepsakes(next: Entry['next']): Pick<Entry, 'memory' | 'residue' | 'session_state'> {
    const goesOn = next === 'return' || next === 'backoff';
    const memory = goesOn ? JSON.stringify(this.memory) : undefined;
    // An empty memory is written only to replace one: the claim's, or the "sending" of an earlier step.
    const replaces = this.claim?.memory || this.step > 0;
    return {
      memory: memory !== '{}' || replaces ? memory : undefined,
      residue: next === 'ok' ? undefined : residueOf(this.memory.hop, goesOn && this.memory.sending === true),
      session_state: this.session?.state.exit || this.session?.state.unsafe ? this.session.save() : undefined,
    };
  }

  /** The entry for a job that ends with no attempt to report. */
  entry(next: Entry['next']): Entry {
    const { job, step, spend } = this;
    return { id: job.ticket, at_step: step, next, unpark: job.probe, ...spend, ...this.keepsakes(next) };
  }
}

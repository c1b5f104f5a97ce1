// What passes between the gate and its Lua script. Times are milliseconds, on Redis's clock. Lua takes JSON's null
// for a true value, so what is absent is left undefined.
import type { Layer } from '@steadfetch/core';
import type { Sample } from '@steadfetch/policy';

/** Breakers belong to the host `name`. Limits belong to `gate`, which is the same unless hosts share their limits. */
export interface HostKeys {
  name: string;
  gate: string;
  /** The host's registrable domain. An address has none. */
  domain?: string;
}

/** The scopes of one run's breakers on a host. */
export interface RunScopes {
  requests: string;
  pages: string;
}

/** The part of a request that every op on its permit carries, with the configured limits. */
export interface Terms extends HostKeys {
  /** The run is one page for a caller that waits, so it gets no breakers of its own. */
  single?: boolean;
  id: string;
  scopes: RunScopes;
  concurrency: number;
  domainConcurrency?: number;
  rate?: number;
  /** This many failures in a row open a breaker. */
  failures: number;
  exit?: string;
  /** Its name in a route, and that route's digest, as in `pool#2@9f86d081884c`. */
  exitId?: string;
}

/** What an answer says of the host's quota: how many more requests it takes, and for how long that holds. */
export interface Quota {
  remaining: number;
  resetMs: number;
}

export interface RunVerdict {
  runVerdict?: 'healthy' | 'failure';
  cooldown?: number;
  error?: string;
  layer?: Layer;
}

export interface ReleaseOp extends RunVerdict, Partial<Pick<Grant, 'probe' | 'unreported'>> {
  op: 'release';
  terms: Terms;
  admitted: number;
  host?: 'healthy' | 'failure' | 'own_failure' | 'refusal';
  exitVerdict?: 'answered' | 'suspect' | 'down' | 'stopped' | 'limited';
  runVerdictFollows?: boolean;
  /** The request may have reached the host, so it counts against the host's quota. */
  sent?: boolean;
  quota?: Quota;
  /** Set for an answer, and not for a failure. */
  latency?: number;
  pause?: number;
  hint?: number;
}

export type Op =
  | { op: 'acquire'; terms: Terms; age: number; maxSleep: number; giveUp: number; probe?: boolean }
  | ReleaseOp
  | ({ op: 'reportRun'; terms: Terms; probe: boolean } & RunVerdict)
  | { op: 'blameExit'; terms: Terms; admitted: number; error: string }
  | { op: 'renew'; terms: Terms }
  | ({ op: 'setPace'; terms: HostKeys; pace?: string; pause?: number } & Partial<EffectiveLimits>)
  | { op: 'abandon'; terms: HostKeys; scope: string }
  | { op: 'resetBreakers'; terms: HostKeys; scopes: RunScopes }
  | { op: 'inspect'; terms: HostKeys };

/** The stricter of the configured and the learnt limits, and how fast the host answers. */
export interface EffectiveLimits {
  concurrency: number;
  rate?: number;
  latency?: number;
  /** See `Pace.burst`. */
  burst?: number;
}

export interface Grant extends EffectiveLimits {
  cause?: undefined;
  admitted: number;
  inFlight: number;
  /** This is the one request that an open breaker lets through. */
  probe: boolean;
  /** The breaker that it probes is that of the run's pages. */
  forRun: boolean;
  /** A `new` exit has never answered. A `known` one has, and a `proven` one has not failed since. */
  exit?: 'new' | 'known' | 'proven';
  /** How many requests had by then ended with no word on the host's quota. */
  unreported: number;
  /** How long until the rate allows the next request. */
  nextIn: number;
  /** How long ago the host last gave any worker a good answer. */
  answeredAgo?: number;
}

interface LimitRefusal {
  cause: 'retry_after' | 'rate' | 'concurrency';
  /** The request has a place in the gate's queue, and should ask again. */
  queued?: boolean;
  /** The seconds that the host asked us to wait. */
  hint?: number;
}

interface BreakerRefusal {
  cause: 'breaker_open';
  /** `host`, or one of a run's scopes. */
  scope: string;
  /** How many probes have failed. */
  round: number;
  /** How long it has been open. It is absent while a probe could still close it. */
  down?: number;
  error: string;
  layer?: Layer;
}

export interface ExitRefusal {
  cause: 'exit';
  state: 'stopped' | 'resting' | 'limited' | 'trial';
  wait: number;
  down?: number;
  error?: string;
}

export type Refusal = EffectiveLimits & { wait: number } & (LimitRefusal | BreakerRefusal | ExitRefusal);

export interface PaceInput {
  sample: Omit<Sample, 'ceiling' | 'incident'>;
  isIncident?: boolean;
  pace?: string;
}

export interface Released {
  pausedFor: number;
  /** Set when the pace controller is due to run. */
  paceInput?: PaceInput;
}

interface BreakerCounts {
  /** The failures in a row. */
  failures: number;
  /** Raises the number of failures that open it, after broken pages on a healthy host have done so. */
  multiplier?: number;
  error?: string;
  layer?: Layer;
}

interface BreakerTimes {
  /** When it opened, or from round 1 on, when its first probe failed. */
  openedAt: number;
  /** How many probes have failed, and when the last one did. */
  round: number;
  failedAt?: number;
  /** When the next probe is due. */
  probeAt: number;
  /** When its waiting URLs were given up. */
  abandonedAt?: number;
}

/** An open breaker lets nothing through until its probe is due. A half-open one waits for that probe's verdict. */
export type TrippedBreaker = BreakerCounts &
  BreakerTimes &
  ({ state: 'open' } | { state: 'half_open'; probe: { id: string; sentAt: number } });

export type Breaker = (BreakerCounts & { state: 'closed' }) | TrippedBreaker;

/** The part of a host's state that is kept in Postgres, as `hosts.memory`. lua/state.lua explains the fields. */
export interface SavedState {
  pausedUntil?: number;
  hint?: number;
  rate?: number;
  concurrency?: number;
  pace?: string;
  breakers?: Record<string, Breaker>;
}

export interface Inspection extends SavedState {
  inFlight: number;
  latency?: number;
  now: number;
}

export interface ExitHealth {
  /** When each route last used it, by `exitId`. */
  listings?: Record<string, number>;
  failures: number;
  seenAt: number;
  answeredAt?: number;
  restUntil?: number;
  limited?: boolean;
  stopped?: boolean;
  /** When an operator last reset it. Faults of requests that were sent before then are ignored. */
  forgivenAt?: number;
  error?: string;
}

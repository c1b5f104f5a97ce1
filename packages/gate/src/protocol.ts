// What passes between the gate and its Lua script. Times are milliseconds, on Redis's clock. Lua takes JSON's null
// for a value, so what is absent is left undefined.
import type { Layer } from '@steadfetch/core';
import type { Sample } from '@steadfetch/policy';

export interface Place {
  /** The host, which has the breakers. */
  name: string;
  /** The name under which it is limited. */
  gate: string;
}

/** The terms of one request, as both asking and releasing need them. */
export interface Terms extends Place {
  id: string;
  run: string;
  concurrency: number;
  rate?: number;
  failures: number;
  exit?: string;
  exitId?: string;
}

export interface AskOp {
  op: 'ask';
  terms: Terms;
  /** How long the host has had this run's URLs. */
  age: number;
  patience: number;
  giveUp: number;
  probe?: boolean;
}

/** What an answer says of the host's quota: how many more requests it takes, and for how long that holds. */
export interface Quota {
  remaining: number;
  resetMs: number;
}

export interface ReleaseOp {
  op: 'release';
  terms: Terms;
  admitted: number;
  cooldown?: number;
  probe?: boolean;
  host?: 'healthy' | 'failure' | 'refusal';
  runVerdict?: 'healthy' | 'failure';
  /** The host answered, and `reportRun` will say whether the page was good. */
  runVerdictFollows?: boolean;
  /** The request may have reached the host, so it counts against the host's quota. */
  sent?: boolean;
  quota?: Quota;
  unreported?: number;
  exitVerdict?: 'answered' | 'suspect' | 'blamed' | 'down' | 'stopped' | 'limited';
  /** Set for an answer, and not for a failure. */
  latency?: number;
  pause?: number;
  hint?: number;
  error?: string;
  layer?: Layer;
}

export type Op =
  | AskOp
  | ReleaseOp
  | ({ op: 'reportRun' } & Pick<ReleaseOp, 'terms' | 'cooldown' | 'probe' | 'runVerdict' | 'error' | 'layer'>)
  | { op: 'renew'; terms: Terms }
  | { op: 'tune'; terms: Place; pace?: string; rate?: number; concurrency?: number; escorts?: number; floor?: number }
  | { op: 'abandon'; terms: Place; scope: string }
  | { op: 'forgive'; terms: Place; run: string }
  | { op: 'inspect'; terms: Place };

/** The limits in force, configured or learnt, and how fast the host answers. */
export interface Allowance {
  concurrency: number;
  rate?: number;
  latency?: number;
  escorts?: number;
}

export interface Grant extends Allowance {
  cause?: undefined;
  admitted: number;
  inFlight: number;
  /** This is the one request that an open breaker lets through. */
  probe: boolean;
  /** That breaker is the run's own, which its expectations or credentials opened. */
  forRun: boolean;
  /** Whether the exit has ever answered, and whether that is the last that was heard of it. */
  exit?: 'new' | 'known' | 'proven';
  /** How many requests had by then ended with no word on the host's quota. */
  unreported: number;
  /** When the rate allows the next request. */
  nextIn: number;
  /** How long ago the host last answered any worker well. */
  answeredAgo?: number;
}

export interface LimitRefusal extends Allowance {
  cause: 'retry_after' | 'rate' | 'concurrency';
  wait: number;
  /** The asker has a place in the line, and should ask again. */
  stays?: boolean;
  /** The seconds that the host asked for. */
  hint?: number;
}

export interface BreakerRefusal extends Allowance {
  cause: 'breaker_open';
  wait: number;
  scope: string;
  /** How many probes have failed. */
  round: number;
  /** How long it has been open; absent while a probe could still change that. */
  down?: number;
  error: string;
  layer?: Layer;
}

export interface ExitRefusal extends Allowance {
  cause: 'exit';
  state: 'stopped' | 'resting' | 'limited' | 'trial';
  wait: number;
  down?: number;
  error?: string;
}

export type Refusal = LimitRefusal | BreakerRefusal | ExitRefusal;

export interface Released {
  sample?: Omit<Sample, 'ceiling' | 'incident'>;
  incident?: boolean;
  pace?: string;
  pausedFor: number;
}

export interface Breaker {
  failures: number;
  opened?: number;
  probeAt?: number;
  round?: number;
  abandoned?: number;
  error?: string;
}

/** What outlives Redis. */
export interface Memory {
  pausedUntil?: number;
  hint?: number;
  rate?: number;
  concurrency?: number;
  pace?: string;
  /** By scope: `host`, or a run's id. */
  breakers?: Record<string, Breaker>;
}

export interface Inspection extends Memory {
  inFlight: number;
  latency?: number;
  now: number;
}

export interface ExitHealth {
  id: string;
  failures: number;
  seenAt: number;
  answeredAt?: number;
  restUntil?: number;
  limited?: boolean;
  stopped?: boolean;
  /** Faults of requests that were sent before this count for nothing. */
  forgivenAt?: number;
  error?: string;
}

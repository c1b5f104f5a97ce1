import type { Layer, Settings } from '@steadfetch/core';
import type { DomainLimit, Hint, Limits } from '@steadfetch/policy';
import type { Grant, Quota, ReleaseOp, RunVerdict, Terms } from './protocol.ts';

/** The request that a worker would like to send. */
export interface Ask {
  /** The run is one page for a caller that waits, so it gets no breakers of its own. */
  single?: boolean;
  host: string;
  /** The name whose limits apply: the host without `www.`, or one for all hosts of a target with `shared_limits`. */
  gate: string;
  /** The limit that the host shares with the other hosts of its registrable domain. */
  domain: DomainLimit | null;
  run: number;
  /** How long the host has had URLs of this run. */
  ageMs: number;
  settings: Settings;
  limits: Limits;
  exit: { id: string; key: string | null; routeDigest?: string };
  /** Whether the request may serve as the probe of an open breaker. */
  probe?: boolean;
}

/** The right to send one request now. It is a lease, which the gate renews until it is released. */
export interface Permit extends Grant {
  ask: Ask;
  terms: Terms;
  grantedAt: number;
}

/** What a request says of its run's own breaker, which failed expectations and refused credentials open. */
export interface RunReport {
  run?: RunVerdict['runVerdict'] | null;
  error?: string | null;
  layer?: Layer | null;
}

/** How a request ended. */
export interface PermitReport extends Omit<RunReport, 'run'> {
  /** `later` where it is not known until the page has been parsed. `Gate.reportRun` must then follow. */
  run?: RunReport['run'] | 'later';
  host: Required<ReleaseOp>['host'] | null;
  exit: Required<ReleaseOp>['exitVerdict'] | null;
  /** Set where the host answered. */
  status?: number;
  latencyMs?: number;
  quota?: Quota;
  hint: Hint | null;
  /** How long to pause the host, if it refused, or the exit, if that is rate-limited. */
  waitMs: number;
  /** How often the same URL was refused before. */
  refusals: number;
}

/** However long a host asks us to wait, it is asked again after a day, unless `max_hint_seconds` is longer. */
const DAY_SECONDS = 86_400;
/** These faults of an exit mean that the request never reached the host. */
const NOT_FORWARDED: PermitReport['exit'][] = ['down', 'stopped', 'limited'];

export const runVerdictOf = (
  { ask }: Permit,
  { run, error, layer }: Pick<PermitReport, keyof RunReport>,
): RunVerdict => ({
  runVerdict: run && run !== 'later' ? run : undefined,
  cooldown: ask.settings.breaker.cooldown_seconds * 1000,
  // The trip through a buffer replaces lone surrogates, which Lua's JSON parser refuses.
  error: error ? Buffer.from(error.slice(0, 500)).toString() : undefined,
  layer: layer ?? undefined,
});

export function releaseOp(permit: Permit, report?: PermitReport): ReleaseOp {
  const { terms, admitted, probe, unreported } = permit;
  if (!report) return { op: 'release', terms, admitted };
  const longestMs = Math.max(DAY_SECONDS, permit.ask.settings.max_hint_seconds + 1) * 1000;
  const { remaining = 0, resetMs = 0 } = report.quota ?? {};
  return {
    op: 'release',
    terms,
    admitted,
    probe,
    unreported,
    host: report.host ?? undefined,
    exitVerdict: report.exit ?? undefined,
    runVerdictFollows: report.run === 'later' || undefined,
    sent: !NOT_FORWARDED.includes(report.exit),
    // A quota that has reset already says nothing of the present window.
    quota:
      remaining >= 0 && resetMs > 0
        ? { remaining: Math.floor(Math.min(remaining, 1e9)), resetMs: Math.min(resetMs, longestMs) }
        : undefined,
    latency: report.latencyMs,
    pause: Math.min(report.waitMs, longestMs),
    hint: report.hint?.seconds,
    ...runVerdictOf(permit, report),
  };
}

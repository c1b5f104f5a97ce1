import type { Breaker, RunScopes, SavedState, TrippedBreaker } from './protocol.ts';

/**
 * Beside its breaker for the whole fleet, under the scope `host`, a host has two for each run. `requests` counts the
 * failures that another run may not meet, which are time-outs and 403s. `pages` counts failed expectations and
 * refused credentials.
 */
export const scopesOf = (run: number): RunScopes => ({ requests: `${run}/requests`, pages: String(run) });

const isTripped = (breaker: Breaker | undefined): breaker is TrippedBreaker =>
  breaker?.state === 'open' || breaker?.state === 'half_open';

/** The open and half-open breakers of a host that hold back any of these runs. */
export const trippedBreakers = ({ breakers }: SavedState, runs: number[]): TrippedBreaker[] =>
  ['host', ...runs.flatMap((run) => Object.values(scopesOf(run)))].map((scope) => breakers?.[scope]).filter(isTripped);

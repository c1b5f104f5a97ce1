import type { Settings } from '@steadfetch/core';

export interface Limits {
  concurrency: number;
  /** Requests a second. */
  rate: number | null;
}

/** How many requests at once the hosts of one registrable domain get together. */
export interface DomainLimit {
  name: string;
  concurrency: number;
}

export const limitsOf = (settings: Settings): Limits => ({
  concurrency: settings.max_concurrency,
  rate: settings.max_rate,
});

/** The hosts of a domain together get no fewer requests at once than one of them may have alone. */
export const domainConcurrencyOf = (settings: Settings): number =>
  Math.max(settings.max_domain_concurrency, settings.max_concurrency);

export const stricter = (a: Limits, b: Limits): Limits => ({
  concurrency: Math.min(a.concurrency, b.concurrency),
  rate: a.rate === null || b.rate === null ? (a.rate ?? b.rate) : Math.min(a.rate, b.rate),
});

/** About what passes between the end of one request and the arrival of its successor's job. */
const TURNAROUND_MS = 60;
const MOST_JOBS_PER_SLOT = 8;

/**
 * How many of a host's URLs should be jobs at once: what it can take now, and spares to cover the turnaround.
 * Spares wait in a worker, so only a fast host, where that wait is short, gets any.
 */
export function windowSize({ concurrency, rate }: Limits, latencyMs: number | null): number {
  const perSlot = latencyMs === null ? 1 : Math.min(MOST_JOBS_PER_SLOT, 1 + TURNAROUND_MS / Math.max(latencyMs, 1));
  const byConcurrency = Math.round(concurrency * perSlot);
  if (rate === null) return byConcurrency;
  // Until a first answer tells, the host is taken to be slow enough to need a second's worth.
  return Math.max(1, Math.min(byConcurrency, Math.ceil((rate * ((latencyMs ?? 1000) + 2 * TURNAROUND_MS)) / 1000)));
}

/**
 * Where in a host's waiting list a breaker's probe looks: the far end, then the middle, the quarters, and so on.
 * Broken pages stand together, so this soon finds good ones wherever they are.
 */
export function probePosition(round: number): number {
  let position = round === 0 ? 1 : 0;
  for (let bits = round, step = 0.5; bits > 0; bits >>= 1, step /= 2) position += (bits & 1) * step;
  return position;
}

import type { Settings } from '@steadfetch/core';

/** Returns a number from 0 up to 1. */
export type Random = () => number;

type Backoff = Pick<Settings, 'jitter' | 'base_backoff_seconds' | 'max_backoff_seconds'>;

/** The wait before retry number `retry`, counted from 0. */
export function backoffMs(settings: Backoff, retry: number, lastWaitMs: number | undefined, random: Random): number {
  const base = settings.base_backoff_seconds * 1000;
  const cap = settings.max_backoff_seconds * 1000;
  if (settings.jitter === 'full') return random() * Math.min(cap, base * 2 ** Math.min(retry, 60));
  const high = 3 * Math.max(base, lastWaitMs ?? base);
  return Math.min(cap, base + random() * (high - base));
}

/** A hint is a floor. Up to a second is added, so that clients who were told the same do not return together. */
export const hintedMs = (hintSeconds: number, random: Random): number => (hintSeconds + random()) * 1000;

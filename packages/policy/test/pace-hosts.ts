/** A host's rule: 0 admits a request that arrives at `now` and is served until `end`; else the seconds until one would fit. */
export type Limiter = (now: number, end: number) => number;

export const unlimited: Limiter = () => 0;

export function tokenBucket(rate: number, burst: number): Limiter {
  let tokens = burst;
  let last = 0;
  return (now) => {
    tokens = Math.min(burst, tokens + (now - last) * rate);
    last = now;
    if (tokens < 1) return (1 - tokens) / rate;
    tokens -= 1;
    return 0;
  };
}

/** Counting refusals would change nothing here: the count starts afresh with each window. */
export function fixedWindow(quota: number, seconds: number, phase: number): Limiter {
  let end = phase * seconds;
  let count = 0;
  return (now) => {
    for (; end <= now; end += seconds) count = 0;
    return ++count <= quota ? 0 : end - now;
  };
}

export function slidingWindow(quota: number, seconds: number, countsRefusals: boolean): Limiter {
  const expiries = new Float64Array(quota);
  let oldest = 0;
  return (now) => {
    const fits = expiries[oldest] <= now;
    if (fits || countsRefusals) {
      expiries[oldest] = now + seconds;
      oldest = (oldest + 1) % quota;
    }
    return fits ? 0 : expiries[oldest] - now;
  };
}

export function concurrencyLimit(slots: number): Limiter {
  const ends = new Float64Array(slots);
  return (now, end) => {
    const free = ends.findIndex((at) => at <= now);
    if (free < 0) return Math.min(...ends) - now;
    ends[free] = end;
    return 0;
  };
}

export function switchingAt(seconds: number, before: Limiter, after: Limiter): Limiter {
  return (now, end) => (now < seconds ? before : after)(now, end);
}

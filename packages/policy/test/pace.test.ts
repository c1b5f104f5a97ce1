import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { adjustPace, type Pace, pauseFloorSeconds, type Sample } from '../src/pace/index.ts';
import { concurrencyLimit, slidingWindow, switchingAt, tokenBucket, unlimited } from './pace-hosts.ts';
import { seeded, simulate } from './pace-simulation.ts';
import { HINTS, KINDS, measure, measureSettled } from './pace-sweep.ts';

const SEEDS = Array.from({ length: 10 }, (_, seed) => seed);

// A sample, not a proof: about one draw in a hundred misses a target, nearly always a host slower than 2 a second.
describe.each(Object.keys(KINDS))('against %s', (kind) => {
  it.each(HINTS)('settles near the limit (hint: %s)', (hint) => {
    for (let draw = 0; draw < 6; draw++) {
      const seed = Object.keys(KINDS).indexOf(kind) * 100 + HINTS.indexOf(hint) * 10 + draw;
      const run = measureSettled(kind, hint, seed, draw % 3 === 0);
      expect(run.used, `seed ${seed}`).toBeGreaterThanOrEqual(0.75);
      expect(run.wasted, `seed ${seed}`).toBeLessThanOrEqual(0.05);
      expect(run.outOfAttempts, `seed ${seed}`).toBe(0);
    }
  });
});

describe('a short run from a cold start', () => {
  it.each([
    { rate: 10, hint: 2, pages: 150, refused: 5, seconds: 25 },
    { rate: 10, hint: null, pages: 150, refused: 5, seconds: 25 },
    { rate: 20, hint: 1, pages: 500, refused: 20, seconds: 31 },
  ])('takes $pages pages at $rate a second (hint: $hint)', ({ rate, hint, pages, refused, seconds }) => {
    for (const seed of SEEDS) {
      const run = simulate({ limiter: tokenBucket(rate, rate), hint, latency: 0.03, pages, seed });
      expect(run.accepted).toBe(pages);
      expect(run.refused).toBeLessThanOrEqual(refused);
      expect(run.seconds).toBeLessThanOrEqual(seconds);
    }
  });
});

describe('a limit that changes', () => {
  const host = { hint: 1, latency: 0.02 };

  it('is left behind within seconds if it lifts soon after it was met', () => {
    for (const seed of SEEDS) {
      const limiter = switchingAt(10, tokenBucket(10, 10), unlimited);
      expect(simulate({ ...host, limiter, measureFrom: 10, seconds: 45, seed }).accepted).toBeGreaterThan(1000);
    }
  });

  it.each([
    ['rate', () => tokenBucket(10, 10)],
    ['concurrency', () => concurrencyLimit(1)],
  ])('is forgotten within ten minutes if a long-standing limit on %s lifts', (_, limiter) => {
    for (const seed of SEEDS) {
      const run = simulate({ ...host, limiter: switchingAt(900, limiter(), unlimited), seconds: 1500, seed });
      expect(run.pace).toBeNull();
    }
  });

  it.each([
    ['rate', 5, () => switchingAt(600, tokenBucket(50, 50), tokenBucket(5, 5))],
    ['concurrency', 50, () => switchingAt(600, concurrencyLimit(3), concurrencyLimit(1))],
  ])('is followed when a limit on %s tightens', (_, rate, limiter) => {
    for (const seed of SEEDS) {
      const run = measure({ ...host, limiter: limiter(), seed }, rate, 720, 1320);
      expect(run.used).toBeGreaterThanOrEqual(0.75);
      expect(run.wasted).toBeLessThanOrEqual(0.05);
      expect(run.outOfAttempts).toBe(0);
    }
  });
});

describe.each([1, null])('refusals that are no limit (hint: %s)', (hint) => {
  const host = { limiter: unlimited, hint, latency: 0.05 };
  const fullRate = 4 / host.latency;

  it.each([0, 2, 20, 1500])('a stray one, of page %i, slows the host for under a minute', (stray) => {
    const refuses = (page: number, refusals: number) => page === stray && refusals === 0;
    expect(measure({ ...host, refuses, seed: stray }, fullRate, 60, 70).used).toBeGreaterThan(0.95);
    expect(simulate({ ...host, refuses, seconds: 180, seed: stray }).pace).toBeNull();
  });

  it.each([0, 2, 20, 1500])('page %i, always refused, costs its pauses and nothing else', (bad) => {
    const run = simulate({ ...host, refuses: (page) => page === bad, pages: 2000, seed: bad });
    expect(run).toMatchObject({ accepted: 1999, breakerOpenings: 0, pace: null });
    expect(run.seconds - run.paused).toBeLessThan((2000 / fullRate) * 1.05);
  });

  it('one page in a hundred, always refused, leaves the host fast between the pauses', () => {
    for (const seed of SEEDS) {
      const random = seeded(seed);
      const bad = Array.from({ length: 5000 }, () => random() < 0.01);
      const run = simulate({ ...host, refuses: (page) => bad[page], pages: bad.length, seed });
      expect(run.accepted).toBe(bad.filter((isBad) => !isBad).length);
      expect(run.accepted / (run.seconds - run.paused)).toBeGreaterThan(0.75 * fullRate);
    }
  });
});

it.each([15, 100])('goes slower after %i s of 503 with a hint, but does not take that for a window', (seconds) => {
  const limiter = (now: number) => (now > 0.1 && now < seconds ? seconds - now : 0);
  const run = simulate({ limiter, hint: 'honest', unavailable: true, latency: 0.03, pages: 60, seed: 1 });
  expect(run.accepted).toBe(60);
  expect(run.seconds - run.paused).toBeGreaterThan(1);
  expect(run.seconds - run.paused).toBeLessThan(6);
});

describe('the next run', () => {
  const learn = (limiter: Scenario['limiter'], seed: number): Pace =>
    JSON.parse(JSON.stringify(simulate({ limiter, hint: 'honest', latency: 0.03, seconds: 900, seed }).pace));

  it.each([
    ['a bucket', () => tokenBucket(10, 10)],
    ['a long window', () => slidingWindow(600, 60, false)],
  ])('starts at the pace learnt from %s', (_, limiter) => {
    for (const seed of SEEDS) {
      const remembered = learn(limiter(), seed);
      const run = measure({ limiter: limiter(), hint: 'honest', latency: 0.03, remembered, seed }, 10, 0, 120);
      expect(run.used).toBeGreaterThanOrEqual(0.75);
      expect(run.wasted).toBeLessThanOrEqual(0.05);
    }
  });

  it('soon finds that the limit has gone', () => {
    const remembered = learn(tokenBucket(10, 10), 1);
    const run = measure({ limiter: unlimited, hint: 1, latency: 0.04, remembered, seed: 1 }, 100, 45, 60);
    expect(run.used).toBeGreaterThan(0.95);
  });

  it('leaves the pace alone if it is set to go far slower', () => {
    const remembered = learn(tokenBucket(10, 10), 1);
    const run = simulate({ limiter: unlimited, hint: 1, latency: 0.03, maxRate: 1, remembered, seconds: 600, seed: 1 });
    expect(run.pace?.rate).toBe(remembered.rate);
  });
});

it('learns nothing from a host that refuses a lone page, so the pause is the hint or the backoff', () => {
  const run = simulate({ limiter: unlimited, refuses: () => true, hint: 1, latency: 0.03, pages: 1, seed: 1 });
  expect(run).toMatchObject({ refused: 6, pace: null });
  expect(pauseFloorSeconds(run.pace, { baseSeconds: 1, maxSeconds: 60 })).toBe(0);
});

it('gives a usable pace that survives JSON, whatever the samples', () => {
  const seconds = fc.oneof(
    fc.constant(0),
    fc.nat(5000).map((ms) => ms / 1000),
    fc.nat(1e6),
  );
  const count = fc.oneof(fc.nat(3), fc.nat(10_000));
  const positive = fc.integer({ min: 1, max: 64 });
  const incident = fc.record({
    hintSeconds: fc.option(seconds),
    pauseSeconds: seconds,
    inFlight: positive,
    refusals: fc.nat(6),
  });
  const sample: fc.Arbitrary<Sample> = fc.record({
    seconds,
    idleSeconds: seconds,
    sent: count,
    accepted: count,
    refused: count,
    peak: positive,
    latencySeconds: seconds,
    ceiling: fc.record({ rate: fc.option(positive), concurrency: positive }),
    incident: fc.option(incident, { freq: 2 }),
  });
  const holds = (samples: Sample[]) => {
    let pace: Pace | null = null;
    for (const next of samples) {
      pace = adjustPace(pace, next);
      expect(JSON.parse(JSON.stringify(pace))).toEqual(pace);
      expect(pace?.rate ?? 1).toBeGreaterThan(0);
      expect(pace?.concurrency ?? 1).toBeGreaterThanOrEqual(1);
      expect(pauseFloorSeconds(pace, { baseSeconds: 1, maxSeconds: 60 })).toBeLessThanOrEqual(60);
    }
  };
  fc.assert(fc.property(fc.array(sample, { maxLength: 40, size: 'max' }), holds), { seed: 1, numRuns: 100 });
});

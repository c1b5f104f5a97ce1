import fc from 'fast-check';
import { expect, it } from 'vitest';
import { backoffMs, hintedMs } from '../src/index.ts';

const SEEDED = { seed: 11, numRuns: 300 };
const dice = fc.double({ min: 0, max: 1, maxExcluded: true, noNaN: true });
const limits = fc.record({ base_backoff_seconds: fc.nat(30), max_backoff_seconds: fc.nat(600) });

it.each([
  ['full', 0, undefined, 0, 1000],
  ['full', 3, undefined, 0, 8000],
  ['full', 5000, undefined, 0, 60_000],
  ['decorrelated', 0, undefined, 1000, 3000],
  ['decorrelated', 1, 2500, 1000, 7500],
  ['decorrelated', 2, 50_000, 1000, 60_000],
] as const)('spans its range with %s jitter, at retry %i after %s ms', (jitter, retry, last, low, high) => {
  const settings = { jitter, base_backoff_seconds: 1, max_backoff_seconds: 60 };
  expect([0, 1].map((drawn) => backoffMs(settings, retry, last, () => drawn))).toEqual([low, high]);
});

it('draws full jitter from 0 to the capped doubling', () => {
  const inRange = fc.property(limits, fc.nat(200), dice, (settings, retry, drawn) => {
    const ms = backoffMs({ ...settings, jitter: 'full' }, retry, undefined, () => drawn);
    return ms >= 0 && ms <= 1000 * Math.min(settings.max_backoff_seconds, settings.base_backoff_seconds * 2 ** retry);
  });
  fc.assert(inRange, SEEDED);
});

it('draws decorrelated jitter from the base to three times the last wait, under the cap', () => {
  const inRange = fc.property(limits, fc.array(dice, { maxLength: 30 }), (settings, draws) => {
    const [base, cap] = [settings.base_backoff_seconds * 1000, settings.max_backoff_seconds * 1000];
    let last: number | undefined;
    for (const [retry, drawn] of draws.entries()) {
      const ms = backoffMs({ ...settings, jitter: 'decorrelated' }, retry, last, () => drawn);
      expect(ms).toBeGreaterThanOrEqual(Math.min(base, cap));
      expect(ms).toBeLessThanOrEqual(Math.min(cap, 3 * (last ?? base)));
      last = ms;
    }
  });
  fc.assert(inRange, SEEDED);
});

it('never shortens a hint, and adds at most a second', () => {
  const inRange = fc.property(fc.nat(86_400), dice, (hint, drawn) => {
    const added = hintedMs(hint, () => drawn) - hint * 1000;
    return added >= 0 && added <= 1000;
  });
  fc.assert(inRange, SEEDED);
});

import { expect, it } from 'vitest';
import { probePosition, stricter, windowSize } from '../src/index.ts';

it.each([
  [null, null, null],
  [2, null, 2],
  [null, 3, 3],
  [2, 3, 2],
])('takes the stricter of the rates %s and %s, and the lower concurrency', (a, b, rate) => {
  expect(stricter({ concurrency: 8, rate: a }, { concurrency: 4, rate: b })).toEqual({ concurrency: 4, rate });
});

it.each([
  ['a host not yet heard from gets its concurrency', null, null, 4],
  ['a slow host gets no spares', null, 2000, 4],
  ['a fast host gets spares', null, 60, 8],
  ['the spares have a bound', null, 0, 32],
  ['a low rate needs one job', 0.01, 50, 1],
  ['a high rate leaves it to the concurrency', 1000, 2000, 4],
])('%s', (_, rate, latencyMs, size) => {
  expect(windowSize({ concurrency: 4, rate }, latencyMs)).toBe(size);
});

it('probes the far end first, and then halves the gaps', () => {
  expect([0, 1, 2, 3, 4, 5, 6, 7].map((round) => probePosition(round) * 8)).toEqual([8, 4, 2, 6, 1, 5, 3, 7]);
});

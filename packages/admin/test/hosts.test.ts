import { expect, test } from 'vitest';
import { learntRate } from '../src/hosts.ts';

const pace = (limit: number): string => JSON.stringify({ estimate: { limit } });

test.each([
  ['a search far above the estimate', { rate: 16.7, pace: pace(7.912) }, 7.91],
  ['a pace just under the estimate', { rate: 7.76, pace: pace(8) }, 7.76],
  ['a limit on concurrency alone', { concurrency: 2, pace: pace(8) }, null],
  ['a stored rate with no estimate', { rate: 3 }, 3],
])('the learnt rate after %s', (_, state, rate) => {
  expect(learntRate(state)).toBe(rate);
});

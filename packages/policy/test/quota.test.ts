import { expect, it } from 'vitest';
import { hintOf, quotaOf } from '../src/index.ts';
import { answer } from './situations.ts';

const NOW = Date.UTC(2031, 2, 4, 10, 0, 0);

it.each([
  [{ 'x-ratelimit-remaining': '5', 'x-ratelimit-reset': '30' }, 5, 30],
  [{ 'x-ratelimit-remaining': '5.0', 'x-ratelimit-reset': `${NOW / 1000 + 30}` }, 5, 30],
  [{ 'x-ratelimit-remaining': '-1', 'x-ratelimit-reset': `${NOW + 30_000}` }, 0, 30],
  [{ 'x-ratelimit-remaining': '5', 'x-ratelimit-reset': '2031-03-04T10:00:30Z' }, 5, 30],
  [{ 'x-ratelimit-remaining': '5', 'x-ratelimit-reset': '1', 'x-ratelimit-reset-after': '2.5' }, 5, 2.5],
  [{ 'x-rate-limit-remaining': '5', 'x-rate-limit-reset': '30' }, 5, 30],
  [{ 'ratelimit-remaining': '5', 'ratelimit-reset': '30' }, 5, 30],
  [{ ratelimit: 'limit=100, remaining=5, reset=30' }, 5, 30],
  [{ ratelimit: '"day";r=900;t=5000, "minute"; r=5; t=30' }, 5, 30],
  [{ ratelimit: ['"minute";r=0;t=30', '"day";r=0;t=5000'] }, 0, 5000],
  [
    { date: 'Tue, 04 Mar 2031 11:00:00 GMT', 'ratelimit-remaining': '5', 'ratelimit-reset': `${NOW / 1000 + 3630}` },
    5,
    30,
  ],
])('reads the quota in %j', (headers, remaining, seconds) => {
  expect(quotaOf(answer(200, headers), NOW)).toEqual({ remaining, resetMs: seconds * 1000 });
});

it.each([
  [{}],
  [{ 'x-ratelimit-remaining': '5' }],
  [{ 'x-ratelimit-reset': '30' }],
  [{ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '30', age: '600' }],
  [{ 'x-ratelimit-remaining': 'many', 'x-ratelimit-reset': '30' }],
  [{ 'x-ratelimit-remaining': '5', 'x-ratelimit-reset': 'soon' }],
])('finds no quota in %j', (headers) => {
  expect(quotaOf(answer(200, headers), NOW)).toBeNull();
});

it.each([
  [429, { 'x-ratelimit-reset': '30' }, 30],
  [429, { 'x-ratelimit-reset': '30', 'retry-after': '2' }, 2],
  [403, { 'x-ratelimit-reset': '30', 'x-ratelimit-remaining': '0' }, 30],
  [503, { ratelimit: '"all";r=0;t=30' }, 30],
  [403, { 'x-ratelimit-reset': '30', 'x-ratelimit-remaining': '9' }, undefined],
  [429, { 'x-ratelimit-reset': '30', 'x-ratelimit-remaining': '9' }, undefined],
  [429, { 'x-ratelimit-reset': '30', 'x-ratelimit-remaining': '0', age: '5' }, undefined],
  [429, { 'x-ratelimit-reset': '30', 'x-ratelimit-remaining': '0', age: '0' }, 30],
  [503, { 'x-ratelimit-reset': '30' }, undefined],
])('takes the reset for the hint of a %i with %j', (status, headers, seconds) => {
  expect(hintOf(answer(status, headers), NOW)?.seconds).toBe(seconds);
});

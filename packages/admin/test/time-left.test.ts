import { expect, test } from 'vitest';
import { timeLeft } from '../src/inspect/time-left.ts';

const host = (name, more = {}) => ({
  target_host: name,
  gate: name,
  cause: 'concurrency',
  urls: 100,
  until: null,
  detail: '',
  limits: { concurrency: 4, rate: null },
  runs: 1,
  ...more,
});
const limited = (name, more = {}) => host(name, { cause: 'rate', limits: { concurrency: 4, rate: 0.5 }, ...more });
const inAMinute = new Date(60_000).toISOString();

test.each([
  ['free hosts go at the recent rate', [host('a'), host('b')], 10, 'a'],
  ['a fast host does not hide one under max_rate', [host('a'), limited('b')], 200, 'b'],
  ['a wait comes before the work', [host('a'), limited('b', { cause: 'retry_after', until: inAMinute })], 260, 'b'],
  ['hosts that share limits take turns', [limited('a', { gate: 'g' }), limited('b', { gate: 'g' })], 400, 'a'],
  ['runs on one host take turns', [host('a'), limited('b', { runs: 2 })], 400, 'b'],
  ['slow answers and retries count', [host('a'), host('slow')], 400, 'slow'],
  ['a pause has no known end', [host('a'), host('b', { cause: 'paused' })], undefined, 'b'],
])('%s', (_, hosts, seconds, slowest) => {
  const left = timeLeft(200, 20, hosts, [{ host: 'slow', seconds: 8, attempts_per_url: 2 }], 0);
  expect([left.seconds, left.slowest.target_host]).toEqual([seconds, slowest]);
});

import { expect, test } from 'vitest';
import { nextSlots } from '../src/process/slots.ts';

/** Where the slots settle on hosts that take `seconds`, with a worker and a Postgres that can do so many pages a second. */
function settled({ seconds, worker = 2000, postgres = 10_000, urls = Infinity, most = 2048, from = 0 }) {
  let slots = from;
  for (let beat = 0; beat < 20; beat++) {
    const busy = Math.min(slots, urls);
    const rate = Math.min(busy / seconds, worker, postgres);
    const backlog = rate === postgres ? busy - rate * seconds : 0;
    slots = nextSlots(slots, most, { busy, backlog, utilization: rate / worker });
  }
  return slots;
}

test('slow hosts get every slot, and never more than the limit', () => {
  expect([settled({ seconds: 5 }), settled({ seconds: 5, most: 700 }), settled({ seconds: 5, most: 3 })]).toEqual([
    2048, 700, 3,
  ]);
});

test('fast hosts, and a worker with little to do, give their slots back', () => {
  expect([settled({ seconds: 0.01, from: 2048 }), settled({ seconds: 1, urls: 10, from: 2048 })]).toEqual([256, 256]);
});

test.each([0.3, 0.5, 0.8])('on hosts that take %f s, the slots are about what keeps the worker busy', (seconds) => {
  const needed = 2000 * seconds;
  expect(settled({ seconds })).toBeGreaterThan(needed * 0.75);
  expect(settled({ seconds })).toBeLessThan(needed * 1.25);
});

test('pages do not pile up behind a slow Postgres', () => {
  expect(settled({ seconds: 0.5, postgres: 400, from: 2048 })).toBeLessThan(400);
});

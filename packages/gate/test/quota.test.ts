import { expect, test } from 'vitest';
import { ask, FAILED, HOUR, OK, permitOf, refused, send, startFleet } from './fleet.ts';

const says = (remaining, resetMs = HOUR) => ({ ...OK, quota: { remaining, resetMs } });
/** Asks until the host's pause has ended. */
const afterReset = (gate) =>
  expect.poll(async () => (await gate.inspect()).pausedUntil, { interval: 20 }).toBeUndefined();

test('the fleet sends no more than remain, counting those in flight, and then waits for the reset', async () => {
  const { a, b, granted, release, inspect, wipe } = await startFleet();
  const [first, inFlight] = await granted(2);
  expect(await release(first, says(4))).toBeLessThanOrEqual(0);
  const more = await granted(6);
  expect(more).toHaveLength(3);
  for (const [i, permit] of [inFlight, ...more].entries()) await release(permit, says(3 - i));

  const refusal = { cause: 'retry_after', hint: 3600, wait: expect.closeTo(HOUR, -5.5) };
  expect(await b.acquire(ask())).toMatchObject(refusal);
  const { pace, breakers } = await inspect();
  expect([pace, breakers]).toEqual([undefined, {}]);
  await wipe();
  expect(await a.acquire(ask())).toMatchObject(refusal);
});

test.for([
  ['answers arrive out of order', [says(1), says(3), says(2)], 1],
  ['a request times out, after the count', [says(2), says(3), FAILED], 1],
  ['a request times out, before the count', [FAILED, says(2), says(3)], 1],
  ['a request never gets past its proxy', [says(2), says(3), { ...FAILED, host: null, exit: 'down' }], 2],
  ['an answer is from a window that has ended', [says(3), says(4), says(0, -5)], 2],
])('it counts right when %s', async ([, reports, left]) => {
  const { a, granted, release } = await startFleet();
  for (const [i, permit] of (await granted(3)).entries()) await release(permit, reports[i]);
  for (let i = 0; i < left; i++) await send(a, OK);
  expect(await a.acquire(ask())).toMatchObject({ cause: 'retry_after' });
});

test('a count that never falls, as from a cache, still allows only that many', async () => {
  const { a } = await startFleet();
  for (let i = 0; i < 3; i++) await send(a, says(2));
  expect(await a.acquire(ask())).toMatchObject({ cause: 'retry_after' });
});

test.for(['its reset', 'a wipe'])('after %s one request goes alone, and its answer gives the count', async (event) => {
  const fleet = await startFleet();
  const { a, granted, release } = fleet;
  await send(a, event === 'a wipe' ? says(100) : says(0, 50));
  await (event === 'a wipe' ? fleet.wipe() : afterReset(fleet));
  const alone = await granted(4);
  expect(alone).toHaveLength(1);
  await release(alone[0], says(8));
  expect(await granted(8)).toHaveLength(8);
});

test('a host that stops telling its quota gets its full concurrency back', async () => {
  const fleet = await startFleet();
  await send(fleet.a, says(0, 50));
  await afterReset(fleet);
  for (let i = 0; i < 7; i++) await send(fleet.a, OK);
  expect(await fleet.granted(8)).toHaveLength(8);
  expect(JSON.stringify(fleet.saved)).not.toContain('quota');
});

test('the wait for a reset is left out of what the pace controller learns from', async () => {
  const fleet = await startFleet();
  const { a } = fleet;
  await send(a, says(0, 1500));
  const { pausedUntil } = await fleet.inspect();
  await afterReset(fleet);
  await a.release(await permitOf(a), refused(1));
  const { pace, now } = await fleet.inspect();
  // The sample began with the first request, at least 1.5 s before the reset.
  const secondsSinceFirst = (now - pausedUntil) / 1000 + 1.5;
  expect(JSON.parse(pace).estimate.tally.seconds).toBeLessThan(secondsSinceFirst - 1);
});

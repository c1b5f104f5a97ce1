import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { BodyMemory } from '../src/process/memory.ts';

const MB = 1 << 20;
const isPending = async (promise) => (await Promise.race([promise, setImmediate('pending')])) === 'pending';

it('pauses large downloads past the bound, but neither the oldest nor small ones', async () => {
  const memory = new BodyMemory();
  const [oldest, younger, small] = [memory.share(), memory.share(), memory.share()];
  expect(oldest.hold(60 * MB)).toBeUndefined();
  const paused = younger.hold(10 * MB);

  expect(await isPending(paused)).toBe(true);
  expect([oldest.hold(MB), small.hold(1000)]).toEqual([undefined, undefined]);
  oldest.free();
  expect(await isPending(paused)).toBe(false);
});

it('keeps downloads paused until the oldest body is stored, and then lets one more go on', async () => {
  const memory = new BodyMemory();
  const [first, second, third] = [memory.share(), memory.share(), memory.share()];
  first.hold(20 * MB);
  const paused = [second.hold(50 * MB), third.hold(50 * MB)];
  expect(await Promise.all(paused.map(isPending))).toEqual([true, true]);
  first.free();

  expect(await Promise.all(paused.map(isPending))).toEqual([false, true]);
});

it('lets as many paused downloads go on as there is room for', async () => {
  const memory = new BodyMemory();
  const first = memory.share();
  first.hold(64 * MB);
  const paused = Array.from({ length: 10 }, () => memory.share().hold(20 * MB));
  expect(memory.paused).toBe(10);
  first.free();

  expect(await Promise.all(paused.map(isPending))).toEqual([...Array(3).fill(false), ...Array(7).fill(true)]);
  expect(memory.paused).toBe(7);
});

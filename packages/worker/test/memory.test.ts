import { expect, it } from 'vitest';
import { BodyMemory } from '../src/memory.ts';

const MB = 1 << 20;
const isPending = async (promise) => (await Promise.race([promise, 'pending'])) === 'pending';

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

it('lets one more download go on when the oldest has ended and is not yet stored', async () => {
  const memory = new BodyMemory();
  const [first, second, third] = [memory.share(), memory.share(), memory.share()];
  first.hold(70 * MB);
  const paused = [second.hold(MB), third.hold(MB)];
  first.rest();

  expect(await Promise.all(paused.map(isPending))).toEqual([false, true]);
});

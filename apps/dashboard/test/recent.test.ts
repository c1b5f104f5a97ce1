import { expect, test } from 'vitest';
import { Recent } from '../src/recent.ts';

test('a slow answer is worked out once, and given to a later request', async () => {
  const recent = new Recent();
  const finishers = [];
  const work = () => new Promise((resolve) => finishers.push(resolve));
  expect(await recent.get(['slow'], work)).toBeNull();
  const later = recent.get(['slow'], work);
  finishers[0](7);
  expect(await later).toMatchObject({ value: 7 });
  expect(finishers).toHaveLength(1);
});

import { failure } from '@steadfetch/core';
import { expect, it } from 'vitest';
import { ResolverCheck } from '../src/process/resolver-check.ts';

function setUp(recent = [], fleet = []) {
  const world = { now: 0, works: true, recent, successes: 0, anyResolves: async () => world.works };
  const check = new ResolverCheck(
    world,
    () => fleet,
    () => world.now,
  );
  const blameAt = (seconds, kind = 'resolver') => {
    world.now = seconds * 1000;
    return check.blame(failure(kind, '', false), 'site.test', false, 30_000);
  };
  return { world, blameAt };
}

it('blames the host while another name resolves', async () => {
  expect(await setUp(['other.test']).blameAt(0)).toBe('host');
});

it('blames nobody while no other name is known, until it gives up, and starts afresh much later', async () => {
  const { blameAt } = setUp(['site.test']);
  const blames = [await blameAt(0), await blameAt(29), await blameAt(30), await blameAt(500)];
  expect(blames).toEqual(['unknown', 'unknown', 'host', 'unknown']);
});

it('gives a second outage its own time, if a name resolved in between', async () => {
  const { world, blameAt } = setUp(['other.test']);
  world.works = false;
  await blameAt(0);
  world.successes++;
  expect([await blameAt(31), await blameAt(60), await blameAt(61)]).toEqual(['worker', 'worker', 'host']);
});

it('believes "no such name" unless names that the fleet resolves are gone too', async () => {
  expect(await setUp().blameAt(0, 'dns')).toBe('host');
  const { world, blameAt } = setUp([], ['other.test']);
  world.works = false;
  expect([await blameAt(0, 'dns'), await blameAt(30, 'dns')]).toEqual(['worker', 'host']);
});

it('spares the look-ups that began during an outage and fail just after it', async () => {
  const { world, blameAt } = setUp(['other.test']);
  world.works = false;
  expect([await blameAt(0), await blameAt(20)]).toEqual(['worker', 'worker']);
  world.works = true;
  expect([await blameAt(22), await blameAt(31)]).toEqual(['unknown', 'host']);
});

import { expect, test } from 'vitest';
import { ask, FAILED, HOST, OK, permitOf, refused, send, startFleet } from './fleet.ts';

test('concurrency holds over workers and hosts that share a gate, and through a wipe', async () => {
  const { a, b, wipe } = await startFleet();
  const to = (host) => ask({ host, gate: '*.test', concurrency: 2 });
  const [first] = [await permitOf(a, to('one.test')), await permitOf(b, to('two.test'))];
  await wipe();
  expect(await b.acquire(to('three.test'))).toMatchObject({ cause: 'concurrency', concurrency: 2 });
  const waiting = permitOf(b, to('three.test'));
  await a.release(first, OK);
  expect(await waiting).toMatchObject({ inFlight: 2 });
});

test('a rate spaces the requests of all workers, and a long wait is refused', async () => {
  const { a, b, granted } = await startFleet();
  const times = (await granted(4, ask({ rate: 20 }))).map((permit) => permit.admitted).sort((x, y) => x - y);
  expect(times).toHaveLength(4);
  for (const [i, time] of times.entries()) expect(time - times[0]).toBeGreaterThanOrEqual(i * 50 - 15);

  const slow = ask({ host: 'slow.test', gate: 'slow.test', rate: 0.001 });
  await permitOf(a, slow);
  expect(await b.acquire(slow)).toMatchObject({ cause: 'rate', rate: 0.001, wait: expect.closeTo(1e6, -5.5) });
});

test('refusals of requests that were in flight together count once, and their pause survives a wipe', async () => {
  const { b, granted, release, inspect, wipe } = await startFleet();
  for (const permit of await granted(6)) await release(permit, refused(600));
  expect(await inspect()).toMatchObject({ breakers: { host: { failures: 1 } } });
  await wipe();
  expect(await b.acquire(ask())).toMatchObject({ cause: 'retry_after', hint: 600 });
});

test('a pace that Postgres kept is obeyed, and is learnt further', async () => {
  const tally = { accepted: 80, seconds: 10 };
  const estimate = {
    limit: 8,
    slots: null,
    guessed: false,
    doublingSeconds: 77,
    progress: 0,
    calmSeconds: 0,
    tally,
    safePeak: 0,
    lastPeak: 0,
  };
  const pace = JSON.stringify({ rate: 7.76, concurrency: null, burst: 0, estimate, streak: null });
  const { a, saved } = await startFleet({ [HOST]: { pace, rate: 7.76 } });
  const permit = await permitOf(a);
  expect(permit.rate).toBe(7.76);
  await a.release(permit, { ...refused(1), refusals: 1 });
  expect(JSON.parse(saved[HOST].pace)).toMatchObject({
    burst: 1,
    estimate: { doublingSeconds: 77, guessed: false },
    streak: { retriedAlone: true, before: estimate },
  });
  expect(await a.acquire(ask())).toMatchObject({ burst: 1 });
});

test('an exit that is refused is not used again until an operator resets it', async () => {
  const { a, b, controls } = await startFleet();
  const viaProxy = ask({ exit: { id: 'pool#1', key: 'hash' } });
  await send(a, { ...FAILED, host: null, exit: 'stopped', error: '407 \ud800' }, viaProxy);
  expect(await b.acquire(viaProxy)).toMatchObject({ cause: 'exit', state: 'stopped', error: '407 \ufffd' });
  await controls.resetExits({ route: 'pool' });
  const permit = await permitOf(b, viaProxy);
  await b.blame(permit, { id: 'pool#2', key: 'other' }, 'it hung up');
  expect(await controls.exits()).toContainEqual(
    expect.objectContaining({ id: 'pool#2', failures: 1, error: 'it hung up' }),
  );
});

test('every key of a host or a worker expires', async () => {
  const { a, server } = await startFleet();
  await send(a, refused(600));
  const keys = (await server.command('KEYS', '*')) as string[];
  const ttls = await Promise.all(keys.map((key) => server.command('PTTL', key)));
  expect(keys.filter((_, i) => ttls[i] === -1)).toEqual(['steadfetch:epoch']);
});

test('the hosts of a domain share its slots over workers, through a wipe, and other domains go on', async () => {
  const { a, b, wipe } = await startFleet();
  const to = (host, name = 'blogs.test') => ask({ host, gate: host, domain: { name, concurrency: 2 } });
  const [first] = [await permitOf(a, to('one.blogs.test')), await permitOf(b, to('blogs.test'))];
  await wipe();
  await permitOf(a, to('one.other.test', 'other.test'));
  expect(await b.acquire(to('two.blogs.test'))).toMatchObject({ cause: 'concurrency' });
  const waiting = permitOf(b, to('two.blogs.test'));
  await a.release(first, OK);
  expect(await waiting).toMatchObject({ inFlight: 1 });
});

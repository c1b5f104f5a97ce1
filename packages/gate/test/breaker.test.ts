import { expect, test } from 'vitest';
import { ask, FAILED, HOST, OK, permitOf, send, startFleet } from './fleet.ts';

const request = ask({ probe: true, breaker: { failures: 2, cooldown_seconds: 3600 } });
const PARSING = { ...OK, run: 'later' };
const BAD_PAGE = { run: 'failure', error: 'it lacks "price"', layer: 'content' };

async function openRunBreaker(gate) {
  for (let i = 0; i < 2; i++) {
    const permit = await permitOf(gate, request);
    await gate.release(permit, PARSING);
    await gate.reportRun(permit, BAD_PAGE);
  }
}

test('an open breaker lets one probe out of the whole fleet, and none in the cooldown, even after a wipe', async () => {
  const { a, b, granted, release, wipe, controls } = await startFleet();
  await send(a, FAILED, request);
  await send(b, FAILED, request);
  const probes = await granted(8, request);
  expect(probes).toMatchObject([{ probe: true, forRun: false }]);
  expect(await granted(8, request)).toEqual([]);

  await release(probes[0], FAILED);
  await wipe();
  expect(await b.acquire(request)).toMatchObject({
    cause: 'breaker_open',
    scope: 'host',
    round: 1,
    error: 'timed out',
  });
  await controls.resetBreakers(1, [HOST]);
  expect(await granted(8, request)).toHaveLength(8);
});

test("a probe of a run's breaker is under way until its page is judged, and other runs go on", async () => {
  const { a, b, granted } = await startFleet();
  await openRunBreaker(a);
  const probe = await permitOf(a, request);
  expect(probe).toMatchObject({ probe: true, forRun: true });
  await a.release(probe, PARSING);
  expect(await granted(8, request)).toEqual([]);
  await send(b, OK, ask({ run: 2 }));

  await a.reportRun(probe, { run: 'healthy' });
  expect(await granted(8, request)).toHaveLength(8);
});

test('a failing run gets no more requests than would open its breaker, counting pages that are being parsed', async () => {
  const { a, b } = await startFleet();
  const third = ask({ breaker: { failures: 3 } });
  const parsing = async () => {
    const permit = await permitOf(a, third);
    await a.release(permit, PARSING);
    return permit;
  };
  for (let i = 0; i < 2; i++) await a.reportRun(await parsing(), BAD_PAGE);
  const last = await parsing();
  expect(await b.acquire(third)).toMatchObject({ cause: 'concurrency' });
  await a.reportRun(last, BAD_PAGE);
  expect(await b.acquire(third)).toMatchObject({ cause: 'breaker_open', scope: '1' });
});

test.for([
  ['gets no answer', (gate, probe) => gate.release(probe, { ...FAILED, host: null })],
  [
    'has a page that says nothing',
    (gate, probe) => gate.release(probe, PARSING).then(() => gate.reportRun(probe, { run: null })),
  ],
])('a probe that %s is followed by one more', async ([, end]) => {
  const { a, granted } = await startFleet();
  await openRunBreaker(a);
  await end(a, await permitOf(a, request));
  expect(await granted(8, request)).toMatchObject([{ forRun: true }]);
});

test('a permit and a probe whose worker has died lapse with their lease', async () => {
  const { a, b, inspect } = await startFleet();
  await openRunBreaker(a);
  await a.release(await permitOf(a, request), PARSING);
  await permitOf(a, ask({ run: 2 }));
  a.close();
  const afterHeartbeat = (read) => expect.poll(() => b.client.sync().then(read), { interval: 250 });
  await afterHeartbeat(() => b.acquire(request)).toMatchObject({ forRun: true });
  await afterHeartbeat(inspect).toMatchObject({ inFlight: 1 });
});

test('no call counts twice, whether its reply is lost or its caller repeats it', async () => {
  const { a, loseReply, inspect } = await startFleet();
  const patient = ask({ breaker: { failures: 10 } });
  await send(a, OK, patient);
  const withLostReply = async (call) => (await Promise.all([loseReply(), call()]))[1];

  const permit = await withLostReply(() => permitOf(a, patient));
  expect(await inspect()).toMatchObject({ inFlight: 1 });
  for (const call of [() => a.release(permit, { ...FAILED, run: 'later' }), () => a.reportRun(permit, BAD_PAGE)]) {
    await withLostReply(call);
    await call();
  }
  expect(await inspect()).toMatchObject({ inFlight: 0, breakers: { host: { failures: 1 }, 1: { failures: 1 } } });
});

test('a breaker goes from closed to open and half open, and back', async () => {
  const { a, inspect } = await startFleet();
  const states = [];
  const note = async () => states.push((await inspect()).breakers.host.state);
  await send(a, FAILED, request).then(note);
  await send(a, FAILED, request).then(note);
  const probe = await permitOf(a, request);
  await note();
  await a.release(probe, OK).then(note);
  expect(states).toEqual(['closed', 'open', 'half_open', 'closed']);
});

test("a run's own failures stop that run alone, and another run's success does not let it go on", async () => {
  const { a, b, granted, controls } = await startFleet();
  for (let i = 0; i < 3; i++) await send(a, { ...FAILED, host: 'own_failure' }, request);
  await send(b, OK, ask({ run: 2 }));
  expect(await a.acquire(request)).toMatchObject({ cause: 'breaker_open', scope: '1/requests', round: 1 });
  await controls.resetBreakers(1, [HOST]);
  expect(await granted(8, request)).toHaveLength(8);
});

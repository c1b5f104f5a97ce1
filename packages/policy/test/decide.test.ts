import { failure } from '@steadfetch/core';
import { expect, it } from 'vitest';
import { classify, decide, isRepeatable } from '../src/index.ts';
import { answer, POOL, SESSION, situation, UNTRIED } from './situations.ts';

function decided(reply, known = {}, runMs = 0) {
  const outcome = classify(reply, situation(known), 0, () => 0.5);
  const decision = decide(outcome, situation(known), { runMs, startedMs: runMs });
  return { ...decision, ...decision.attempt, waitMs: outcome.waitMs };
}
const brief = ({ name, type, ending }) => `${name} ${ending?.reason ?? type}`;
const hinting = (status, seconds) => answer(status, { 'retry-after': String(seconds) });

/** The decisions for one URL that meets the same outcome until it has a result. */
function life(outcome, known = {}) {
  const all = [decided(outcome, known)];
  while (all.at(-1).type !== 'fail' && all.length < 20)
    all.push(decided(outcome, { ...known, history: all.at(-1).history }));
  return all;
}

it('backs off by doubling until max_attempts', () => {
  const all = life(answer(500), { settings: { max_attempts: 4 } });
  expect(all.map(brief)).toEqual([...Array(3).fill('backoff_same_policy backoff'), 'give_up attempts_exhausted']);
  expect(all.slice(0, 3).map(({ waitMs }) => waitMs)).toEqual([500, 1000, 2000]);
});

it('gives an unknown name and a rotated 403 one more attempt', () => {
  expect(life(failure('dns', 'no name', false)).map(brief)).toEqual(['backoff_same_policy backoff', 'stop dns']);
  const rotating = { exit: POOL, settings: { rotate_on: [403] } };
  expect(life(answer(403), rotating).map(brief)).toEqual(['rotate_route backoff', 'stop http_status']);
});

it('keeps the exit after a 429, or with 429 in rotate_on leaves it after every second', () => {
  const leaves = (rotate_on) =>
    life(answer(429), { exit: POOL, settings: { rotate_on } }).map((one) => one.history.leave);
  expect(leaves([])).toEqual(Array(6).fill(false));
  expect(leaves([429])).toEqual([false, true, false, true, false, true]);
});

it.each([
  ['a hint is a floor', hinting(429, 30), {}, 0, 'backoff_same_policy requeue', 30_500],
  ['max_backoff does not shorten it', hinting(500, 90), {}, 0, 'backoff_same_policy backoff', 90_500],
  [
    'it ends past the deadline',
    hinting(429, 30),
    { history: { firstAt: 0 } },
    1e5,
    'give_up deadline_exceeded',
    30_500,
  ],
  ['the deadline starts with the first attempt', hinting(429, 30), {}, 1e9, 'backoff_same_policy requeue', 30_500],
  ['it is too long', hinting(503, 9), { settings: { max_hint_seconds: 8 } }, 0, 'give_up deadline_exceeded', 9500],
  ['with none, one backoff', answer(429), {}, 0, 'backoff_same_policy requeue', 500],
])('draws the wait: %s', (_, outcome, known, runMs, expected, waitMs) => {
  const decision = decided(outcome, known, runMs);
  expect([brief(decision), decision.waitMs]).toEqual([expected, waitMs]);
});

it.each([
  ['proxy_auth', 'stop_route requeue'],
  ['proxy_unreachable', 'rotate_route requeue'],
  ['proxy_silent', 'rotate_route requeue'],
  ['route_limited', 'backoff_same_policy requeue'],
] as const)('charges no attempt and starts no deadline for %s', (kind, expected) => {
  const decision = decided(failure(kind, '', false), {
    exit: UNTRIED,
    repeatable: false,
    settings: { max_attempts: 1 },
  });
  expect([brief(decision), decision.counts]).toEqual([expected, false]);
  expect([decision.history.tries, decision.history.firstAt]).toEqual([undefined, undefined]);
});

it.each([
  [answer(500), 'stop unsafe_to_retry'],
  [hinting(503, 1), 'stop unsafe_to_retry'],
  [failure('reset', '', true), 'stop unsafe_to_retry'],
  [failure('local', '', true), 'stop unsafe_to_retry'],
  [answer(404), 'stop http_status'],
  [answer(201), 'stored store'],
  [answer(408), 'backoff_same_policy backoff'],
  [answer(425), 'backoff_same_policy backoff'],
  [answer(429), 'backoff_same_policy requeue'],
  [failure('refused', '', false), 'backoff_same_policy backoff'],
])('repeats an unsafe request only where it was not acted on (%#)', (outcome, expected) => {
  expect(brief(decided(outcome, { repeatable: false }))).toBe(expected);
});

it('knows which requests are safe to repeat', () => {
  const methods = ['GET', 'HEAD', 'PUT', 'DELETE', 'POST', 'PATCH', 'PURGE'];
  expect(methods.filter((method) => !isRepeatable(method, {}))).toEqual(['POST', 'PATCH', 'PURGE']);
  expect(isRepeatable('POST', { 'idempotency-key': 'k' })).toBe(true);
});

it.each([
  ['a network failure', failure('cut_off', '', true), null, true],
  ['a 500 on a gateway', answer(500), { ...POOL, gateway: true }, true],
  ['a 500 with no proxy', answer(500), null, false],
  ['a 429 on a gateway', answer(429), { ...POOL, gateway: true }, false],
  ["a 500 on a session's gateway", answer(500), { ...SESSION, gateway: true }, false],
])('decides on a new connection after %s', (_, outcome, exit, fresh) => {
  expect(decided(outcome, { exit }).history.fresh).toBe(fresh);
});

it("hands a URL back with no attempt after this worker's own fault", () => {
  expect(decided(failure('local', '', false), { repeatable: false })).toMatchObject({ type: 'requeue', attempt: null });
});

it('fails the URLs of a host that stays down, or blocks the run', () => {
  const down = { type: 'host_down', host: 'a.test', breaker: 'host', layer: 'network', error: 'refused' };
  const after = (onGiveUp) => decide({ ...down, onGiveUp }, situation(), { runMs: 0, startedMs: 0 });
  expect(after('fail')).toMatchObject({ type: 'fail_host', host: 'a.test', ending: { reason: 'circuit_open' } });
  expect(after('block')).toMatchObject({ type: 'block', block: { cause: 'host_down' } });
});

const STEP = { name: 'cart', url: 'http://a.test/', method: 'GET', exit: 'pool#1', canRestart: true };
const RESTART = { on_session_interrupt: 'restart' };

it.each([
  ['a 404 on a GET', answer(404), STEP, {}, 'stop http_status', undefined],
  ['a 404 on a POST', answer(404), { ...STEP, method: 'POST' }, {}, 'stop http_status', 'end'],
  ['a 401', answer(401), STEP, {}, 'stop http_status', 'end'],
  ['a 401, where it may restart', answer(401), STEP, RESTART, 'stop restart', 'restart'],
  ['a 401, where it has restarted', answer(401), { ...STEP, canRestart: false }, RESTART, 'stop http_status', 'end'],
  ['its exit going down', failure('proxy_unreachable', '', false), STEP, {}, 'stop session_interrupted', 'end'],
  [
    'the same in sticky mode',
    failure('proxy_unreachable', '', false),
    { ...STEP, name: null },
    {},
    'stop requeue',
    'renew',
  ],
  [
    'the same before it has one',
    failure('proxy_unreachable', '', false),
    { ...STEP, exit: null },
    {},
    'rotate_route requeue',
    undefined,
  ],
])('decides for a session after %s', (_, reply, session, settings, expected, interruption) => {
  const decision = decided(reply, { session, settings, exit: SESSION });
  expect([brief(decision), decision.interruption?.type]).toEqual([expected, interruption]);
});

it('blames no layer for a session that has reached its own limit', () => {
  const over = { type: 'session_over', why: 'it reached session_max_requests (2)', layer: null };
  expect(decide(over, situation({ session: STEP }), { runMs: 0, startedMs: 0 })).toMatchObject({
    type: 'fail',
    ending: { reason: 'session_interrupted', layer: null },
  });
});

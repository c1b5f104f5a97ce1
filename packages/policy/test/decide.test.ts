import { failure } from '@steadfetch/core';
import { expect, it } from 'vitest';
import {
  afterCancel,
  classify,
  decide,
  decideToSend,
  decisionName,
  isRepeatable,
  retryCheckpointOf,
} from '../src/index.ts';
import { answer, POOL, SESSION, situation, UNTRIED } from './situations.ts';

function decided(reply, known = {}, runMs = 0) {
  const outcome = classify(reply, situation(known), 0, () => 0.5);
  const decision = decide(outcome, situation(known), { runMs, startedMs: runMs });
  return { ...decision, ...decision.attempt, name: decisionName(decision), waitMs: outcome.waitMs };
}
const brief = ({ name, verb, ending }) => `${name} ${ending?.reason ?? verb}`;
const hinting = (status, seconds) => answer(status, { 'retry-after': String(seconds) });

/** The decisions for one URL that meets the same outcome until it has a result. */
function life(outcome, known = {}) {
  const all = [decided(outcome, known)];
  while (all.at(-1).verb !== 'fail' && all.length < 20)
    all.push(decided(outcome, { ...known, history: all.at(-1).history }));
  return all;
}

it('backs off by doubling until max_attempts', () => {
  const all = life(answer(500), { settings: { max_attempts: 4 } });
  expect(all.map(brief)).toEqual([...Array(3).fill('backoff_same_policy retry'), 'give_up attempts_exhausted']);
  expect(all.slice(0, 3).map(({ waitMs }) => waitMs)).toEqual([500, 1000, 2000]);
});

it('gives an unknown name and a rotated 403 one more attempt', () => {
  expect(life(failure('dns', 'no name', false)).map(brief)).toEqual(['backoff_same_policy retry', 'stop dns']);
  const rotating = { exit: POOL, settings: { rotate_on: [403] } };
  expect(life(answer(403), rotating).map(brief)).toEqual(['rotate_route retry', 'stop http_status']);
});

it('keeps the exit after a 429, or with 429 in rotate_on leaves it after every second', () => {
  const leaves = (rotate_on) =>
    life(answer(429), { exit: POOL, settings: { rotate_on } }).map((one) => one.history.leave);
  expect(leaves([])).toEqual(Array(6).fill(false));
  expect(leaves([429])).toEqual([false, true, false, true, false, true]);
});

it.each([
  ['a hint is a floor', hinting(429, 30), {}, 0, 'backoff_same_policy wait', 30_500],
  ['max_backoff does not shorten it', hinting(500, 90), {}, 0, 'backoff_same_policy retry', 90_500],
  [
    'it ends past the deadline',
    hinting(429, 30),
    { history: { firstAt: 0 } },
    1e5,
    'give_up deadline_exceeded',
    30_500,
  ],
  ['the deadline starts with the first attempt', hinting(429, 30), {}, 1e9, 'backoff_same_policy wait', 30_500],
  ['it is too long', hinting(503, 9), { settings: { max_hint_seconds: 8 } }, 0, 'give_up deadline_exceeded', 9500],
  ['with none, one retry', answer(429), {}, 0, 'backoff_same_policy wait', 500],
])('draws the wait: %s', (_, outcome, known, runMs, expected, waitMs) => {
  const decision = decided(outcome, known, runMs);
  expect([brief(decision), decision.waitMs]).toEqual([expected, waitMs]);
});

it.each([
  ['proxy_auth', 'stop_route wait'],
  ['proxy_unreachable', 'rotate_route wait'],
  ['proxy_silent', 'rotate_route wait'],
  ['route_limited', 'backoff_same_policy wait'],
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
  [answer(408), 'backoff_same_policy retry'],
  [answer(425), 'backoff_same_policy retry'],
  [answer(429), 'backoff_same_policy wait'],
  [failure('refused', '', false), 'backoff_same_policy retry'],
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
  expect(decided(failure('local', '', false), { repeatable: false })).toMatchObject({ verb: 'wait', attempt: null });
});

it('fails the URLs of a host that stays down, or blocks the run', () => {
  const down = { type: 'host_down', host: 'a.test', breaker: 'host', layer: 'network', error: 'refused' };
  const after = (onGiveUp) => decide({ ...down, onGiveUp }, situation(), { runMs: 0, startedMs: 0 });
  expect(after('fail')).toMatchObject({ verb: 'fail', others: { host: 'a.test' }, ending: { reason: 'circuit_open' } });
  expect(after('block')).toMatchObject({ verb: 'wait', block: { cause: 'host_down' } });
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
    'stop wait',
    'renew',
  ],
  [
    'the same before it has one',
    failure('proxy_unreachable', '', false),
    { ...STEP, exit: null },
    {},
    'rotate_route wait',
    undefined,
  ],
])('decides for a session after %s', (_, reply, session, settings, expected, interruption) => {
  const decision = decided(reply, { session, settings, exit: SESSION });
  expect([brief(decision), decision.interruption?.type]).toEqual([expected, interruption]);
});

it('blames no layer for a session that has reached its own limit', () => {
  const over = { type: 'session_over', why: 'it reached session_max_requests (2)', layer: null };
  expect(decide(over, situation({ session: STEP }), { runMs: 0, startedMs: 0 })).toMatchObject({
    verb: 'fail',
    ending: { reason: 'session_interrupted', layer: null },
  });
});

const NOW = { runMs: 0, startedMs: 0 };
const HOST = { host: 'a.test', window: 4, pausedMs: 30_500, nextTurn: null };
const HOP = { url: 'http://b.test/next', method: 'GET', count: 1 };
const turnedAway = (cause) => ({ type: 'wait', host: 'b.test', wait: { cause, detail: '', ms: 900 }, window: 2 });

it("makes a 429 wait, with the whole host's pause and the history to go on from", () => {
  expect(decided(hinting(429, 30), { lastHost: HOST })).toMatchObject({
    verb: 'wait',
    counted: true,
    checkpoint: { history: { tries: 1, refusals: 1 } },
    lane: { host: 'a.test', window: 4, wait: { cause: 'retry_after', ms: 30_500, whole: true } },
  });
});

it("gives a stored page's lane its window and its next turn", () => {
  const nextTurn = { cause: 'rate', detail: '', ms: 2000 };
  const { verb, lane } = decided(answer(200), { lastHost: { ...HOST, nextTurn } });
  expect([verb, lane]).toEqual(['store', { host: 'a.test', window: 4, wait: nextTurn }]);
});

it('counts an attempt that waits between two redirects once, and goes on from where it stood', () => {
  const progress = { hop: HOP, cookies: 'jar', answered: true };
  const waiting = decide(turnedAway('rate'), situation({ progress }), NOW);
  expect(waiting).toMatchObject({ verb: 'wait', counted: true, lane: { host: 'b.test', window: 2 } });
  expect(waiting.checkpoint).toEqual({ counted: true, hop: HOP, cookies: 'jar' });
  expect(decided(answer(200), { progress, checkpoint: waiting.checkpoint })).toMatchObject({
    verb: 'store',
    counted: false,
  });
});

it('begins a retry at the start, unless that would repeat an unsafe request', () => {
  const hopAfter = (hop) => decided(answer(500), { progress: { hop, answered: true } }).checkpoint.hop;
  expect([hopAfter(HOP), hopAfter({ ...HOP, pastUnsafe: true })?.url]).toEqual([undefined, HOP.url]);
});

it('saves nothing for a URL that was only turned away', () => {
  const { counted, checkpoint } = decide(turnedAway('rate'), situation(), NOW);
  expect([counted, JSON.stringify(checkpoint)]).toEqual([false, '{}']);
});

it('lets the URLs of other routes go first, and makes the lane wait only the second time', () => {
  const first = decide(turnedAway('route'), situation({ mixedRoutes: true }), NOW);
  expect(first).toMatchObject({ toBack: true, lane: { wait: null } });
  const second = decide(turnedAway('route'), situation({ mixedRoutes: true, checkpoint: first.checkpoint }), NOW);
  expect(second.lane.wait).toMatchObject({ cause: 'route', recheck: 2000 });
});

it('keeps a page or a final failure after a cancel, and skips anything else', () => {
  const after = (status) => afterCancel(decided(answer(status), { lastHost: HOST }));
  expect([200, 404, 500, 429].map(after)).toMatchObject([
    { verb: 'store', lane: null },
    { verb: 'fail', ending: { reason: 'http_status' } },
    { verb: 'skip', ending: { reason: 'cancelled' }, counted: true },
    { verb: 'skip', lane: null },
  ]);
});

it('marks an unsafe request as sent, unless a cancel prevents it', () => {
  const sending = decideToSend(situation());
  const marks = [sending, afterCancel(sending)].map(({ checkpoint }) => retryCheckpointOf(checkpoint).sending);
  expect(marks).toEqual([true, undefined]);
});

import { failure } from '@steadfetch/core';
import { expect, it } from 'vitest';
import { decide, isRepeatable } from '../src/index.ts';
import { answer, POOL, SESSION, situation, UNTRIED } from './situations.ts';

const decided = (outcome, known = {}, runMs = 0) =>
  decide(outcome, situation(known), { runMs, startedMs: runMs, wallMs: 0 }, () => 0.5);
const brief = ({ name, next }) => `${name} ${next.reason ?? next.type}`;
const hinting = (status, seconds) => answer(status, { 'retry-after': String(seconds) });

/** The decisions for one URL that meets the same outcome until it has a result. */
function life(outcome, known = {}) {
  const all = [decided(outcome, known)];
  while (all.at(-1).next.type !== 'fail' && all.length < 20)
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
  const rotating = { way: POOL, settings: { rotate_on: [403] } };
  expect(life(answer(403), rotating).map(brief)).toEqual(['rotate_route backoff', 'stop http_status']);
});

it('keeps the exit after a 429, or with 429 in rotate_on leaves it after every second', () => {
  const leaves = (rotate_on) =>
    life(answer(429), { way: POOL, settings: { rotate_on } }).map((one) => one.history.leave);
  expect(leaves([])).toEqual(Array(6).fill(false));
  expect(leaves([429])).toEqual([false, true, false, true, false, true]);
});

it.each([
  ['a hint is a floor', hinting(429, 30), {}, 0, 'backoff_same_policy again', 30_500],
  ['max_backoff does not shorten it', hinting(500, 90), {}, 0, 'backoff_same_policy backoff', 90_500],
  [
    'it ends past the deadline',
    hinting(429, 30),
    { history: { firstAt: 0 } },
    1e5,
    'give_up deadline_exceeded',
    30_500,
  ],
  ['the deadline starts with the first attempt', hinting(429, 30), {}, 1e9, 'backoff_same_policy again', 30_500],
  ['it is too long', hinting(503, 9), { settings: { max_hint_seconds: 8 } }, 0, 'give_up deadline_exceeded', 9500],
  ['with none, one backoff', answer(429), {}, 0, 'backoff_same_policy again', 500],
])('draws the wait: %s', (_, outcome, known, runMs, expected, waitMs) => {
  const decision = decided(outcome, known, runMs);
  expect([brief(decision), decision.waitMs]).toEqual([expected, waitMs]);
});

it.each([
  ['proxy_auth', 'stop_route again'],
  ['proxy_unreachable', 'rotate_route again'],
  ['proxy_silent', 'rotate_route again'],
  ['route_limited', 'backoff_same_policy again'],
] as const)('charges no attempt and starts no deadline for %s', (kind, expected) => {
  const decision = decided(failure(kind, '', false), {
    way: UNTRIED,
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
  [answer(429), 'backoff_same_policy again'],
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
])('decides on a new connection after %s', (_, outcome, way, fresh) => {
  expect(decided(outcome, { way }).history.fresh).toBe(fresh);
});

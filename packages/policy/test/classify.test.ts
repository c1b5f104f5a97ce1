import { failure } from '@steadfetch/core';
import { expect, it } from 'vitest';
import { classify } from '../src/index.ts';
import { answer, POOL, SESSION, situation, UNTRIED } from './situations.ts';

/** The remedy, the layer, and the verdicts on the host, the run and the exit. */
function verdictOf(outcome, known) {
  const { remedy, layer, host, run, exit } = classify(outcome, situation(known), 0);
  return [Object.values(remedy).join(':'), layer, host, run, exit].map((part) => part ?? '-').join(' ');
}
const rotating = (way) => ({ way, settings: { rotate_on: [403, 'invalid_content'] } });

it.each([
  [200, {}, 'none - healthy healthy'],
  [204, {}, 'none - healthy healthy'],
  [304, { conditional: true }, 'none - healthy healthy'],
  [304, {}, 'stop:http_status origin healthy -'],
  [200, { invalid: 'no h1' }, 'stop:invalid_content origin healthy failure'],
  [200, { invalid: 'no h1', ...rotating(POOL) }, 'once:invalid_content origin healthy failure'],
  [401, {}, 'stop:http_status origin healthy -'],
  [401, { credentials: true }, 'stop:http_status origin healthy failure'],
  [404, {}, 'stop:http_status origin healthy -'],
  [451, {}, 'stop:http_status origin healthy -'],
  [501, {}, 'stop:http_status origin failure -'],
  [403, { way: POOL }, 'stop:http_status origin failure -'],
  [403, rotating(POOL), 'once:http_status origin failure -'],
  [403, rotating(SESSION), 'stop:http_status origin failure -'],
  [403, rotating(null), 'stop:http_status origin failure -'],
  [408, {}, 'retry origin failure -'],
  [503, {}, 'retry origin failure -'],
  [404, { settings: { retry_statuses: [404] } }, 'retry origin failure -'],
  [500, { settings: { stop_statuses: [500] } }, 'stop:http_status origin failure -'],
  [429, {}, 'pause origin refusal -'],
  [429, { settings: { retry_statuses: [] } }, 'stop:http_status origin refusal -'],
])('classifies HTTP %i under %j', (status, known, verdict) => {
  expect(verdictOf(answer(status), known)).toBe(`${verdict} answered`);
});

it('takes a hint for a refusal on a 503, and on no other server error', () => {
  expect(verdictOf(answer(503, { 'retry-after': '0' }), {})).toBe('pause origin refusal - answered');
  expect(verdictOf(answer(500, { 'retry-after': '9' }), {})).toBe('retry origin failure - answered');
});

it.each([
  ['refused', {}, 'retry network failure - -'],
  ['unreachable', {}, 'retry network failure - -'],
  ['cut_off', { way: UNTRIED }, 'retry network failure - -'],
  ['reset', {}, 'retry network failure - suspect'],
  ['silent', { way: UNTRIED }, 'free proxy - - suspect'],
  ['silent', { way: UNTRIED, history: { suspects: ['pool#2', 'pool#3'] } }, 'retry network failure - suspect'],
  ['silent', { way: SESSION }, 'retry network failure - suspect'],
  ['reset', { way: POOL, settings: { max_attempts: 1 } }, 'free proxy - - suspect'],
  ['dns', {}, 'once:dns network failure - -'],
  ['tls', {}, 'stop:tls network failure - -'],
  ['bad_response', {}, 'stop:bad_response origin - - -'],
  ['too_large', {}, 'stop:too_large origin healthy - answered'],
  ['too_many_redirects', {}, 'stop:too_many_redirects origin healthy - answered'],
  ['blocked_address', {}, 'stop:blocked_address network - - -'],
  ['local', {}, 'free - - - -'],
  ['proxy_unreachable', { way: POOL }, 'free proxy - - down'],
  ['proxy_silent', { way: { ...UNTRIED, others: 0 } }, 'free proxy - - down'],
  ['proxy_no_target', { way: POOL }, 'retry proxy - - -'],
  ['proxy_no_target', { way: POOL, history: { noTarget: 'pool#1' } }, 'retry proxy - - -'],
  ['proxy_no_target', { way: POOL, history: { noTarget: 'pool#2' } }, 'retry proxy failure - -'],
  ['proxy_refused', { way: POOL }, 'stop:proxy_refused proxy - - -'],
  ['proxy_auth', { way: POOL, settings: { stop_statuses: [] } }, 'free proxy - - stopped'],
  ['route_limited', { way: POOL }, 'free proxy - - limited'],
] as const)('classifies the failure %s under %j', (kind, known, verdict) => {
  expect(verdictOf(failure(kind, 'the cause', true), known)).toBe(verdict);
});

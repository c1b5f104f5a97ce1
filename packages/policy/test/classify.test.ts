import { failure } from '@steadfetch/core';
import { expect, it } from 'vitest';
import { classify, invalidContent } from '../src/index.ts';
import { answer, POOL, SESSION, situation, UNTRIED } from './situations.ts';

/** The remedy, the layer, and what a fault means for the host, the run and the exit. */
function verdictOf(reply, { invalid, ...known }) {
  const outcome = invalid
    ? invalidContent(reply, invalid, situation(known), () => 0.5)
    : classify(reply, situation(known), 0, () => 0.5);
  if (outcome.type === 'success') return 'success';
  const { remedy, layer, host, run, exit } = outcome;
  return [Object.values(remedy).join(':'), layer, host, run, exit].map((part) => part ?? '-').join(' ');
}
const rotating = (exit) => ({ exit, settings: { rotate_on: [403, 'invalid_content'] } });

it.each([
  [200, {}],
  [204, {}],
  [304, { conditional: true }],
])('takes HTTP %i under %j for a success', (status, known) => {
  expect(verdictOf(answer(status), known)).toBe('success');
});

it.each([
  ...[520, 522, 523, 524].map((status) => [status, {}, 'retry origin failure -']),
  [525, {}, 'stop:http_status origin failure -'],
  [304, {}, 'stop:http_status origin healthy -'],
  [200, { invalid: 'no h1' }, 'stop:invalid_content origin healthy failure'],
  [200, { invalid: 'no h1', ...rotating(POOL) }, 'once:invalid_content origin healthy failure'],
  [401, {}, 'stop:http_status origin healthy -'],
  [401, { credentials: true }, 'stop:http_status origin healthy failure'],
  [404, {}, 'stop:http_status origin healthy -'],
  [451, {}, 'stop:http_status origin healthy -'],
  [501, {}, 'stop:http_status origin failure -'],
  [403, { exit: POOL }, 'stop:http_status origin own_failure -'],
  [403, rotating(POOL), 'once:http_status origin own_failure -'],
  [403, rotating(SESSION), 'stop:http_status origin own_failure -'],
  [403, rotating(null), 'stop:http_status origin own_failure -'],
  [408, {}, 'retry origin failure -'],
  [503, {}, 'retry origin failure -'],
  [404, { settings: { retry_statuses: [404] } }, 'retry origin failure -'],
  [500, { settings: { stop_statuses: [500] } }, 'stop:http_status origin failure -'],
  [429, {}, 'wait origin refusal -'],
  [429, { settings: { retry_statuses: [] } }, 'stop:http_status origin refusal -'],
])('classifies HTTP %i under %j', (status, known, verdict) => {
  expect(verdictOf(answer(status), known)).toBe(`${verdict} answered`);
});

it('takes a hint for a refusal on a 503, and on no other server error', () => {
  expect(verdictOf(answer(503, { 'retry-after': '0' }), {})).toBe('wait origin refusal - answered');
  expect(verdictOf(answer(500, { 'retry-after': '9' }), {})).toBe('retry origin failure - answered');
});

it.each([
  [{ 'retry-after': '2' }, {}, 'wait origin refusal -'],
  [{ 'x-ratelimit-remaining': '0' }, {}, 'wait origin refusal -'],
  [{ ratelimit: '"day";r=0;t=60' }, {}, 'wait origin refusal -'],
  [{ 'retry-after': '2' }, rotating(POOL), 'wait origin refusal -'],
  [{ 'retry-after': '2' }, { settings: { stop_statuses: [403] } }, 'stop:http_status origin refusal -'],
  [{ 'x-ratelimit-remaining': '7', 'x-ratelimit-reset': '60' }, {}, 'stop:http_status origin own_failure -'],
])('takes a 403 with %j for a rate limit only if it says so', (headers, known, verdict) => {
  expect(verdictOf(answer(403, headers), known)).toBe(`${verdict} answered`);
});

it.each([
  [202, { 'x-amzn-waf-action': 'challenge' }],
  [200, { 'x-amzn-waf-action': 'captcha' }],
  [200, { 'cf-mitigated': 'Challenge' }],
])('takes HTTP %i with %j for a challenge', (status, headers) => {
  expect(verdictOf(answer(status, headers), {})).toBe('stop:invalid_content origin healthy failure answered');
});

it.each([
  ['refused', {}, 'retry network failure - -'],
  ['unreachable', {}, 'retry network failure - -'],
  ['cut_off', { exit: UNTRIED }, 'retry network failure - -'],
  ['reset', {}, 'retry network failure - suspect'],
  ['silent', { exit: UNTRIED }, 'free proxy - - suspect'],
  ['silent', { exit: UNTRIED, history: { suspects: ['pool#2', 'pool#3'] } }, 'retry network failure - suspect'],
  ['silent', { exit: SESSION }, 'retry network failure - suspect'],
  ['reset', { exit: POOL, settings: { max_attempts: 1 } }, 'free proxy - - suspect'],
  ['dns', {}, 'once:dns network failure - -'],
  ['tls', {}, 'stop:tls network failure - -'],
  ['bad_response', {}, 'stop:bad_response origin - - -'],
  ['too_large', {}, 'stop:too_large origin healthy - answered'],
  ['too_many_redirects', {}, 'stop:too_many_redirects origin healthy - answered'],
  ['blocked_address', {}, 'stop:blocked_address network - - -'],
  ['local', {}, 'hand_back - - - -'],
  ['proxy_unreachable', { exit: POOL }, 'free proxy - - down'],
  ['proxy_silent', { exit: { ...UNTRIED, others: 0 } }, 'free proxy - - down'],
  ['proxy_no_target', { exit: POOL }, 'retry proxy - - -'],
  ['proxy_no_target', { exit: POOL, history: { noTarget: 'pool#1' } }, 'retry proxy - - -'],
  ['proxy_no_target', { exit: POOL, history: { noTarget: 'pool#2' } }, 'retry proxy failure - -'],
  ['proxy_refused', { exit: POOL }, 'stop:proxy_refused proxy - - -'],
  ['proxy_auth', { exit: POOL, settings: { stop_statuses: [] } }, 'free proxy - - stopped'],
  ['host_limited', { exit: POOL }, 'wait proxy refusal - answered'],
  ['route_limited', { exit: POOL }, 'free proxy - - limited'],
] as const)('classifies the failure %s under %j', (kind, known, verdict) => {
  expect(verdictOf(failure(kind, 'the cause', true), known)).toBe(verdict);
});

const QUOTA_LEFT = { 'x-ratelimit-remaining': '4000', 'x-ratelimit-reset': '3000' };

it.each([
  ['You have exceeded a secondary rate limit.', QUOTA_LEFT, 429],
  ['Secondary Rate-Limit', QUOTA_LEFT, 429],
  ['You have exceeded a secondary rate limit.', {}, 429],
  ['{"reason":"rateLimitExceeded"}', {}, 429],
  ['Must have admin rights. See https://docs.example/rate-limits', QUOTA_LEFT, 403],
  ['Blocked. The cause may be a rate limit, or your country.', {}, 403],
  ['Your corporate limit exceeded its budget', QUOTA_LEFT, 403],
])('treats a 403 that says "%s", with %j, as a %i with no hint', (body, headers, treatedAs) => {
  expect(classify(answer(403, headers, body), situation(), 0, () => 0.5)).toMatchObject({ treatedAs, hint: null });
});

it("counts a time-out as the run's own failure", () => {
  const timedOut = { ...failure('silent', 'no answer came', true), timedOut: true };
  expect(verdictOf(timedOut, {})).toBe('retry network own_failure - suspect');
});

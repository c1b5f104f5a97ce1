import { parsePolicy } from '@steadfetch/config';
import { BUILT_IN } from '@steadfetch/core';
import { expect, test } from 'vitest';
import { adviseHost, adviseSessions } from '../src/index.ts';

const HEALTHY = { host: 'shop.test:81', requests: 200, forbidden: 0, limited: 0 };
const retries = (...rows) => rows.map(([tried, recovered], i) => ({ attempt: i + 2, tried, recovered }));
const secondsOf = (count, answers) =>
  Array.from({ length: count }, (_, at) => ({ at, accepted: 0, refused: 0, ...answers(at) })).filter(
    (one) => one.accepted + one.refused > 0,
  );
const AT_LIMIT = secondsOf(300, () => ({ accepted: 10, refused: 5 }));
const advise = (totals, settings = {}, seconds = AT_LIMIT) =>
  adviseHost({ ...HEALTHY, recovery: [], ...totals }, { ...BUILT_IN, ...settings }, seconds);

test.each([
  ['nothing wrong', {}, {}, []],
  ['retries that never help', { recovery: retries([70, 30], [40, 0], [40, 0]) }, {}, [{ max_attempts: 2 }]],
  ['too few to tell', { recovery: retries([9, 3], [6, 0]), limited: 9, forbidden: 9 }, {}, []],
  ['a late attempt that helps', { recovery: retries([70, 0], [70, 1]) }, {}, []],
  ['advice already taken', { recovery: retries([70, 30], [40, 0]) }, { max_attempts: 2 }, []],
  ['a last attempt that helps', { recovery: retries([80, 30]) }, { max_attempts: 2 }, [{ max_attempts: 4 }]],
  ['many 429s', { limited: 50 }, {}, [{ max_rate: 9 }]],
  ['many 429s under a lower rate', { limited: 50 }, { max_rate: 5 }, []],
  ['many 403s', { forbidden: 80 }, {}, [null]],
])('%s', (_, totals, settings, policies) => {
  expect(advise(totals, settings).map((advice) => advice.policy)).toEqual(policies);
});

test('the lines to paste are a valid policy', () => {
  const [{ yaml }] = advise({ limited: 50 });
  expect(parsePolicy(Buffer.from(yaml), 'advice')).toEqual({ targets: { 'shop.test:81': { max_rate: 9 } } });
  expect(adviseSessions(50, 12, BUILT_IN)[0].yaml).toBe('defaults:\n  on_session_interrupt: restart');
  expect(adviseSessions(5, 3, BUILT_IN)).toEqual([]);
});

test.each([
  ['bursts between pauses of 3 s', (at) => at % 4 === 0 && { accepted: 10, refused: 4 }, undefined],
  ['a busy stretch among long pauses', (at) => (at < 12 || at % 20 === 0) && { accepted: 10, refused: 2 }, 8.3],
  ['a saved-up burst, then the steady limit', (at) => ({ accepted: at === 0 ? 100 : 10, refused: 2 }), 9],
  [
    'a pace that climbs to the limit',
    (at) => ({ accepted: Math.min(10, 2 + (at % 15)), refused: Number(at % 15 === 14) }),
    6.8,
  ],
  [
    'a bucket of 10 a second, drained at 12 a second',
    (at) => (at < 6 ? { accepted: 12 } : { accepted: 10, refused: 2 }),
    8.9,
  ],
  ['600 a minute, taken in 7 s', (at) => at % 60 < 7 && { accepted: 85, refused: Number(at % 60 === 6) }, undefined],
  [
    'refusals only while it went slowly',
    (at) => (at < 20 ? { accepted: 3, refused: Number(at < 15) } : { accepted: 10 }),
    undefined,
  ],
])('max_rate after %s', (_, answers, rate) => {
  expect(advise({ limited: 50 }, {}, secondsOf(180, answers))[0]?.policy.max_rate).toBe(rate);
});

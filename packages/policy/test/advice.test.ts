import { parsePolicy } from '@steadfetch/config';
import { BUILT_IN } from '@steadfetch/core';
import { expect, test } from 'vitest';
import { adviseHost, adviseSessions } from '../src/index.ts';

const HEALTHY = { host: 'shop.test:81', requests: 200, stored: 100, forbidden: 0, refused: 0, limited: 0, seconds: 10 };
const retries = (...rows) => rows.map(([tried, recovered], i) => ({ attempt: i + 2, tried, recovered }));
const advise = (tally, settings = {}) =>
  adviseHost({ ...HEALTHY, recovery: [], ...tally }, { ...BUILT_IN, ...settings });

test.each([
  ['nothing wrong', {}, {}, []],
  ['retries that never help', { recovery: retries([70, 30], [40, 0], [40, 0]) }, {}, [{ max_attempts: 2 }]],
  ['too few to tell', { recovery: retries([9, 3], [6, 0]), limited: 9, forbidden: 9 }, {}, []],
  ['a late attempt that helps', { recovery: retries([70, 0], [70, 1]) }, {}, []],
  ['advice already taken', { recovery: retries([70, 30], [40, 0]) }, { max_attempts: 2 }, []],
  ['a last attempt that helps', { recovery: retries([80, 30]) }, { max_attempts: 2 }, [{ max_attempts: 4 }]],
  ['many 429s', { limited: 50 }, {}, [{ max_rate: 9 }]],
  ['many 429s under a lower rate', { limited: 50 }, { max_rate: 5 }, []],
  ['many 403s', { forbidden: 80 }, {}, [{ max_concurrency: 2 }]],
  ['a 407', { refused: 1 }, {}, [null]],
])('%s', (_, tally, settings, policies) => {
  expect(advise(tally, settings).map((advice) => advice.policy)).toEqual(policies);
});

test('the lines to paste are a valid policy', () => {
  const [{ yaml }] = advise({ limited: 50 });
  expect(parsePolicy(Buffer.from(yaml), 'advice')).toEqual({ targets: { 'shop.test:81': { max_rate: 9 } } });
  expect(adviseSessions(50, 12, BUILT_IN)[0].yaml).toBe('defaults:\n  on_session_interrupt: restart');
  expect(adviseSessions(5, 3, BUILT_IN)).toEqual([]);
});

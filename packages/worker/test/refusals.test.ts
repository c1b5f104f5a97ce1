import { Rules } from '@steadfetch/config';
import { expect, test } from 'vitest';
import { outcomeOfRefusal } from '../src/request/refusals.ts';

const { settings } = new Rules({}, { defaults: { max_hint_seconds: 60, breaker: { give_up_seconds: 100 } } }).for(
  'a.test',
);
const open = { cause: 'breaker_open', wait: 5000, round: 0, error: 'HTTP 503', scope: 'host' };
const waits = (wait) => ({ type: 'wait', host: 'a.test', wait });

test.each([
  ['a full host keeps its lane open', { cause: 'concurrency' }, 0, { ...waits(null), window: 4 }],
  ['a turn that comes soon keeps it open too', { cause: 'rate', rate: 5, wait: 350 }, 0, waits(null)],
  ['a later turn is waited for', { cause: 'rate', rate: 1, wait: 351 }, 0, waits({ cause: 'rate', ms: 351 })],
  [
    'a pause of max_hint_seconds is waited for',
    { cause: 'retry_after', hint: 60, wait: 60_000 },
    0,
    waits({ ms: 60_000 }),
  ],
  [
    'a longer pause fails the host',
    { cause: 'retry_after', hint: 61, wait: 61_000 },
    0,
    { type: 'fail_host', ending: { reason: 'deadline_exceeded' } },
  ],
  ['a longer pause that is nearly over does not', { cause: 'retry_after', hint: 61, wait: 300 }, 0, waits({ ms: 300 })],
  ['the first probe is the page that last worked', open, 0, waits({ ms: 5000, lastOk: true })],
  ['the second probe is an untried URL', { ...open, round: 1 }, 0, waits({ lastOk: false, probe: 0.5 })],
  ['a wait ends when the host is due to be given up', { ...open, down: 99_000 }, 99_000, waits({ ms: 1025 })],
  [
    'a host that has been down too long is given up',
    { ...open, down: 100_000 },
    100_000,
    { type: 'host_down', breaker: 'host' },
  ],
  ['a run that has just come gives it its own time', { ...open, down: 100_000 }, 0, waits({ ms: 5000 })],
])('%s', (_, refusal, ageMs, outcome) => {
  expect(outcomeOfRefusal({ concurrency: 4, ...refusal }, { host: 'a.test', settings, ageMs }, null)).toMatchObject(
    outcome,
  );
});

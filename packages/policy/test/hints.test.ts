import fc from 'fast-check';
import { expect, it } from 'vitest';
import { hintOf } from '../src/index.ts';
import { answer } from './situations.ts';

const NOW = Date.UTC(2031, 2, 4, 10, 0, 0);
const YEAR = 365 * 86_400;
const SEEDED = { seed: 7, numRuns: 300 };
const seconds = (headers, body = '', now = NOW) => hintOf(answer(429, headers, body), now)?.seconds ?? null;

it.each([
  ['30', 30],
  [' 0 ', 0],
  ['1.5', 1.5],
  ['5, 20', 20],
  [['20', 'soon', '5'], 20],
  ['9'.repeat(400), YEAR],
  ['Tue, 04 Mar 2031 10:01:00 GMT', 60],
  ['Tuesday, 04-Mar-31 10:01:00 GMT', 60],
  ['Tue Mar  4 10:01:00 2031', 60],
  ['Tue, 04 Mar 2031 09:00:00 GMT', 0],
  ['Tue, 04 Xyz 2031 10:01:00 GMT', null],
  ['-3', null],
  ['1e3', null],
  ['30s', null],
  ['', null],
])('reads the Retry-After in row %#', (value, expected) => {
  expect(seconds({ 'retry-after': value })).toBe(expected);
});

it.each([
  ['{"retry_after_seconds": 7}', 7],
  ['{"retry_after_seconds": "0"}', 0],
  ['{"error": {"retry_after_seconds": 2.5}}', 2.5],
  ['{"retry_after_seconds": -1}', 30],
  ['{"retry_after_seconds": null}', 30],
  ['<p>retry_after_seconds: 7</p>', 30],
])('prefers a usable hint in the body %s', (body, expected) => {
  expect(seconds({ 'retry-after': '30' }, body)).toBe(expected);
});

it("measures a date against the response's Date, whatever our clock says", () => {
  const instant = fc.integer({ min: 0, max: 3e9 });
  const text = (second) => new Date(second * 1000).toUTCString();
  const measured = fc.property(instant, fc.nat(YEAR), instant, (sent, wait, ours) => {
    expect(seconds({ date: text(sent), 'retry-after': text(sent + wait) }, '', ours * 1000)).toBe(wait);
  });
  fc.assert(measured, SEEDED);
});

it('gives no hint, or a finite one, for any text', () => {
  const piece = fc.constantFrom('Tue,', ' ', '04', 'Mar', '2031', '99:99:99', 'GMT', '-', ',', '.', '9');
  const value = fc.oneof(fc.string(), fc.string({ unit: piece }));
  const body = fc.jsonValue().map((hint) => JSON.stringify({ retry_after_seconds: hint }));
  const bounded = fc.property(value, value, body, (hint, date, json) => {
    const wait = seconds({ 'retry-after': hint, date }, json) ?? 0;
    return wait >= 0 && wait <= YEAR;
  });
  fc.assert(bounded, SEEDED);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS, toEntry } from '../src/index.ts';
import { SEEDED, TWO } from './files.ts';

test('a record is normalised, and its other keys go to meta', () => {
  const given = {
    URL: ' “HTTPS://Bücher.test:443/a/../b c#part”\u200b',
    Method: 'put',
    priority: '-3',
    session: 12,
    route: '',
    headers: { Accept: 'text/csv', 'Content-Length': 99 },
    body: { q: 1 },
    meta: { a: null },
    shelf: '04',
  };
  expect(toEntry(given, 'urls[0]')).toEqual({
    type: 'record',
    place: 'urls[0]',
    record: {
      url: 'https://xn--bcher-kva.test/b%20c',
      method: 'PUT',
      priority: -3,
      session: '12',
      headers: { accept: 'text/csv', 'content-type': 'application/json' },
      body: '{"q":1}',
      meta: { shelf: '04', a: null },
    },
  });
  expect(toEntry({ url: new URL(TWO), method: 'get' }, '')).toEqual({
    type: 'record',
    place: '',
    record: { url: TWO },
  });
});

test('a user name and password become a header, for a sitemap too', () => {
  const headers = { authorization: `Basic ${btoa('ann:p@ss%zz')}` };
  expect(toEntry('https://ann:p%40ss%zz@shop.test/other', '')).toMatchObject({ record: { url: TWO, headers } });
  expect(toEntry('sitemap:https://ann:p%40ss%zz@shop.test/other', '')).toEqual({
    type: 'sitemap',
    url: TWO,
    headers,
    place: '',
  });
});

const cycle: Record<string, unknown> = {};
cycle.again = cycle;

test.each([
  ['shop.test/a', /url has no scheme/],
  ['ftp://ann:hunter2@shop.test/', /url must start with http/],
  ['https://ann:hunter2/x@shop.test/', /url has an invalid host/],
  ['https://ann:hunter2/@shop.test/', /url has an invalid host/],
  ['ann:hunter2@shop.test/', /url/],
  ['ann:hunter2/@shop.test/', /url/],
  [`${TWO} ${TWO}`, /more than one URL/],
  [`https://${TWO}`, /scheme twice/],
  [`${TWO}?${'é'.repeat(LIMITS.url / 2)}`, /url is longer/],
  [7, /expected a URL/],
  [{ link: TWO }, /url is missing/],
  [{ url: 7 }, /url must be text/],
  [{ url: TWO, URL: TWO }, /url is given twice/],
  [{ url: TWO, method: 'connect' }, /^method/],
  [{ url: TWO, method: 'GET /' }, /^method/],
  [{ url: TWO, priority: 2 ** 31 }, /^priority/],
  [{ url: TWO, priority: 0.5 }, /^priority/],
  [{ url: TWO, session: 'a\0' }, /^session/],
  [{ url: TWO, headers: { Cookie: 'hunter2\r\nX: y' } }, /^headers.Cookie/],
  [{ url: TWO, headers: { 'Bearer hunter2': '' } }, /^headers has a name/],
  [{ url: TWO, headers: { Upgrade: 'h2c' } }, /^headers.Upgrade/],
  [{ url: TWO, meta: [1] }, /^meta/],
  [{ url: TWO, meta: cycle }, /^meta is nested/],
  [{ url: TWO, body: { id: 2 ** 60 } }, /^body holds a whole number/],
  [{ url: TWO, body: 'x'.repeat(LIMITS.record) }, /^body makes the record larger/],
])('bad value %# is rejected by its field, with no credential', (value, why) => {
  const entry = toEntry(value, '');
  expect(entry).toMatchObject({ type: 'rejected', why: expect.stringMatching(why) });
  expect(JSON.stringify(entry)).not.toContain('hunter2');
});

test('no value throws, and a record that passes is unchanged by a second pass', () => {
  const field = fc.oneof(fc.anything(), fc.constantFrom('POST', '3', 'A: b'));
  const record = fc.record(
    {
      url: fc.webUrl({ withFragments: true, authoritySettings: { withUserInfo: true } }),
      method: field,
      priority: field,
      headers: field,
      body: field,
      session: field,
    },
    { requiredKeys: ['url'] },
  );
  fc.assert(
    fc.property(fc.oneof(fc.anything(), record), (value) => {
      const entry = toEntry(value, '');
      if (entry.type === 'record') expect(toEntry(entry.record, '')).toEqual(entry);
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

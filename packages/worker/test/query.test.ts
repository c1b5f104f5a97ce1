import { expect, test } from 'vitest';
import { parameterOf, withQuery } from '../src/request/query.ts';
import { withoutEchoes } from '../src/request/query-echoes.ts';

const env = { KEY: 'k3y/0123+456=\n', DAY: '2026-03-02' };
const query = Object.entries({ api_key: '${KEY}', day: '${DAY}', sort_key: 'created_at', lang: 'de' }).map(
  ([name, template]) => parameterOf(name, template, 'target', env),
);
const KEY = 'k3y%2F0123%2B456%3D';
const ADDED = `api_key=${KEY}&day=2026-03-02&sort_key=created_at&lang=de`;
const reply = (body, headers = {}) =>
  withoutEchoes(
    { type: 'answer', status: 200, headers, body: Buffer.from(body, 'latin1') },
    new URL('https://a.test/'),
    query,
  );

test.each([
  ['/', `/?${ADDED}`],
  ['/?b=a%20b+c&flag&api_key=old', `/?b=a%20b+c&flag&${ADDED}`],
  ['/[redacted:KEY]/?t=%5Bredacted%3AKEY%5D', `/${KEY}/?t=${KEY}&${ADDED}`],
])('%s is sent as %s', (path, expected) => {
  expect(withQuery(new URL(path, 'https://a.test'), {}, query).url.href).toBe(`https://a.test${expected}`);
});

test.each([
  [`<a href="/b?api_key=${KEY}">`, '<a href="/b">'],
  [`<a href="?api_key=${KEY}">`, '<a href="?">'],
  [`<a href="/b?api_key=${KEY.toLowerCase()}&amp;day=2026-03-02&amp;p=2">`, '<a href="/b?p=2">'],
  [String.raw`"\/b?p=2\u0026api_key=k3y\/0123+456=\u0026q=1"`, String.raw`"\/b?p=2\u0026q=1"`],
  [`/in?next=${encodeURIComponent(`/b?api_key=${KEY}`)}`, '/in?next=%2Fb%3Fapi_key%3D[redacted:KEY]'],
  ['Caf\xe9: k3y/0123+456= is no key', 'Caf\xe9: [redacted:KEY] is no key'],
  ['{"created_at":"2026-03-02"} /b?lang=de&day=2026-03-021&today=2026-03-02', null],
])('the body %s is kept as %s', (body, expected) => {
  expect(reply(body, { 'content-type': 'text/html' })).toMatchObject({ body: Buffer.from(expected ?? body, 'latin1') });
});

test('a redirect loses what will be added again, and takes no credential to another host', () => {
  expect(reply('', { location: `/b?p=2&${ADDED}` })).toMatchObject({ headers: { location: '/b?p=2' } });
  expect(reply('', { location: `//b.test/?${ADDED}` })).toMatchObject({ headers: { location: '//b.test/?lang=de' } });
});

test('a binary file keeps its bytes', () => {
  const body = `%PDF-\xff?api_key=${KEY}`;
  expect(reply(body, { 'content-type': 'application/pdf' })).toMatchObject({ body: Buffer.from(body, 'latin1') });
});

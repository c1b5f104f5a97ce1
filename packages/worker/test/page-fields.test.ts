import { expect, test } from 'vitest';
import { filledOf } from '../src/page/filled.ts';
import { keptHeadersOf } from '../src/page/kept-headers.ts';

test.each([
  [{ server: 'nginx', 'set-cookie': 'id=1' }, undefined],
  [{ etag: '"1"', 'set-cookie': 'id=1' }, { etag: '"1"' }],
  [{ link: '</a.css>; rel=preload' }, undefined],
  [{ link: ['</1>; rel=prev', '</3>; rel=NEXT'] }, { link: '</1>; rel=prev, </3>; rel=NEXT' }],
  [
    { 'x-robots-tag': 'nofollow', refresh: '0; url=/b' },
    { 'x-robots-tag': 'nofollow', refresh: '0; url=/b' },
  ],
  [{ 'content-disposition': 'attachment' }, { 'content-disposition': 'attachment' }],
])('of the headers %j, a page keeps %j', (headers, kept) => {
  expect(keptHeadersOf(headers)).toEqual(kept);
});

const extract = { items: { each: 'li', fields: { name: 'b', tags: { each: 'i', fields: { text: 'u' } } } } };
test.each([
  [null, undefined],
  [
    { a: 'x', b: '', c: null, d: 0, e: false },
    { a: true, b: false, c: false, d: true, e: true },
  ],
  [{ items: [] }, { items: false }],
  [
    { items: [{ name: null }, { name: 'x' }] },
    { items: true, 'items.name': true, 'items.tags': false, 'items[]': 2, 'items[].name': 1 },
  ],
  [
    { items: [{ tags: [{ text: 'x' }] }] },
    {
      items: true,
      'items.name': false,
      'items.tags': true,
      'items.tags.text': true,
      'items[]': 1,
      'items[].tags': 1,
      'items.tags[]': 1,
      'items.tags[].text': 1,
    },
  ],
  [{ parsed: [{ a: 0 }, { b: '' }] }, { parsed: true, 'parsed[]': 2, 'parsed[].a': 1, 'parsed[].b': 0 }],
])('the data %j fills %j', (data, filled) => {
  expect(filledOf(data, { extract })).toEqual(filled);
});

test('at most 100 fields are counted, with names of up to 200 characters', () => {
  const names = ['x'.repeat(201), 'x'.repeat(200), ...Array.from({ length: 150 }, (_, i) => `field${i}`)];
  const data = Object.fromEntries(names.map((name) => [name, 1]));
  expect(Object.keys(filledOf(data, { extract: {} }))).toEqual(names.slice(1, 101));
});

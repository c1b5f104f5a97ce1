import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findLinks } from '../src/index.ts';
import { MAX_LINKS } from '../src/links.ts';
import { pageOf } from './page-of.ts';

const HTML = `<a href="x#1"></a><base href="/docs/"><base href="/no/"><A HREF=" x#2 "></A><area href="//me:pw@Other.test/?a=1&amp;b">
  <iframe src=frame></iframe><a href="mailto:a@b.test"></a><a href="http://[">bad</a><img src=no><link rel=icon href=no>
  <!-- <a href=no> --><script>"<a href=no>"</script><link rel="NEXT prefetch" href="?page=2">`;

test('links are absolute, normalised and listed once, with the next page first', () => {
  expect(findLinks(pageOf(HTML), 'links', null)).toEqual([
    'https://shop.test/docs/?page=2',
    'https://shop.test/docs/x',
    'https://other.test/?a=1&b',
    'https://shop.test/docs/frame',
  ]);
  expect(findLinks(pageOf(HTML), 'next', null)).toEqual(['https://shop.test/docs/?page=2']);
  expect(findLinks(pageOf(HTML, 'text/plain'), 'links', null)).toEqual([]);
});

test('a page gives a bounded number of links', () => {
  const many = Array.from({ length: MAX_LINKS + 5 }, (_, index) => `<a href=/${index}></a>`).join('');
  const links = findLinks(pageOf(`${many}<a rel=next href=/more>`), 'links', null);
  expect([links.length, links[0]]).toEqual([MAX_LINKS, 'https://shop.test/more']);
});

test.each([
  ['"a+b/= c"', 'after', '?f=a,b&after=a%2Bb%2F%3D%20c&q=x%20y'],
  ['9007199254740993', 'after', '?f=a,b&after=9007199254740993&q=x%20y'],
  ['0', 'page', '?f=a,b&after=1&q=x%20y&page=0'],
  ['"?p=2"', undefined, '?p=2'],
  ...['null', '""', 'false', '{}'].map((end) => [end, 'after', null]),
])('the cursor %s in %s', (value, param, query) => {
  const page = pageOf(`{"next":${value}}`, 'application/json', {}, 'https://api.test/v?f=a,b&after=1&q=x%20y');
  expect(findLinks(page, 'next', { json: '/next', param })).toEqual(query ? [`https://api.test/v${query}`] : []);
});

test('a Link header gives exactly its next links, however it is spelt', () => {
  const link = fc.record({
    path: fc.constantFrom('a', 'b,c', 'd;rel=next', 'caf\xc3\xa9'),
    title: fc.constantFrom('', '; title="a, </no>; rel=next"', ';title="\\"; rel=next"', ' ; crossorigin'),
    rel: fc.constantFrom('rel=next', 'REL = "last Next"', 'rel="prev"', 'rel=next-archive', 'rel=up; rel=next'),
  });
  const property = fc.property(fc.array(link), fc.boolean(), (links, repeated) => {
    const values = links.map(({ path, title, rel }, index) => `</${index}/${path}>${title}; ${rel}`);
    const wanted = links.flatMap(({ path, rel }, index) =>
      /^rel=next$|Next/.test(rel) ? [`https://shop.test/${index}/${path.replace('\xc3\xa9', '%C3%A9')}`] : [],
    );
    expect(findLinks(pageOf('', null, { link: repeated ? values : values.join(', ') }), 'next', null)).toEqual(wanted);
  });
  fc.assert(property, { seed: 8, numRuns: 300 });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_ELEMENTS } from '../src/html/tree.ts';
import * as content from '../src/index.ts';
import { MAX_LINKS } from '../src/links/links.ts';
import { latin1, pageOf } from './page-of.ts';

const findLinks = (page, follow, next = null, links = null) =>
  content.findLinks(page, { follow }, { next, links }).links.map(({ url }) => url);
const EVERY = [{ follow: 'links' }, { links: null, next: null }] as const;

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

test('references that differ in their fragment are one link, and a space before the fragment is kept', () => {
  const page = pageOf('<a href="x#1"></a><a href="x#2"></a><a href="x "></a><a href="x #1"></a><a href="#top"></a>');
  expect(findLinks(page, 'links')).toEqual(['https://shop.test/a/x', 'https://shop.test/a/x%20']);
});

test("a rule's value with a space is a link where it begins as a URL does", () => {
  const values = ['/p/c d', 'https://shop.test/e f', '../g h', '?q=i j', ' k\n', 'Read more', ' '];
  expect(findLinks(pageOf(JSON.stringify(values), 'application/json'), 'links', null, ['/*'])).toEqual(
    ['p/c%20d', 'e%20f', 'g%20h', 'a/b?q=i%20j', 'a/k'].map((path) => `https://shop.test/${path}`),
  );
});

test('a page that is too large for a tree still gives all its links', () => {
  const page = pageOf(`<a href=/first></a>${'<br>'.repeat(MAX_ELEMENTS)}<a href=/last></a>`);
  expect(findLinks(page, 'links')).toEqual(['https://shop.test/first', 'https://shop.test/last']);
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

test.each([
  ['0; url=/en/', '/en/'],
  ["5,URL = '/a b';x", '/a%20b'],
  ['0.5 /en/', '/en/'],
  ['30', null],
  ['url=/en/', null],
])('a refresh of %j is a link, in a <meta> or a header', (value, path) => {
  const pages = [pageOf(`<meta http-equiv=Refresh content="${value}">`), pageOf('', 'text/plain', { refresh: value })];
  for (const page of pages) expect(findLinks(page, 'links')).toEqual(path ? [`https://shop.test${path}`] : []);
});

test("a query is sent in its page's encoding, and a path in UTF-8", () => {
  const page = pageOf(latin1('<a href="/caf\xe9?q=caf\xe9 &#26085;#\xe9">'), 'text/html; charset=iso-8859-1');
  const sent = ['https://shop.test/caf%C3%A9?q=caf%E9%20%26%2326085%3B'];
  expect([findLinks(page, 'links'), findLinks(page, 'links', null, ['a@href'])]).toEqual([sent, sent]);
  const japanese = pageOf(latin1('<meta charset=shift_jis><a href="/?q=\x93\xfa">'));
  expect(findLinks(japanese, 'links')).toEqual(['https://shop.test/?q=%93%FA']);
});

test.each([
  ['<meta name=ROBOTS content="noindex,NoFollow">', undefined, true],
  ['<meta name=steadfetch content=none>', undefined, true],
  ['<meta name=googlebot content=nofollow><meta name=robots content="max-image-preview: none">', undefined, false],
  ['', ['noindex', 'max-snippet: 0, nofollow'], true],
  ['', 'googlebot: noindex, nofollow', false],
  ['', 'googlebot: noindex, steadfetch: nofollow', true],
])('nofollow in %j with the header %j is %s', (html, header, nofollow) => {
  expect(content.findLinks(pageOf(html, 'text/html', { 'x-robots-tag': header }), ...EVERY).nofollow).toBe(nofollow);
});

test.each([
  ['', '{"items":[0]}', undefined, '?page=2'],
  ['?a=b&page=7', '{"items":[{}]}', undefined, '?a=b&page=8'],
  ['', '{"items":[1]}', 50, '?page=50'],
  ...['[]', '{}', 'null', '0'].map((none) => ['', `{"items":${none}}`, undefined, null]),
  ['?page=last', '{"items":[1]}', undefined, null],
])('the numbered page after %j with %s and the step %s', (query, body, step, next) => {
  const page = pageOf(body, 'application/json', {}, `https://api.test/${query}`);
  const links = findLinks(page, 'next', { param: 'page', until_empty: '/items', step });
  expect(links).toEqual(next ? [`https://api.test/${next}`] : []);
});

test('rules choose the links to follow, and --check-links lists the others with their text', () => {
  const page =
    pageOf(`<link rel=stylesheet href=/s.css><script src=/s.js></script><a href=#top>top</a><a href=/cart>Cart</a>
    <p><a href=/p><img src=/p.png srcset="/p,2.png 2x,/p3.png" alt=Pen></a><a href=/p> A <b>pen</b></a><i><a href=/2>More</a>`);
  const settings = { links: ['p > a@href', 'ul a@href'], next: { selector: 'i a' } };
  const { links, rules } = content.findLinks(page, { follow: 'links', checkLinks: true }, settings);
  expect(rules).toEqual({ 'p > a@href': true, 'ul a@href': false });
  expect(
    links.map(({ url, kind, text, sameDepth }) => [url.slice(17), kind, text, sameDepth ?? ''].join(' ').trim()),
  ).toEqual([
    '/2 next More true',
    '/p link A pen',
    '/s.css other',
    '/s.js other',
    '/cart other Cart',
    '/p.png other Pen',
    '/p,2.png other Pen',
    '/p3.png other Pen',
  ]);
  expect(findLinks(page, 'links', null, [])).toEqual([]);
});

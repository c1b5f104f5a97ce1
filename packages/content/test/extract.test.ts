import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extract, unmet } from '../src/index.ts';
import { pageOf } from './page-of.ts';

const json = (text) => pageOf(text, 'application/json');

test('text, attributes and lists come from HTML', () => {
  const page = pageOf(`<base href="/shop/"><h1>\n Tea &amp; cups<script>x()</script><br>new </h1>
    <img alt=none><img SRC=" cup.png " data-SKU="7"><a href="mailto:a@b.test">mail</a><script id=ld>{"a":1}</script>`);
  const rules = { name: 'h1', image: 'img@src', sku: 'img@data-SKU', mail: 'a[href$="@b.test"]', ld: '#ld' };
  expect(extract(page, { ...rules, alts: ['img@alt'], no: 'h2', none: ['h2'], odd: 'img@constructor' })).toEqual({
    name: 'Tea & cups\nnew',
    image: 'https://shop.test/shop/cup.png',
    sku: '7',
    mail: 'mail',
    ld: '{"a":1}',
    alts: ['none'],
    no: null,
    none: [],
    odd: null,
  });
});

test('selectors see the tree that a browser builds', () => {
  const page = pageOf('<ul><li><p>one<li><p>two</ul><table><tr><td><b>x<td>y</table><noscript><img src=/n></noscript>');
  expect(extract(page, { items: ['li'], cells: ['body > table > tbody > tr > td'], image: 'img@src' })).toEqual({
    items: ['one', 'two'],
    cells: ['x', 'y'],
    image: 'https://shop.test/n',
  });
});

test('XML keeps its letter case, its CDATA and its <link>', () => {
  const feed =
    '<?xml version="1.0"?><item><link>u</link><pubDate>d</pubDate><dc:title><![CDATA[a<b]]></dc:title></item>';
  for (const type of ['application/rss+xml', null]) {
    const data = extract(pageOf(feed, type), { link: 'item > link', date: 'pubDate', title: 'dc\\:title' });
    expect(data).toEqual({ link: 'u', date: 'd', title: 'a<b' });
  }
});

test('a page of any depth is read', () => {
  const page = pageOf(`${'<div>'.repeat(50_000)}<p class=last>here</p>`);
  const data = extract(page, { last: '.last', all: 'div' });
  expect([data, unmet(page, {}, data)]).toEqual([{ last: 'here', all: 'here' }, null]);
});

test('a page with too many elements fails, and is not half read', () => {
  const page = pageOf('<i/>'.repeat(500_001), 'text/xml');
  expect(unmet(page, {}, {})).toBeNull();
  expect(unmet(page, {}, extract(page, { last: 'b' }))).toMatch(/over 500000 elements/);
});

test('JSON pointers keep types, large integers and nothing that jsonb refuses', () => {
  const page = json('{"items":[{"id":12345678901234567890},{"id":2}],"ok":false,"nil":null,"odd\\u0000":"\\ud800"}');
  const rules = {
    ids: ['/items/*/id'],
    ok: '/ok',
    oks: ['/ok'],
    nil: ['/nil'],
    length: '/items/length',
    items: ['/items'],
  };
  expect(extract(page, { ...rules, odd: '/odd\0', inherited: '/constructor' })).toEqual({
    ids: ['12345678901234567890', 2],
    ok: false,
    oks: [false],
    nil: [],
    length: null,
    items: [{ id: '12345678901234567890' }, { id: 2 }],
    odd: '\ufffd',
    inherited: null,
  });
  expect(extract(pageOf('<p>'), { id: '/id' })).toEqual({ id: null });
  const deep = json('['.repeat(1e5) + ']'.repeat(1e5));
  expect([extract(deep, { deep: '/0' }), deep.pastLimit]).toEqual([
    { deep: null },
    expect.stringContaining('200 levels'),
  ]);
});

test('a pointer finds any key, and only integers past 2^53 change', () => {
  const text = fc
    .array(fc.constantFrom('"', '\\', '/', '~', '~1', ',', '12345678901234567890'))
    .map((all) => all.join(''));
  const number = fc.oneof(
    fc.maxSafeInteger(),
    fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((n) => n + 0),
  );
  const property = fc.property(text, fc.oneof(text, number), fc.bigInt({ min: 2n ** 53n }), (key, value, big) => {
    const page = json(`[${JSON.stringify({ [key]: value })}, -${big}]`);
    const pointer = `/0/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
    expect(extract(page, { value: pointer, big: '/1' })).toEqual({ value, big: `-${big}` });
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test.each([
  [{ contains: ['Tea', 'é'], not_contains: 'tea', min_bytes: 13, selector: 'h1', fields: ['zero'] }, null],
  [{ content_type: ['json', 'TEXT/*'] }, null],
  [{ content_type: 'application/json' }, /is "text\/html", not "application\/json"/],
  [{ min_bytes: 14 }, /13 bytes, fewer than 14/],
  [{ contains: ['Tea', 'Milk'] }, /does not contain "Milk"/],
  [{ not_contains: ['Milk', 'Tea'] }, /contains "Tea"/],
  [{ selector: ['h1', 'h2'] }, /no element matches "h2"/],
  [{ fields: ['blank'] }, /"blank" is missing or empty/],
  [{ fields: ['list'] }, /"list"/],
  [{ fields: ['toString'] }, /"toString"/],
])('expect %j', (expectation, words) => {
  const found = unmet(pageOf('<h1>Tea café'), expectation, { zero: 0, blank: ' ', list: [] });
  expect(found).toEqual(words && expect.stringMatching(words));
});

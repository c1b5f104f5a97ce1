import { checkPolicy } from '@steadfetch/config';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extract, select, unmet } from '../src/index.ts';
import { pageOf } from './page-of.ts';

const ld = (...blocks) =>
  pageOf(blocks.map((block) => `<script type="application/ld+json">${block}</script>`).join(''));

test.each([
  ['<table><tr><td>12<td>34<tr><th>5</table>', '12 34\n5'],
  ['a<div><p>b</p><p>c</p></div>d', 'a\nb\nc\nd'],
  ['<p>a</p> <p>b<br></p><p>c</p>', 'a b\nc'],
  ['<b>12</b><i>.50</i><style>b{}</style>', '12.50'],
])('the text of %s', (html, text) => {
  expect(extract(pageOf(`<title>t</title><main>${html}`), { a: 'main', b: 'main::text', c: '::text' })).toEqual({
    a: text,
    b: text,
    c: text,
  });
});

test('::html is the inner HTML, also of a template and of XML', () => {
  const page = pageOf('<p>a &lt; <b class=x>b</b><noscript>&lt;</noscript></p><template><i>t</i></template>');
  expect(select(page, ['p, template::html'])).toEqual([
    'a &lt; <b class="x">b</b><noscript>&lt;</noscript>',
    '<i>t</i>',
  ]);
  expect(select(pageOf('<item><link>u</link></item>', 'text/xml'), 'item::html')).toBe('<link>u</link>');
  expect(select(pageOf('PK', 'application/zip'), '::html')).toBeNull();
  expect(select(pageOf('<a title="a::b">x</a>'), 'a[title="a::b"]::html')).toBe('x');
});

test('each keeps the fields of an item together, and nests', () => {
  const page = pageOf(
    `<ul class=shop><li data-id=1><h3>Cup</h3><b>3</b><ul><li><a href=s>S</a><li><a>M</a></ul><li data-id=2><h3>Jug</h3></ul>`,
  );
  const sizes = { each: 'li', fields: { name: '::text', url: 'a@href' } };
  const fields = { id: '@data-id', name: '> h3', price: 'b', outside: '.shop h3', links: ['a'], sizes };
  expect(select(page, { each: '.shop > li', fields })).toEqual([
    {
      id: '1',
      name: 'Cup',
      price: '3',
      outside: null,
      links: ['S', 'M'],
      sizes: [
        { name: 'S', url: 'https://shop.test/a/s' },
        { name: 'M', url: null },
      ],
    },
    { id: '2', name: 'Jug', price: null, outside: null, links: [], sizes: [] },
  ]);
  expect(select(page, [{ each: 'table', fields }])).toEqual([]);
});

test('a field may be a sibling of its item', () => {
  const page = pageOf('<dl><dt>a<dd><b>1</b><dt>b<dt>c<dd>3</dl>');
  expect(select(page, { each: 'dt', fields: { value: '+ dd', bold: '+ dd b', later: ['~ dt'] } })).toEqual([
    { value: '1', bold: '1', later: ['b', 'c'] },
    { value: null, bold: null, later: ['c'] },
    { value: '3', bold: null, later: [] },
  ]);
});

test('each reads JSON, in a body or in a page', () => {
  const json = '{"items":[{"id":1,"tags":["a","b"]},{"tags":null}],"rows":[[1,2],[3]]}';
  const fields = { id: '/id', tags: { each: '/tags', fields: { tag: '::json' } } };
  const items = [
    { id: 1, tags: [{ tag: 'a' }, { tag: 'b' }] },
    { id: null, tags: [] },
  ];
  const page = pageOf(json, 'application/json');
  expect(select(page, { each: '/items', fields })).toEqual(items);
  expect(select(pageOf(`<script>state = ${json}</script>`), { each: 'script::json/items', fields })).toEqual(items);
  for (const each of ['/rows', '/rows/*'])
    expect(select(page, { each, fields: { a: '/0' } })).toEqual([{ a: 1 }, { a: 3 }]);
  expect(select(page, { each: '/items/*/tags', fields: { tag: '::json' } })).toEqual(items[0].tags);
});

test.each([
  ['window.__STATE__ = {"a":1};', [{ a: 1 }]],
  [
    'window["s"] = window["s"] || {}; var t = []; (function () { s.x = {a: 1} })(); f("k", {b: 2})',
    [{ a: 1 }, { b: 2 }],
  ],
  ['<!--\n{"a":1}\n-->', [{ a: 1 }]],
  ['//<![CDATA[\n{"a":[[1]]}\n//]]>', [{ a: [[1]] }]],
  ['/*<![CDATA[*/[[1]]/*]]>*/', [[[1]]]],
  ['<![CDATA[{"a":1}]]>', [{ a: 1 }]],
  ['{"a": [1, 2,], /* it\'s */ "u": "http://x/*y*/", // z\n}', [{ a: [1, 2], u: 'http://x/*y*/' }]],
  ['{"a": "two\nlines\tand \\\'q\\\' \\x41\\u00e9 &amp;"}', [{ a: "two\nlines\tand 'q' Aé &amp;" }]],
  [
    "x = {a: 'it\\'s \"so\"', $b: undefined, 3: !0, c: -.5, d: 1e-7}",
    [{ a: 'it\'s "so"', $b: null, 3: true, c: -0.5, d: 1e-7 }],
  ],
  ['{&quot;a&quot;:&quot;b &amp; c&quot;}', [{ a: 'b & c' }]],
  ['{"a":1}{"a":2}\n{"a":3},{"a":4};', [{ a: 1 }, { a: 2 }, { a: 3 }, { a: 4 }]],
  ['s = JSON.parse("{\\"a\\":\\"\\\\u00e9\\"}")', [{ a: 'é' }]],
  ['s = {id: 12345678901234567890,}', [{ id: '12345678901234567890' }]],
  ['a = {x: f(1), y: [2, {z: 3}]}; b = {"ok": true}', [{ ok: true }]],
  ['{"a": {"b": 1}, "c": ', []],
  ['', []],
])('::json reads %s', (text, values) => {
  const page = pageOf(`<script>${text}</script>`);
  expect(select(page, { each: 'script', fields: { first: '::json' } })).toEqual([{ first: values[0] ?? null }]);
  expect(select(page, ['script::json'])).toEqual(values.flat());
});

test('::json takes the first value that has the pointer, from a script, an attribute or the body', () => {
  const page = pageOf(`<script>{oops</script><script>a = {x: 1}; b = {"@id": 2}</script><p data-props='{"id":3}'>`);
  expect(extract(page, { a: 'script::json/@id', b: 'p@data-props::json/id' })).toEqual({ a: 2, b: 3 });
  expect(select(pageOf('callback({"id":4});', 'text/javascript'), '::json/id')).toBe(4);
});

test('any JSON value is read the same within a script', () => {
  const property = fc.property(fc.jsonValue(), fc.constantFrom(0, 2), (value, indent) => {
    const text = JSON.stringify({ value }, null, indent);
    const loose = select(pageOf(`/* c */ window.s = ${text};`, 'text/javascript'), '::json');
    expect(loose).toEqual(select(pageOf(text, 'application/json'), '::json'));
  });
  fc.assert(property, { seed: 15, numRuns: 300 });
});

test('::jsonld finds a type however it is written, past a broken block', () => {
  const page = ld(
    '{"@type":"Product","name":"broken" "offers":{"@type":"Offer"}}',
    '{"@context":"https://schema.org","@graph":[{"@type":"WebSite"},{"@type":["Thing","Product"],"name":"Tea &amp; cups","url":"/?a&copy=1"}]}',
    '[{"@type":"http://schema.org/Product","name":"Jug","offers":[{"price":5},{"price":6}]},{"@type":"schema:Product","offers":{"price":7},}]',
  );
  const rules = {
    first: '::jsonld/@type',
    name: '::jsonld(Product)/name',
    url: '::jsonld(https://schema.org/Product)/url',
    price: '::jsonld(Product)/offers/price',
    prices: ['::jsonld(Product)/offers/price'],
    each: { each: '::jsonld(Product)', fields: { name: '/name' } },
    firstPrices: ['::jsonld(Product)/offers/0/price'],
    none: '::jsonld(Offer)',
  };
  expect(extract(page, rules)).toEqual({
    first: 'WebSite',
    name: 'Tea & cups',
    url: '/?a&copy=1',
    price: null,
    prices: [5, 6, 7],
    each: [{ name: 'Tea & cups' }, { name: 'Jug' }, { name: null }],
    firstPrices: [5, 7],
    none: null,
  });
  expect(select(ld(`${'['.repeat(50_000)}${']'.repeat(50_000)}`, '{"a":1}'), '::jsonld')).toEqual({ a: 1 });
});

test('a field past the limit fails its page', () => {
  const page = pageOf(`${'<div>'.repeat(100)}${'x'.repeat(1_000_000)}`);
  const data = extract(page, { all: { each: 'div', fields: { text: '::text' } } });
  expect([data, unmet(page, {}, data)]).toEqual([{ all: [] }, expect.stringMatching(/over 64 MiB/)]);
});

test('no rule changes the tree, or what a rule gives the next time', () => {
  const page = pageOf(
    `<script type=application/ld+json>{"a":[1]}</script><nav>m</nav><article><h1>T</h1><p>${'Words, words. '.repeat(50)}`,
  );
  const before = select(page, 'html::html');
  extract(page, { a: '::article', b: '::markdown' });
  select(page, '::jsonld').a.push(2);
  expect(extract(page, { html: 'html::html', ld: '::jsonld' })).toEqual({ html: before, ld: { a: [1] } });
});

const nested = (levels) => (levels === 0 ? 'b' : [{ each: 'li', fields: { a: nested(levels - 1) } }]);

test.each([
  ['p::markdwon', /unknown ending "::markdwon"; did you mean "::markdown"/],
  ['a::attr(href)', /write "a@href"/],
  ['p[::text', /bad CSS selector/],
  ['p::text/a', /something after "::text"/],
  ['a@href::html', /only "::json" may follow/],
  ['::jsonld()', /must name one type/],
  ['::jsonld(Product).name', /must be a JSON pointer/],
  [{ each: 'li' }, /\.fields must be a map of 1 to 500 names/],
  [{ fields: { a: 'b' } }, /\.each must be a selector/],
  [{ each: 'li', feilds: {} }, /did you mean "fields"/],
  [{ each: 'a@href', fields: { a: 'b' } }, /\.each must match elements or JSON values/],
  [{ each: 'li', fields: { id: '/id' } }, /\.fields\.id is a JSON pointer/],
  [{ each: '/items', fields: { id: ['id'] } }, /\.fields\.id\[0\] must be a JSON pointer/],
  [[['a']], /a list of exactly one/],
  [nested(6), /more than 5 levels/],
])('%j is refused in a policy and in select', (rule, message) => {
  expect(() => checkPolicy({ targets: { 'a.test': { extract: { x: rule } } } })).toThrow(message);
  expect(() => select(pageOf('<p>'), rule)).toThrow(message);
});

test('a policy takes rules nested to the limit', () => {
  const policy = { targets: { 'a.test': { extract: { x: nested(5) } } } };
  expect(checkPolicy(policy)).toEqual(policy);
});

test('a selector first used within the root element stays inside later items', () => {
  const page = pageOf('<section><p><u>x</u></p></section>');
  expect(select(page, { each: 'html, p', fields: { u: 'section u' } })).toEqual([{ u: 'x' }, { u: null }]);
});

import { selectAll as selectInDom } from 'css-select';
import fc from 'fast-check';
import { parseDocument } from 'htmlparser2';
import { parse } from 'parse5';
import { expect, test, vi } from 'vitest';
import { innerHtml } from '../src/html/adapter.ts';
import { parseTree } from '../src/html/parse.ts';
import { selectAll } from '../src/html/query.ts';
import { MAX_DEPTH, scan } from '../src/html/scan.ts';
import { attributeOf, childrenOf } from '../src/html/tree.ts';
import { parse5 } from '../src/libraries.ts';

const treeOf = (html) => parseTree(Buffer.from(html), 'html');

/** Our nodes and parse5's own, in one form. */
function dump(node) {
  const { tagName, namespaceURI, attrs, value, data, content } = node;
  const children = (node.childNodes ?? childrenOf(node)).filter(({ nodeName }) => nodeName !== '#documentType');
  return {
    tagName,
    namespaceURI,
    attrs,
    value,
    data,
    content: content ? dump(content) : null,
    children: children.map(dump),
  };
}

function expectSameTree(html) {
  expect(JSON.stringify(dump(treeOf(html).root))).toBe(JSON.stringify(dump(parse(html, { scriptingEnabled: false }))));
}

const name = fc.constantFrom(
  ...`a b i p div li ul dd h1 pre listing textarea title script style xmp iframe noscript noframes plaintext table caption
      colgroup col tbody tr td select option template form button nobr font svg math mi foreignObject desc annotation-xml
      html head body frameset frame br img input hr DIV Script İ x-É`.split(/\s+/),
);
const scrap = fc.constantFrom(
  ...[' ', '\n', '\r\n', '\r', '\t', '\f', 'x', 'two words ', 'é😀', '\ufeff', '=', '"', "'", '/', '>', '<', '-', '!'],
  ...['&amp;', '&amp', '&not', '&notit;', '&copy=', '&#10;', '&#13;', '&#32', '&#x80;', '&#0;', '&#', '&', '&Tab;'],
);
const text = fc.array(scrap, { maxLength: 3 }).map((scraps) => scraps.join(''));
const attribute = fc
  .tuple(
    fc.constantFrom(' ', ' ', '\n', '/', ''),
    fc.constantFrom('id', 'ID', 'href', 'color', 'type', 'encoding', 'xlink:href', 'viewbox', '=', '"'),
    fc.constantFrom('=', '=', ' = ', ''),
    fc.constantFrom('"', '"', "'", ''),
    fc.oneof(text, fc.constantFrom('hidden', 'text/html')),
  )
  .map(([space, key, equals, quote, value]) => space + key + equals + quote + value + quote);
const startTag = fc
  .tuple(name, fc.array(attribute, { maxLength: 3 }), fc.constantFrom('>', '>', '/>', ' / >'))
  .map(([tag, attributes, end]) => `<${tag}${attributes.join('')}${end}`);
const oddity = fc.constantFrom(
  ...[
    '<!--',
    '-->',
    '--!>',
    '<!-->',
    '<!--->',
    '<!---->',
    '<!-- c -->',
    '<!x>',
    '<!>',
    '<?p?>',
    '</>',
    '</ x>',
    '</',
    '\0',
  ],
  ...['<![CDATA[', ']]>', '<![cdata[', '<!DOCTYPE html>', '<!doctype html public "-//W3O//DTD W3 HTML 3.0//">', '<a'],
);
const markup = fc
  .array(
    fc.oneof(
      { arbitrary: startTag, weight: 4 },
      { arbitrary: name.map((tag) => `<${tag}>`), weight: 4 },
      { arbitrary: name.map((tag) => `</${tag}>`), weight: 4 },
      { arbitrary: fc.tuple(name, text).map(([tag, inner]) => `<${tag}>${inner}</${tag} >`), weight: 2 },
      { arbitrary: text, weight: 5 },
      { arbitrary: oddity, weight: 2 },
    ),
    { maxLength: 25, size: 'max' },
  )
  .map((pieces) => pieces.join(''));

test('any markup gives the tree that parse5 builds alone', () => {
  fc.assert(fc.property(markup, expectSameTree), { seed: 16, numRuns: 2000 });
});

const nestedName = fc.oneof(
  fc.constantFrom(...'a a b b i p p div span ul ol dl li dd dt h1 h2 x-y'.split(' ')),
  fc.constantFrom(...Object.values(parse5().html.TAG_NAMES)),
);
const { nested } = fc.letrec((tie) => ({
  nested: fc
    .array(fc.oneof({ maxDepth: 7 }, text, tie('element'), tie('element'), tie('element'), tie('slip')), {
      maxLength: 3,
    })
    .map((nodes) => nodes.join('')),
  element: fc
    .tuple(nestedName, fc.constantFrom('', '', ' id=1', '/'), tie('nested'))
    .map(([tag, attributes, inner]) => `<${tag}${attributes}>${inner}</${tag}>`),
  slip: fc.oneof(
    nestedName.map((tag) => `<${tag}>`),
    nestedName.map((tag) => `</${tag}>`),
    fc.constant('<!-- é -->'),
  ),
}));

test('so does markup that is well nested but for a few tags, in a body, a cell or a template', () => {
  const place = fc.constantFrom('x', '<table><td>', '<template>x', '<b><i><pre>\n', '<svg><desc>x', '');
  const property = fc.property(place, nested, (before, html) => expectSameTree(`${before}${html}x`));
  fc.assert(property, { seed: 25, numRuns: 2000 });
});

test("well-nested tags are not left to parse5's tree builder", () => {
  const onStartTag = vi.spyOn(parse5().Parser.prototype, 'onStartTag');
  treeOf('<body><div><h1>a</h1><ul><li><a href=b><b>c</b></a><br></li></ul><button><i>d</i></button><p>e</p></div>');
  expect(onStartTag.mock.calls.map(([{ tagName }]) => tagName)).toEqual(['body', 'button']);
  onStartTag.mockRestore();
});

test.each(['<a ', '<a b', '<a b=/', '<!--', '<p b="', '< ', '</x>a', '<script></s'])(
  'a megabyte of %s is read to an end',
  (piece) => {
    expect(treeOf(piece.repeat(2 ** 20 / piece.length)).cutShort).toBe(false);
  },
);

test.each([
  '<script><!--<script></script>--></script>x',
  '<template><col>two words</template>',
  'x<b><b><b><b></b><p></b></b>y',
  '<div>x<b><b><b><b></b></div>y',
  'x<xÃ©>a</xé>b',
  '<frameset>two words</frameset>',
  '<svg><![CDATA[a<b]]><title>t<b>x</b></title></svg>',
  `<p ${Array.from({ length: 150 }, (_, n) => `a${n % 120}=${n}`).join(' ')}>x`,
])('the same holds for %s', expectSameTree);

test("regular markup is not left to parse5's slow tokenizer", () => {
  const write = vi.spyOn(parse5().Tokenizer.prototype, 'write');
  treeOf('<!doctype html><title>a &amp; b</title><!-- c --><script>a<b</script><p id=a class="b">x < y</p>\n');
  expect(write.mock.calls.map(([html]) => html)).toEqual(['<!doctype html>', '\n']);
  write.mockRestore();
});

test.each([
  'li + li',
  'h2 ~ p',
  'li:nth-child(2n+1)',
  'ul:has(> .b) li:last-of-type',
  'div:has(p) :not(li)',
  'li:contains(two)',
  ':root > body > *',
  'p:empty',
  '[class~=B i]',
])('the selector %s matches as in the DOM that css-select is made for', (selector) => {
  const html =
    '<div id=1><h2 id=2>h</h2> <ul id=3><li id=4>one<!-- c --><li id=5 class="a b">two<li id=6></ul><p id=7></div>';
  const tree = treeOf(html);
  const expected = selectInDom(selector, parseDocument(innerHtml(tree.root))).map(({ attribs }) => attribs.id);
  expect(selectAll(tree, selector).map((element) => attributeOf(element, 'id'))).toEqual(expected);
  expect(expected).not.toEqual([]);
});

test("a parent's children are listed once, however often a selector asks", () => {
  const [list] = selectAll(treeOf('<ul><li>a<li>b</ul>'), 'ul:has(> li)');
  expect(childrenOf(list)).toHaveLength(2);
  expect(childrenOf(list)).toBe(childrenOf(list));
});

test.each(['xml', 'html'])("htmlparser2's stack of open %s elements stays within the limit", (format) => {
  let [parser, deepest, opened] = [undefined, 0, 0];
  scan('<b>'.repeat(3 * MAX_DEPTH), format, {
    onparserinit: (started) => (parser = started),
    onopentag: () => ([deepest, opened] = [Math.max(deepest, parser.stack.length), opened + 1]),
  });
  expect([deepest, opened]).toEqual([MAX_DEPTH, 3 * MAX_DEPTH]);
});

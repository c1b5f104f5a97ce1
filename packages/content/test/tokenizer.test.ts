import { selectAll as selectInDom } from 'css-select';
import fc from 'fast-check';
import { parseDocument } from 'htmlparser2';
import { parse, serialize } from 'parse5';
import { expect, test, vi } from 'vitest';
import { selectAll } from '../src/html/query.ts';
import { MAX_DEPTH, scan } from '../src/html/scan.ts';
import { attributeOf, parseTree } from '../src/html/tree.ts';
import { parse5 } from '../src/libraries.ts';

const dump = (root) => JSON.stringify(root, (key, value) => (key === 'parentNode' ? undefined : value));

const name = fc.constantFrom(
  ...`a b i p div li ul dd h1 pre listing textarea title script style xmp iframe noscript noframes plaintext table caption
      colgroup col tbody tr td select option template form button nobr font svg math mi foreignObject desc annotation-xml
      html head body frameset frame br img input hr DIV Script İ x-É`.split(/\s+/),
);
const scrap = fc.constantFrom(
  ...[
    ' ',
    '\n',
    '\r\n',
    '\r',
    '\t',
    '\f',
    'x',
    'two words ',
    'é😀',
    '\ud800',
    '\ufeff',
    '=',
    '"',
    "'",
    '/',
    '>',
    '<',
    '-',
    '!',
  ],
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
  const property = fc.property(markup, (html) => {
    expect(dump(parseTree(html, 'html').root)).toBe(dump(parse(html, { scriptingEnabled: false })));
  });
  fc.assert(property, { seed: 16, numRuns: 2000 });
});

test.each([
  '<script><!--<script></script>--></script>x',
  '<template><col>two words</template>',
  '<frameset>two words</frameset>',
  '<svg><![CDATA[a<b]]><title>t<b>x</b></title></svg>',
  `<p ${Array.from({ length: 150 }, (_, n) => `a${n % 120}=${n}`).join(' ')}>x`,
])('the same holds for %s', (html) => {
  expect(dump(parseTree(html, 'html').root)).toBe(dump(parse(html, { scriptingEnabled: false })));
});

test("regular markup is not left to parse5's slow tokenizer", () => {
  const write = vi.spyOn(parse5().Tokenizer.prototype, 'write');
  parseTree(
    '<!doctype html><title>a &amp; b</title><!-- c --><script>a<b</script><p id=a class="b">x < y</p>\n',
    'html',
  );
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
  const tree = parseTree(html, 'html');
  const expected = selectInDom(selector, parseDocument(serialize(tree.root))).map(({ attribs }) => attribs.id);
  expect(selectAll(tree, selector).map((element) => attributeOf(element, 'id'))).toEqual(expected);
  expect(expected).not.toEqual([]);
});

test.each(['xml', 'html'])("htmlparser2's stack of open %s elements stays within the limit", (format) => {
  let [parser, deepest, opened] = [undefined, 0, 0];
  scan('<b>'.repeat(3 * MAX_DEPTH), format, {
    onparserinit: (started) => (parser = started),
    onopentag: () => ([deepest, opened] = [Math.max(deepest, parser.stack.length), opened + 1]),
  });
  expect([deepest, opened]).toEqual([MAX_DEPTH, 3 * MAX_DEPTH]);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { skim } from '../src/html/skim.ts';
import { attributeOf } from '../src/html/tree.ts';
import { pageOf } from './page-of.ts';

const NAMES = new Set(['a', 'area', 'base', 'frame', 'iframe', 'link', 'meta']);
/** A tree repeats a link that was left open, and moves one that is misplaced in a table. */
const distinct = (elements) =>
  [...new Set(elements.map((one) => `${one.tagName} ${attributeOf(one, 'href')} ${attributeOf(one, 'rel')}`))].sort();

const TAGS =
  `p b div table tr td colgroup head body html noscript script style title textarea xmp iframe noembed noframes
  svg template select frameset frame plaintext abbr a`.split(/\s+/);
const PIECES = [
  ...TAGS.flatMap((name) => [`<${name}>`, `</${name}>`]),
  ...[
    '<!--',
    '-->',
    '--!>',
    '<!-->',
    '<!doctype html>',
    '<![CDATA[',
    '<?',
    '<',
    '>',
    '</',
    '"',
    "'",
    ' ',
    'é',
    '<p x=',
  ],
  ...[
    '<p title="<a href=no>">',
    '<script/>',
    '</SCRIPT >',
    '<a href=1 href=2>',
    '<a href = 3>',
    '<a/href=4>',
    '<a href',
  ],
];
const link = fc
  .tuple(fc.constantFrom('a', 'A', 'area', 'link', 'base'), fc.constantFrom('"', "'", ''), fc.nat(99))
  .chain(([name, quote, n]) =>
    fc
      .constantFrom('>', '/>', '\nREL=next >', ' hidden>')
      .map((end) => `<${name} href=${quote}/${n}?a&amp;b&copy=${quote}${end}`),
  );

test('a skim finds the elements that the tree has, or gives up', () => {
  let compared = 0;
  const markup = fc.array(fc.oneof(fc.constantFrom(...PIECES), link), { maxLength: 14, size: 'max' });
  fc.assert(
    fc.property(markup, (pieces) => {
      const html = pieces.join('');
      const skimmed = skim(html, NAMES);
      if (!skimmed) return;
      compared++;
      expect(distinct(skimmed)).toEqual(distinct(pageOf(html).elements(NAMES)));
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect(compared).toBeGreaterThan(700);
});

test.each(['<a ', '<a b', '<a b=/', '<!--', '<p b="', '< ', '<b>'])(
  'a megabyte of %s is skimmed to an end',
  (piece) => {
    const html = piece.repeat(2 ** 20 / piece.length);
    expect(skim(html, NAMES) ?? []).toEqual([]);
  },
);

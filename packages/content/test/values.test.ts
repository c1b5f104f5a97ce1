import { expect, test } from 'vitest';
import { extract, select, unmet } from '../src/index.ts';
import { pageOf } from './page-of.ts';

const ld = (...blocks) =>
  pageOf(blocks.map((block) => `<script type="application/ld+json">${JSON.stringify(block)}</script>`).join(''));

test.each([
  ['5,000<sup>1</sup>', '5,000^1', '5,000^1'],
  ['<b>5,000</b><span><sup><i>1</i></sup></span>', '5,000^1', '**5,000***^1*'],
  ['10<sup>-3</sup> and 7<sup>1</sup><sup>2</sup>', '10^-3 and 7^1^2', '10^-3 and 7^1^2'],
  ['<sup>1</sup>5,000', '1 5,000', '1 5,000'],
  ['101<sub>2</sub>', '101_2', '101\\_2'],
  ['<code>2<sup>8</sup></code>', '2^8', '`2^8`'],
  ['1<sup>st</sup> m<sup>2</sup> H<sub>2</sub>O 19<sup>.99</sup>', '1st m2 H2O 19.99', '1st m2 H2O 19.99'],
  ['5 <sup>1</sup> 1<span>2</span>', '5 1 12', '5 1 12'],
  ['<p>5</p><p><sup>1</sup></p>', '5\n1', '5\n\n1'],
])('the digits of %s do not run together', (html, text, markdown) => {
  expect(extract(pageOf(html), { text: '::text', markdown: '::markdown' })).toEqual({ text, markdown });
});

test('::jsonld finds nested objects, the least nested first', () => {
  const product = (name, more = {}) => ({ '@type': 'Product', name, ...more });
  const page = ld(
    { '@type': 'ItemList', itemListElement: [{ item: product('Related') }] },
    { '@context': { name: { '@type': 'Product' } }, mainEntity: product({ '@value': 'Tea', '@language': 'en' }) },
  );
  const rules = { name: '::jsonld(Product)/name', all: ['::jsonld(Product)/name'], top: ['::jsonld/@type'] };
  expect(extract(page, rules)).toEqual({ name: 'Tea', all: ['Tea', 'Related'], top: ['ItemList'] });
});

test('::jsonld follows @id across blocks, in circles, and within each', () => {
  const ann = { '@type': 'Person', '@id': '#ann', name: 'Ann', url: '/ann', wrote: { '@id': '#review' } };
  const page = ld(
    { '@type': 'Product', '@id': '#tea', name: 'Tea', review: [{ '@id': '#review' }], brand: { '@id': '#none' } },
    {
      '@graph': [
        ann,
        { '@type': 'Review', '@id': '#review', author: { '@type': 'Person', '@id': '#ann', name: 'Ann' } },
      ],
    },
    { '@type': 'Product', '@id': '#tea', aggregateRating: { ratingValue: 4 } },
  );
  expect(
    extract(page, {
      circle: '::jsonld(Review)/author/wrote/author/url',
      reviews: { each: '::jsonld(Product)/review', fields: { by: '/author/url' } },
      people: ['::jsonld(Person)/name'],
      rating: '::jsonld(Product)/aggregateRating/ratingValue',
      brand: '::jsonld(Product)/brand',
    }),
  ).toEqual({ circle: '/ann', reviews: [{ by: '/ann' }], people: ['Ann'], rating: 4, brand: { '@id': '#none' } });
});

test('different things that a site gives one @id stay apart', () => {
  const page = ld(
    { '@type': 'Product', '@id': '/p', name: 'Cup' },
    { '@type': 'Product', '@id': '/p', name: 'Jug', price: 5 },
    { '@type': 'WebPage', '@id': '/p', price: 6 },
  );
  expect(select(page, { each: '::jsonld(Product)', fields: { name: '/name', price: '/price' } })).toEqual([
    { name: 'Cup', price: null },
    { name: 'Jug', price: 5 },
  ]);
});

test('references that multiply fail their page', () => {
  const page = ld({ '@id': '#a', a: Array(200).fill({ '@id': '#a' }) });
  expect(unmet(page, {}, extract(page, { all: ['::jsonld/a/a/a/a/a'] }))).toMatch(/JSON-LD has over/);
});

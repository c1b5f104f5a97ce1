import { expect, test } from 'vitest';
import { commonPatterns } from '../src/url-shapes.ts';

const many = (count, pathOf) => Array.from({ length: count }, (_, i) => pathOf(i));
const word = (i) => `w${String.fromCharCode(97 + i)}`;

test.each([
  ['dates', many(30, (i) => `a/calendar/${2000 + (i % 3)}/${i}`), ['/calendar/*', 30]],
  ['slugs under a language', many(20, (i) => `a/en/shop/${word(i)}`), ['/en/shop/*', 20]],
  ['filters', many(20, (i) => `a/shop?${word(i % 3)}=${i}`), ['/shop?*', 20]],
  ['one parameter', many(20, (i) => `a/?day=${i}`), ['/?day=*', 20]],
  ['a page under each product', many(20, (i) => `a/p/${i}/reviews`), ['/p/*/reviews', 20]],
  ['numbered names at the top', many(20, (i) => `a/item-${i}.html`), ['/item-*', 20]],
  ['a flat site, for which /* would exclude everything', many(20, (i) => `a/${word(i)}`), ['/wa', 1]],
  ['two hosts', many(9, (i) => `${i < 6 ? 'b:81' : 'a'}/p/${i}`), ['b:81/p/*', 6]],
])('the commonest pattern of %s', (_, paths, [pattern, urls]) => {
  const all = [...paths, 'a/', 'a/about'].map((path) => `https://${path}`);
  expect(commonPatterns(all, 10)[0]).toEqual({ pattern, urls });
});

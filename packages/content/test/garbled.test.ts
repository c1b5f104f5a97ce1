import { expect, it } from 'vitest';
import { extract, garbled, Page } from '../src/index.ts';
import { answerOf, latin1 } from './page-of.ts';

it.each([
  ['a garbled value', latin1('<h1>Café</h1>'), 'text/html', 'utf-8', /UTF-8.*"name".*charset/],
  ['a garbled link', latin1('<a href="/café">'), 'text/html', 'utf-8', /"links"/],
  ['another charset that does not fit', latin1('<h1>\x81 </h1>'), 'text/html', 'shift_jis', /Shift_JIS/],
  ['a charset that fits', latin1('<h1>Café</h1>'), 'text/html', 'windows-1252', /^$/],
  ['bad bytes outside the values', latin1('<h1>Tea</h1>©'), 'text/html', 'utf-8', /^$/],
  ["the site's own replacement character", '<h1>Caf\ufffd</h1>', 'text/html', 'utf-8', /^$/],
  ['an encoding in the header', latin1('<h1>Café</h1>'), 'text/html; charset=utf-8', 'utf-8', /^$/],
  ['an encoding in the page', latin1('<meta charset=utf-8><h1>Café</h1>'), 'text/html', 'utf-8', /^$/],
])('judges %s', (_, body, type, charset, expected) => {
  const page = new Page('https://shop.test/', answerOf(body, type), charset);
  expect(garbled(page, extract(page, { name: 'h1', links: ['a@href'] })) ?? '').toMatch(expected);
});

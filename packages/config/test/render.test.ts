import { expect, test } from 'vitest';
import { dropParams, Rules } from '../src/index.ts';

const AUTO = { render: 'auto' } as const;
const EXPECTS = { expect: { selector: 'h1' } };

test.each([
  [{ defaults: AUTO }, false],
  [{ targets: { 'a.test': AUTO, 'b.test': EXPECTS } }, false],
  [{ defaults: AUTO, targets: { 'a.test': EXPECTS } }, true],
  [{ defaults: EXPECTS, targets: { 'a.test': AUTO } }, true],
  [{ targets: { '*.a.test': AUTO, 'shop.a.test/p/*': EXPECTS } }, true],
])('render: auto needs an expect: %j', (policy, isValid) => {
  const check = expect(() => new Rules({}, policy).check());
  if (isValid) check.not.toThrow();
  else check.toThrow(/needs an expect/);
});

test.each([
  ['https://a.test/app#/cart', 'GET', 'https://a.test/app#/cart'],
  ['https://a.test/app#/cart', 'POST', 'https://a.test/app'],
  ['https://a.test/other#/cart', 'GET', 'https://a.test/other'],
])('%s by %s is the page %s', (url, method, page) => {
  expect(new Rules({}, { targets: { 'a.test/app': { render: true } } }).pageUrl(url, method)).toBe(page);
});

test("a view's own parameters are not dropped", () => {
  expect(dropParams('https://a.test/?utm_a=1#/find?utm_b=2', ['utm_*'])).toBe('https://a.test/#/find?utm_b=2');
});

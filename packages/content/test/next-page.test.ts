import { expect, test } from 'vitest';
import { findLinks } from '../src/index.ts';
import { pageOf } from './page-of.ts';

const URL = 'https://shop.test/find';
const CURSOR = { json: '/next', body: '/v/after' };
const NUMBERED = { until_empty: '/items' };
const ITEMS = '{"items":[1]}';

// The columns are the rule, the page, the body that was sent, and the next request's query and body.
test.each([
  [CURSOR, '{"next":"b"}', '{"q":1}', '{"q":1,"v":{"after":"b"}}'],
  [
    CURSOR,
    '{"next":9007199254740993}',
    '{"id":9007199254740995,"v":null}',
    '{"id":9007199254740995,"v":{"after":9007199254740993}}',
  ],
  [CURSOR, '{"next":"9007199254740993"}', '{"at":1.50}', '{"at":1.50,"v":{"after":"9007199254740993"}}'],
  [CURSOR, '{"next":[1.123456789012345678,"x"]}', '{}', '{"v":{"after":[1.123456789012345678,"x"]}}'],
  [CURSOR, '{"next":0}', '{}', '{"v":{"after":0}}'],
  [CURSOR, '{"next":[]}', '{}', null],
  [CURSOR, '{"next":"b"}', 'q=1', null],
  [{ json: '/next', body: '/0/after' }, '{"next":"b"}', '[{},{}]', '[{"after":"b"},{}]'],
  [{ ...CURSOR, while: '/more' }, '{"next":"b","more":false}', '{}', null],
  [{ ...CURSOR, while: '/more' }, '{"next":"b"}', '{}', null],
  [{ body: '/page', while: '/more' }, '{"more":true}', '{}', '{"page":2}'],
  [{ ...NUMBERED, body: '/page' }, ITEMS, '{"page":"0"}', '{"page":"1"}'],
  [{ ...NUMBERED, body: '/from', step: 50 }, ITEMS, '{"from":9007199254740993}', '{"from":9007199254741043}'],
  [{ ...NUMBERED, body: '/page' }, '{"items":[]}', '{"page":1}', null],
  [{ ...NUMBERED, param: 'page' }, ITEMS, 'q=a+b&page=1&x=%7e', 'q=a+b&page=2&x=%7e'],
  [{ ...NUMBERED, param: 'page' }, ITEMS, 'q=a', '?page=2q=a'],
  [{ ...NUMBERED, param: 'page' }, ITEMS, '{"q":"a&page=7&"}', '?page=2{"q":"a&page=7&"}'],
  [{ json: '/next', param: 'c' }, '{"next":9007199254740993}', 'c=', 'c=9007199254740993'],
  [{ json: '/next' }, '{"next":"/find?c=2"}', 'q=a', '?c=2q=a'],
])('%j on %s, after a POST of %s', (next, text, body, wanted) => {
  const request = { url: URL, method: 'POST', body };
  const { links } = findLinks(pageOf(text, 'application/json'), { follow: 'next', request }, { next, links: null });
  expect(links.map(({ url, repeats }) => url.replace(URL, '') + repeats.body)).toEqual(wanted ? [wanted] : []);
});

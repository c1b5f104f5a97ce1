import { expect, test } from 'vitest';
import { knownRoutes, standardProxiesIn } from '../src/index.ts';

const BOTH = { HTTPS_PROXY: 'http://a.test:1', http_proxy: 'http://b.test:1' };

test.each([
  ['https://shop.test/', '', 'HTTPS_PROXY'],
  ['http://shop.test/', '', 'HTTP_PROXY'],
  ['http://localhost:8000/', '', 'direct'],
  ['http://app.localhost./', '', 'direct'],
  ['http://127.9.0.1/', '', 'direct'],
  ['http://[::1]/', '', 'direct'],
  ['http://[::ffff:127.0.0.1]/', '', 'direct'],
  ['https://shop.test/', '*', 'direct'],
  ['https://eu.shop.test/', 'other.test, SHOP.test', 'direct'],
  ['https://shop.test/', '.shop.test', 'direct'],
  ['https://eu.shop.test/', '*.shop.test', 'direct'],
  ['https://myshop.test/', 'shop.test,,', 'HTTPS_PROXY'],
  ['https://shop.test/', 'shop.test:443', 'direct'],
  ['https://shop.test:8443/', 'shop.test:443', 'HTTPS_PROXY'],
  ['http://10.1.2.3/', '10.0.0.0/8', 'direct'],
  ['http://11.1.2.3/', '10.0.0.0/8 2.3 10.0.0.0/99 [ a:b:', 'HTTP_PROXY'],
  ['http://[fd00::7]/', 'fd00::/8', 'direct'],
  ['http://[fd00::7]:81/', '[fd00::7]:81', 'direct'],
])('%s with NO_PROXY "%s" takes %s', (url, NO_PROXY, route) => {
  expect(standardProxiesIn({ ...BOTH, NO_PROXY })(url)).toBe(route);
});

test('each variable serves its own scheme, and lower case wins', () => {
  const env = { HTTPS_PROXY: 'http://a.test:1', https_proxy: 'http://b.test:1', HTTP_PROXY: '' };
  expect(standardProxiesIn(env)('http://shop.test/')).toBe('direct');
  expect(knownRoutes({}, env)).toEqual([['HTTPS_PROXY', { proxies: ['${https_proxy}'] }]]);
});

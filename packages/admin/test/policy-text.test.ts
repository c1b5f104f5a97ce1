import { checkPolicy, parsePolicy } from '@steadfetch/config';
import { expect, test } from 'vitest';
import { changedPolicyText } from '../src/policy-text.ts';

const read = (text: string) => parsePolicy(Buffer.from(text), 'policy');

test('a change is merged into the whole policy, and the rest stays', () => {
  const product = { extract: { title: 'h1', price: 'li #price' }, expect: { not_contains: '[redacted]' } };
  const policy = checkPolicy({
    budget: { requests: 500 },
    defaults: { max_attempts: 3, headers: { 'x-version': '1.10' } },
    targets: { '*.shop.test': { max_rate: 20 }, 'shop.test/product/': product },
  });
  const text = changedPolicyText(policy, [
    { target: 'shop.test/product/', keys: { extract: { price: '.price', sku: '#sku' } } },
    { target: 'shop.test', keys: { max_rate: 9 } },
    { target: 'shop.test', keys: { max_concurrency: 2 } },
    { target: null, keys: { max_attempts: 2 } },
  ]);
  expect(read(text)).toEqual(
    checkPolicy({
      budget: { requests: 500 },
      defaults: { max_attempts: 2, headers: { 'x-version': '1.10' } },
      targets: {
        '*.shop.test': { max_rate: 20 },
        'shop.test/product/': { ...product, extract: { title: 'h1', price: '.price', sku: '#sku' } },
        'shop.test': { max_rate: 9, max_concurrency: 2 },
      },
    }),
  );
  expect(read(changedPolicyText(policy, []))).toEqual(policy);
});

test('a credential becomes a variable, so that a copy cannot send a placeholder to the site', () => {
  const policy = checkPolicy({
    routes: { pool: { proxies: ['http://hush0@proxy.test:8080'] } },
    notify: { url: 'https://chat.test/hook?token=hush1' },
    targets: {
      'shop.test': {
        headers: { authorization: 'Bearer hush2', 'x-api-key': '${KEY}' },
        query: { api_key: 'hush3' },
        auth: { form: { url: 'https://shop.test/login', fields: { user: 'hush4', password: '${PASSWORD}' } } },
      },
    },
  });
  const text = changedPolicyText(policy, [{ target: 'shop.test', keys: { max_rate: 1 } }]);
  expect(text).not.toMatch(/hush|redacted/);
  expect(text).toMatch(/^# Credentials are left out.*CREDENTIAL_5\n/);
  expect(read(text).targets?.['shop.test']?.headers).toEqual({
    authorization: expect.stringMatching(/^\$\{CREDENTIAL_\d\}$/),
    'x-api-key': '${KEY}',
  });
});

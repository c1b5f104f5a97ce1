import { expect, test } from 'vitest';
import { hideCredentials } from '../src/index.ts';

test.each([
  ['https://a.test/?page=7&api_key=a;b=c&q=1', 'https://a.test/?page=7&api_key=[redacted]&q=1'],
  ['https://a.test/x;jsessionid=abc', 'https://a.test/x;jsessionid=[redacted]'],
  ['/in?next=/b?X-Amz-Signature=abc#access_token=d', '/in?next=/b?X-Amz-Signature=[redacted]#access_token=[redacted]'],
  ['/in?next=%2Fb%3Ftoken%3Dabc&p=1', '/in?next=%2Fb%3Ftoken%3D[redacted]&p=1'],
  ['<a href="/?a=1&amp;auth%5Bid%5D=abc">key=1</a>', '<a href="/?a=1&amp;auth%5Bid%5D=[redacted]">key=1</a>'],
  ['/?keywords=tea&author=ann&token=&key=${KEY}', '/?keywords=tea&author=ann&token=&key=${KEY}'],
])('%s is shown as %s', (text, shown) => {
  expect(hideCredentials(text)).toBe(shown);
  expect(hideCredentials(shown)).toBe(shown);
});

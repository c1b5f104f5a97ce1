import { expect, it } from 'vitest';
import { evidenceOf, scrubbedUrl } from '../src/page/evidence.ts';

const kept = (sent, body, headers = {}) =>
  evidenceOf({ type: 'answer', status: 403, headers, body: Buffer.from(body) }, sent, [], 'utf-8');

it('hides credentials and cookies, sent or given, and keeps the rest', () => {
  const sent = { authorization: 'Bearer hush-token', cookie: 'sid=hush-old; n=1' };
  const headers = { 'set-cookie': ['sid=hush-new; Path=/'], 'x-seen': 'hush-token', 'retry-after': '1' };
  expect(kept(sent, '1: hush-old, hush-new', headers)).toEqual({
    response_headers: { 'set-cookie': '[redacted]', 'x-seen': '[redacted]', 'retry-after': '1' },
    body_excerpt: '1: [redacted], [redacted]',
  });
});

it('hides a cookie that is echoed unquoted or decoded, a secret in UTF-16, and a variable in a URL', () => {
  expect(kept({ cookie: 'a="hush-one"; b=s%3Ahush-two' }, 'hush-one s:hush-two').body_excerpt).not.toContain('hush');
  const wide = Buffer.from('\ufeffbad key hush-token', 'utf16le');
  expect(kept({ authorization: 'Bearer hush-token' }, wide).body_excerpt).toBe('bad key [redacted]');
  expect(scrubbedUrl('http://a.test/shop?k=hush-long-token', ['hush-long-token', 'shop'])).toBe(
    'http://a.test/shop?k=[redacted]',
  );
});

it.each([
  ['across the end of the excerpt', 'Bearer hush-and-a-long-tail', `${'x'.repeat(2036)}hush-and-a-long-tail`],
  ['escaped for a URL', 'Bearer hush/a+b=', 'hush%2Fa%2Bb%3D'],
  ['escaped for JSON', 'Bearer hush/a', String.raw`{"token":"hush\/a"}`],
  ['decoded', `Basic ${btoa('me:hush-word')}`, 'wrong password hush-word'],
])('hides a credential that is echoed %s', (_, authorization, body) => {
  expect(kept({ authorization }, body).body_excerpt).not.toContain('hush');
});

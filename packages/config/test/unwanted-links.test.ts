import { expect, test } from 'vitest';
import { repeatsSegment, scopeTest, signsOut } from '../src/index.ts';

test.each([
  ['/logout', '', true],
  ['/users/sign_out', '', true],
  ['/Account/LogOff.aspx', '', true],
  ['/my-account/customer-logout/?_wpnonce=1', '', true],
  ['/wp-login.php?action=logout', '', true],
  ['/index.php?route=account/logout', '', true],
  ['/?logout=1', '', true],
  ['/bye', 'Sign out', true],
  ['/bye', '» Log out (ann)', true],
  ['/bye', 'Déconnexion', true],
  ['/blog/how-to-log-out', 'How to log out', false],
  ['/catalog-outlet', 'Catalog outlet', false],
  ['/products/logout-sticker', 'Logout sticker', false],
  ['/search?q=logout', '', false],
  ['/tasks/1/sign-off', 'Sign off', false],
])('the link %s with the text "%s" signs out: %s', (path, text, expected) => {
  expect(signsOut(`https://a.test${path}`, text)).toBe(expected);
});

test.each([
  ['/a/a/a', true],
  ['/a/b/a/b/a/', true],
  ['/a/a/', false],
  ['/01/01/01/post', false],
  ['/a///b/', false],
  ['/a/a?next=/a/a', false],
])('the path %s repeats a segment: %s', (path, expected) => {
  expect(repeatsSegment(`https://a.test${path}`)).toBe(expected);
});

test.each(['a.test', 'www.a.test'])('the scope host from %s covers the name and its www., and no other', (host) => {
  const inScope = scopeTest('host', { url: `https://${host}/`, finalUrl: `https://${host}/` });
  const hosts = ['a.test', 'www.a.test', 'blog.a.test', 'wwwa.test', 'a.test.b'];
  expect(hosts.filter((one) => inScope(`https://${one}/x`))).toEqual(['a.test', 'www.a.test']);
});

import { expect, it } from 'vitest';
import { isRedirectedToSignIn } from '../src/index.ts';
import { pageOf } from './page-of.ts';

const FORM = '<form><input name=user><input type="PASSWORD" name=password></form>';
const STORY = `<main>${'<p>Tea is grown on hills, and picked by hand.</p>'.repeat(20)}</main>`;
const absolute = (url) => new URL(url, 'https://shop.test').href;
const verdict = (asked, final, html = FORM) =>
  isRedirectedToSignIn(pageOf(html, 'text/html', {}, absolute(final)), absolute(asked));

it.each([
  ['/a', '/login', true],
  ['/a', '/de/users/sign_in', true],
  ['/a', '/wp-login.php', true],
  ['/a', '/Account/LogOn.aspx', true],
  ['/a', '/login;jsessionid=1', true],
  ['/a', '/session/new', true],
  ['/a', '/#/signin', true],
  ['/a', '/index.php?route=account/login', true],
  ['/a', 'https://login.shop.test/u/1', true],
  ['/a', '/gate?next=%2Fa', true],
  ['/a', '/gate?ReturnUrl=https%253A%252F%252Fshop.test%252F', true],
  ['/a?b=1', '/gate?u=a', true],
  ['/login-tips', '/login', true],
  ['/login', '/login', false],
  ['/login', '/users/sign_in?next=/', false],
  ['/gate?next=/a', '/gate/?next=/a', false],
  ['https://login.shop.test/', 'https://login.shop.test/signin', false],
  ['/a', '/blog/login-tips', false],
  ['/a', '/catalogin', false],
  ['/a', '/authors/ann', false],
  ['/a', '/search?q=login', false],
  ['/a', '/list?next=2', false],
  ['/join', '/register', false],
])('takes a redirect from %s to a password form at %s for a sign-in: %s', (asked, final, expected) => {
  expect(verdict(asked, final)).toBe(expected);
});

it.each([
  ['no password field', '<h1>How to sign in</h1><code>type=password</code>', false],
  ['a box in its header', `<header>${FORM}</header><h1>Tea</h1>`, false],
  ['a box in its sidebar', `<div class="left sidebar">${FORM}</div>${STORY}`, false],
  ['a form in a dialog, and little else', `<h1>Welcome</h1><dialog open>${FORM}</dialog>`, true],
  ['a box and a form of its own', `<header>${FORM}</header>${FORM}${STORY}`, true],
  ['a field that a script submits', '<input type=password>', true],
])('takes a page with %s for a sign-in page: %s', (_, html, expected) => {
  expect(verdict('/a', '/login?next=/a', html)).toBe(expected);
});

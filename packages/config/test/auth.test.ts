import { expect, test } from 'vitest';
import { checkPolicy, Rules } from '../src/index.ts';

const oauth2 = { token_url: 'https://id.test/token', client_id: 'me', client_secret: '${SECRET}' };

test.each([
  [{ oauth2: { ...oauth2, client_secret: 'hush' } }, /client_secret holds a secret, which would be stored/],
  [{ form: { url: 'https://a.test/login', fields: { user: 'me', Passwd: 'hush' } } }, /Passwd holds a secret/],
  [{ form: { url: 'https://a.test/login', fields: {} } }, /fields is empty/],
  [{ form: { url: '/login', fields: { user: 'me' } } }, /url must begin with/],
  [{ oauth2, hook: 'signIn' }, /exactly one of oauth2, form and hook/],
  [{ hook: './sign-in.js' }, /name of a function/],
  ['Bearer hush', /auth must be a map/],
])('refuses auth: %j, and repeats no secret', (auth, message) => {
  expect(() => checkPolicy({ defaults: { auth } })).toThrow(message);
  expect(() => checkPolicy({ defaults: { auth } })).not.toThrow(/hush/);
});

test('a policy from the HTTP API or the intake queue cannot sign in', () => {
  const policy = { targets: { 'a.test': { auth: { hook: 'signIn' } } } };
  expect(checkPolicy(policy)).toEqual(policy);
  expect(() => checkPolicy(policy, { untrusted: true })).toThrow(/auth cannot be set/);
});

test("a run cannot store a sign-in's headers by naming its hook as a parser", () => {
  const fleet = { targets: { 'a.test': { auth: { hook: 'signIn' } } } };
  expect(() => new Rules(fleet, { defaults: { parser: 'signIn' } }).check()).toThrow(/is a sign-in hook/);
  expect(() => new Rules(fleet, { defaults: { parser: 'shop' } }).check()).not.toThrow();
});

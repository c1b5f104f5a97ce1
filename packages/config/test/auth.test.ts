import { expect, test } from 'vitest';
import { checkPolicy, diffPolicies, Rules } from '../src/index.ts';

const oauth2 = { token_url: 'https://id.test/token', client_id: 'me', client_secret: '${SECRET}' };

test.each([
  [{ oauth2: { ...oauth2, client_secret: 'hush' } }, /client_secret holds a secret, which would be stored/],
  [{ form: { url: 'https://a.test/login', fields: { user: 'me', Passwd: 'hush' } } }, /Passwd holds a secret/],
  [{ form: { url: 'https://a.test/login', fields: {} } }, /fields is empty/],
  [{ form: { url: '/login', fields: { user: 'me' } } }, /url must begin with/],
  [{ oauth2: { ...oauth2, refresh_token: 'hush' } }, /refresh_token holds a secret/],
  [{ oauth2: { ...oauth2, client_secret: undefined } }, /client_secret, refresh_token or both/],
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

const form = { url: 'https://a.test/login', fields: { kennwort: 'hush', password: '${PASSWORD}' } };

test('what a policy shows has no literal field of a sign-in, and no literal key', () => {
  const targets = {
    'a.test': { auth: { form }, query: { api_key: 'hush', lang: 'de' } },
    'b.test': { auth: { oauth2: { ...oauth2, params: { audience: 'hush', refresh_token: 'hush' } } } },
  };
  const rules = new Rules({ targets: { 'a.test': { auth: null } } }, { targets });
  const shown = [
    new Rules({}, { targets }).explain('a.test'),
    rules.explain('b.test'),
    rules.warnings(),
    diffPolicies({}, { targets }),
  ];
  expect(JSON.stringify(shown)).not.toContain('hush');
  expect(JSON.stringify(shown[0])).toMatch(/"de".*kennwort.*PASSWORD|kennwort.*PASSWORD.*"de"/);
  expect(rules.warnings().join()).toMatch(/params.refresh_token .* is stored/);
});

test("a login form cannot take a scraping API's route, whichever layer gives each", () => {
  const fleet = checkPolicy({
    routes: { paid: { api: { provider: 'zyte', key: '${KEY}' } } },
    defaults: { route: 'paid' },
  });
  const check = (target) => () => new Rules(fleet, { targets: { '*.a.test': target } }).check();
  expect(check({ auth: { form } })).toThrow(/auth.form in run target \*.a.test cannot take the route paid/);
  expect(check({ auth: { form }, route: 'direct' })).not.toThrow();
  expect(check({ auth: { oauth2 } })).not.toThrow();
});

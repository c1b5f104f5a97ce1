import { BUILT_IN } from '@steadfetch/core';
import { expect, test } from 'vitest';
import { checkPolicy, diffPolicies, isSecretHeader, Rules, redactPolicy } from '../src/index.ts';
import { patternsFor } from '../src/patterns/patterns.ts';

const rulesOf = (fleet, run) => new Rules(checkPolicy(fleet), checkPolicy(run));

test('with no policy, a host has the built-in settings and its own gate', () => {
  expect(rulesOf({}, {}).for('a.test:81')).toEqual({ settings: BUILT_IN, gate: 'a.test:81' });
});

test('each layer wins over those before it, key by key', () => {
  const rules = rulesOf(
    {
      defaults: { max_attempts: 2, max_rate: 9, breaker: { failures: 7 }, headers: { accept: 'fleet', a: '1' } },
      targets: { '*.test': { max_concurrency: 1 } },
    },
    {
      defaults: { max_attempts: 3, max_redirects: 1, extract: { a: 'a' } },
      targets: {
        'a.test': {
          max_concurrency: 8,
          max_rate: null,
          max_redirects: 2,
          breaker: { give_up_seconds: 0 },
          headers: { Accept: 'run' },
          extract: { b: 'b' },
        },
      },
    },
  );
  expect(rules.for('a.test').settings).toEqual({
    ...BUILT_IN,
    max_attempts: 3,
    max_redirects: 2,
    max_concurrency: 1,
    breaker: { failures: 7, cooldown_seconds: 30, give_up_seconds: 0 },
    headers: { Accept: 'run', a: '1' },
    extract: { a: 'a', b: 'b' },
  });
  expect(Object.fromEntries(rules.explain('A.test').map(({ key, source }) => [key, source]))).toMatchObject({
    jitter: 'built-in',
    'breaker.failures': 'fleet defaults',
    max_attempts: 'run defaults',
    'headers.Accept': 'run target a.test',
    max_concurrency: 'fleet target *.test',
  });
  expect(rules.warnings()).toEqual([
    'max_concurrency is 8 in run target a.test, but 1 in fleet target *.test overrides it',
  ]);
});

test.each([
  ['a.test', ['*.test', 'a.test']],
  ['a.test.:81', ['*.test', 'a.test', 'a.test:81']],
  ['www.a.test:81', ['*.test', '*.a.test', 'a.test', 'a.test:81', 'www.a.test']],
  ['x.y.a.test', ['*.test', '*.a.test']],
  ['nota.test', ['*.test']],
  ['b.example', ['b.example:443']],
  ['b.example:81', []],
  ['[::1]', ['[::1]']],
  ['[::1]:81', ['[::1]', '[::1]:81']],
])('%s matches %j, and the last wins', (host, patterns) => {
  const all = ['www.a.test', 'a.test:81', 'a.test', '*.a.test', '*.test', 'b.example:443', '[::1]:81', '[::1]'];
  const rules = rulesOf(
    {},
    { targets: Object.fromEntries(all.map((pattern) => [pattern, { session_scope: pattern }])) },
  );
  expect(patternsFor(host).filter((pattern) => all.includes(pattern))).toEqual(patterns);
  expect(rules.for(host).settings.session_scope).toBe(patterns.at(-1) ?? null);
});

test('hosts share a gate under the target that set shared_limits', () => {
  const targets = {
    '*.a.test': { shared_limits: true },
    'x.a.test': { paused: true },
    'own.a.test': { shared_limits: false },
  };
  const rules = rulesOf({ defaults: { shared_limits: true } }, { targets });
  const gates = ['x.a.test', 'y.a.test', 'own.a.test', 'b.test'].map((host) => rules.for(host).gate);
  expect(gates).toEqual(['shared/*.a.test', 'shared/*.a.test', 'own.a.test', 'shared/*']);
  expect(rules.for('y.a.test').settings).toBe(rules.for('z.a.test').settings);
});

test("top-level keys are the run's, else the fleet's", () => {
  const route = (file) => ({ proxies_file: file });
  const fleet = {
    allow_private: true,
    budget: { bytes: 1 },
    deliver: { queue: 'q' },
    routes: { a: route('1'), b: route('2') },
  };
  const rules = rulesOf(fleet, { budget: { requests: 2 }, deliver: null, routes: { b: route('3') } });
  expect({ ...rules }).toEqual({
    allowPrivate: true,
    identity: {},
    budget: { requests: 2 },
    deliver: null,
    notify: null,
    archive: null,
    routes: { a: route('1'), b: route('3') },
  });
  expect(rules.explain()).toContainEqual({ key: 'routes.a.proxies_file', value: '1', source: 'fleet' });
});

test('a route must be defined by one of the two policies', () => {
  const fleet = { routes: { pool: { proxies_file: 'f' } } };
  expect(() =>
    rulesOf(fleet, { defaults: { route: 'pool' }, targets: { 'a.test': { route: 'direct' } } }).check(),
  ).not.toThrow();
  expect(() => rulesOf(fleet, { targets: { 'a.test': { route: 'pol' } } }).check()).toThrow(
    'unknown route "pol" in run target a.test; did you mean "pool"?',
  );
});

test('keys that can have no effect get a warning', () => {
  const run = { budget: { cost: 5 } };
  expect(rulesOf({}, run).warnings()).toEqual([expect.stringMatching(/no route has a price/)]);
  expect(rulesOf({ routes: { a: { proxies_file: 'f', cost_per_gb: 2 } } }, run).warnings()).toEqual([]);
  expect(rulesOf({}, { defaults: { store: 'status', extract: { a: 'a' } } }).warnings()).toEqual([
    expect.stringMatching(/extract.a .* needs the body/),
  ]);
});

test('literal credentials are hidden wherever a policy is shown', () => {
  const headers = {
    Authorization: 'Bearer hunter2',
    Cookie: 'a=hunter2; b=${B}',
    'X-Api-Key': 'Key ${KEY}',
    Accept: 'text/csv',
  };
  const policy = checkPolicy({
    defaults: { headers },
    routes: {
      a: { proxies: ['http://hunter2:@p.test', 'http://me:${PASS}@p.test'] },
      b: { api: { endpoint: 'https://a.test/?token=hunter2&js=1', params: { api_key: 'hunter2' }, headers } },
    },
    notify: { url: `https://chat.test/hooks/${'hunter2'.repeat(4)}`, headers },
  });
  const rules = new Rules({ targets: { 'a.test': { headers: { authorization: 'hunter2 too' } } } }, policy);
  for (const shown of [redactPolicy(policy), rules.explain('a.test'), diffPolicies({}, policy)].map((all) =>
    JSON.stringify(all),
  )) {
    for (const kept of ['Key ${KEY}', 'text/csv', 'me:${PASS}@', 'js=1']) expect(shown).toContain(kept);
    expect(shown).not.toContain('hunter2');
  }
  expect(rules.warnings()).toEqual([expect.not.stringContaining('hunter2')]);
  expect(['Set-Cookie', 'WWW-Authenticate', 'Retry-After'].map(isSecretHeader)).toEqual([true, false, false]);
});

test('a difference lists what was added, changed and removed', () => {
  const before = { defaults: { max_rate: 1, rotate_on: [530], headers: { Cookie: 'a' } } };
  const after = { defaults: { rotate_on: [530], headers: { Cookie: 'b' } }, targets: { 'a.test': { paused: true } } };
  expect(diffPolicies(before, after)).toEqual([
    { key: 'defaults.max_rate', before: 1, after: undefined },
    { key: 'defaults.headers.Cookie', before: '[redacted]', after: '[redacted]' },
    { key: 'targets.a.test.paused', before: undefined, after: true },
  ]);
});

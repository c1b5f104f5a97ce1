import { BUILT_IN } from '@steadfetch/core';
import { expect, it } from 'vitest';
import { checkPolicy, Rules, redactPolicy, withReadingKeys } from '../src/index.ts';

const ZYTE = { provider: 'zyte', key: '${KEY}' };

it.each([
  [{ api: { ...ZYTE, provider: 'zite' } }, /provider must be one of scraperapi, scrapingbee, zyte, oxylabs; /],
  [{ api: { provider: 'zyte' } }, /api\.key is missing; .*key: "\$\{NAME\}"/],
  [{ api: { key: '${KEY}' } }, /api\.provider is missing/],
  [{ api: {} }, /api\.endpoint is missing/],
  [{ api: { ...ZYTE, key: 'hush' } }, /api\.key holds the key itself/],
  [{ api: { ...ZYTE, key: '${USER}:hush' } }, /api\.key holds the key itself/],
  [{ api: { ...ZYTE, status_header: 'X-Status' } }, /status_header is for an API with no provider/],
  [{ api: { ...ZYTE, params: { id: '{session:65}' } } }, /from 1 to 64/],
  [{ proxies: ['http://u-{session:x}:${P}@gate.example:1'] }, /from 1 to 64/],
  [{ proxies: ['http://u-{session:8}:hush@gate.example:1'] }, /holds a password/],
])('refuses the route %j, and shows no secret', (route, message) => {
  const check = () => checkPolicy({ routes: { paid: route } });
  expect(check).toThrow(message);
  expect(check).not.toThrow(/hush/);
});

it('takes {session:N} in any part of a proxy, and hides the literal part of a key', () => {
  const proxies = ['http://u:${P}_s-{session:8}@gate.example:1', 'http://u-{session:8}@{session:4}.gate.example:1'];
  const policy = checkPolicy({ routes: { pool: { proxies }, paid: { api: { provider: 'oxylabs', key: 'me:${P}' } } } });
  expect(redactPolicy(policy).routes.paid.api).toEqual({ provider: 'oxylabs', key: '[redacted] ${P}' });
});

it('waits longer for an API, unless the policy sets a time-out, even to the built-in value', () => {
  const targets = { 'paid.example': { route: 'paid' }, 'set.example': { timeouts: { read_seconds: 20 } } };
  const rules = new Rules({}, { routes: { paid: { api: ZYTE } }, targets });
  const longer = { connect_seconds: 10, read_seconds: 180, total_seconds: 240 };
  expect(rules.for('paid.example').settings).toMatchObject({ timeouts: longer, deadline_seconds: 600 });
  expect(rules.for('paid.example', 'direct').settings.timeouts).toEqual(BUILT_IN.timeouts);
  expect(rules.for('other.example').settings.timeouts).toEqual(BUILT_IN.timeouts);
  expect(rules.for('other.example', 'paid').settings.timeouts).toEqual(longer);
  expect(rules.for('set.example', 'paid').settings.timeouts).toEqual({ ...longer, read_seconds: 20 });
});

it('takes only the keys that read a page from the policy of `extract`', () => {
  const own = {
    budget: { requests: 5 },
    defaults: { route: 'paid', expect: { min_bytes: 9 } },
    targets: { 'a.test': { max_rate: 1, extract: { old: 'b' } }, 'a.test/p/*': { parser: 'old' } },
  };
  const given = {
    budget: {},
    defaults: { route: 'direct', charset: 'latin1' },
    targets: { 'b.test': { extract: { name: 'h1' }, paused: true } },
  };
  expect(withReadingKeys(own, given)).toEqual({
    budget: { requests: 5 },
    defaults: { route: 'paid', charset: 'latin1' },
    targets: { 'a.test': { max_rate: 1 }, 'b.test': { extract: { name: 'h1' } } },
  });
});

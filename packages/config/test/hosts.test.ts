import { expect, test } from 'vitest';
import { Rules, registrableDomain } from '../src/index.ts';
import { hostRegex, patternsFor } from '../src/patterns/patterns.ts';

test("a pattern's regular expression matches exactly the hosts whose target it is", () => {
  const names = [
    'a.test',
    'www.a.test',
    'www.www.a.test',
    'b.a.test',
    'ba.test',
    'a-test',
    'a.test.b',
    '[::1]',
    '10.0.0.1',
  ];
  const withPorts = (name) => ['', ':80', ':443', ':4430'].map((port) => name + port);
  const hosts = [...names, 'a.test.', 'b.a.test.'].flatMap(withPorts);
  for (const pattern of [...names, '*.a.test', '*.test'].flatMap(withPorts)) {
    const matched = hosts.filter((host) => new RegExp(hostRegex(pattern)).test(host));
    expect(matched, pattern).toEqual(hosts.filter((host) => patternsFor(host).includes(pattern)));
    expect(matched).not.toEqual([]);
  }
});

test.each([
  ['ann.blogs.example:8080', 'blogs.example'],
  ['www.shop.co.uk.', 'shop.co.uk'],
  ['shop.example', 'shop.example'],
  ['docs.ann.github.io', 'ann.github.io'],
  ['localhost:3000', 'localhost'],
  ['10.0.0.1:81', null],
  ['[::1]', null],
])('the registrable domain of %s is %s', (host, domain) => {
  expect(registrableDomain(host)).toBe(domain);
});

test("a target for a www. lowers its name's limits, and neither raises them nor sets anything else", () => {
  const targets = { 'www.a.test': { max_concurrency: 8, max_rate: 1, max_attempts: 1 } };
  const rules = new Rules({}, { targets });
  expect(rules.for('a.test')).toMatchObject({
    gate: 'a.test',
    settings: { max_concurrency: 4, max_rate: 1, max_attempts: 6 },
  });
  expect(rules.for('www.a.test')).toMatchObject({ gate: 'a.test', settings: { max_concurrency: 8 } });
  expect(rules.for('b.a.test')).toMatchObject({ gate: 'b.a.test', settings: { max_rate: null } });
});

import { expect, test } from 'vitest';
import { hostRegex, patternsFor } from '../src/patterns.ts';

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

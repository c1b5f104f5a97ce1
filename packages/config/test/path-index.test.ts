import { expect, test } from 'vitest';
import { PathIndex } from '../src/patterns/path-index.ts';
import { PathTargets, UnmatchedTargets } from '../src/patterns/target-names.ts';

test.each([
  ['/d#/*', '/d77/page'],
  ['/item/#', '/item/77'],
  ['/*/d#/*', '/en/d77/page'],
  ['/shop/*-#.pdf', '/shop/list-77.PDF?v=2'],
])('of 10,000 patterns like %s, at most two are tried on %s', (pattern, path) => {
  const items = Array.from({ length: 10_000 }, (_, i) => ({ path: pattern.replace('#', String(i)) }));
  const candidates = new PathIndex(items).candidates(path);
  expect(candidates).toContain(items[77]);
  expect(candidates.length).toBeLessThanOrEqual(2);
});

test('targets that are equally specific apply in the order of their hosts, and then of the policy', () => {
  const targets = new PathTargets(['a.example/*/b', 'a.example/a/*', '*.example/a/*', 'a.example/*', 'a.example/c/*']);
  expect(targets.matching('a.example', 'http://a.example/a/b')).toEqual([
    'a.example/*',
    '*.example/a/*',
    'a.example/*/b',
    'a.example/a/*',
  ]);
});

test('a host matches all of its targets at once, whatever their paths', () => {
  const targets = new UnmatchedTargets(['a.example/x/*', 'b.example', '*.example/y', 'a.example', 'c.test/z']);
  targets.see('a.example');
  expect(targets.names).toEqual(['b.example', 'c.test/z']);
});

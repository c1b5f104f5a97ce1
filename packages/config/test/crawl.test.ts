import { BUILT_IN } from '@steadfetch/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkPolicy, Rules, urlPatternProblem } from '../src/index.ts';
import { dropParams, scopeTest, UrlFilter } from '../src/patterns/link-filter.ts';
import { urlMatcher, wildcardMatcher } from '../src/patterns/url-patterns.ts';

test('a wildcard pattern matches what the same regular expression does', () => {
  const word = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
  const property = fc.property(word('ab*'), word('ab'), (pattern, text) => {
    expect(wildcardMatcher(pattern)(text)).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(text));
  });
  fc.assert(property, { seed: 14, numRuns: 1000 });
  // A matcher that backtracks would never finish this.
  expect(wildcardMatcher(`${'*a'.repeat(500)}*b*`)('a'.repeat(16_000))).toBe(false);
});

test.each([
  ['/docs/*', 'https://a.test/docs/x?y', true],
  ['/docs', 'https://a.test/docs/x', false],
  ['*.pdf', 'https://a.test/x.PDF?v=1', true],
  ['/docs/*.tar.gz', 'https://a.test/docs/x.TAR.gz?v=1', true],
  ['/docs/*.pdf', 'https://a.test/DOCS/x.pdf', false],
  ['*.pdf', 'https://a.test/x.pdf.html', false],
  ['*.pdf', 'https://a.test/x?a.pdf&b', false],
  ['*a.test*', 'https://a.test/', false],
  ['/a?b=[1].(x)+', 'https://a.test/a?b=[1].(x)+', true],
  ['/a?c', 'https://a.test/abc', false],
  ['/café/a b*', 'https://a.test/caf%c3%a9/a%20b', true],
  ["*it's{}", "https://a.test/?it's{}", true],
  ['A.test/X*', 'http://a.test/X', true],
  ['a.test/X*', 'http://a.test/x', false],
  ['a.test/*', 'http://www.a.test:8080/', true],
  ['a.test:443/*', 'http://a.test:8080/', false],
  ['a.test/*', 'http://blog.a.test/', false],
  ['bücher.test:443/*', 'https://bücher.test/', true],
])('the pattern %s on %s gives %s', (pattern, url, matches) => {
  expect(urlPatternProblem(pattern)).toBeUndefined();
  expect(urlMatcher(pattern)(new URL(url).href)).toBe(matches);
});

test.each([
  ['', /empty/],
  ['https://a.test/x/*', /write "a.test\/x\/\*"/],
  ['a.test', /"a.test\/\*"/],
  ['.pdf', /"\*.pdf\*"/],
  ['?print=*', /can match no URL/],
  ['^/docs/.*$', /regular expression/],
  ['/a#b', /fragment/],
])('the pattern %j is refused with its fix', (pattern, fix) => {
  expect(urlPatternProblem(pattern)).toMatch(fix);
});

test('a link must match an include and no exclude, and every include that matches is noted', () => {
  const [filter, matched] = [new UrlFilter({ include: ['/a*', '*b', '/never'], exclude: ['*x*'] }), new Set<string>()];
  const allowed = ['/ab', '/axb', '/c'].map((path) => filter.allows(`https://a.test${path}`, matched));
  expect([allowed, [...matched]]).toEqual([
    [true, false, false],
    ['/a*', '*b'],
  ]);
});

test.each([
  ['host', 'a.test/x', 'b.test/y', ['a.test/', 'b.test/z'], ['a.test:81/', 'sub.a.test/', 'a.test.evil.test/']],
  [
    'path',
    'a.test/docs/i?p=/q/',
    'a.test/v2/docs/',
    ['a.test/docs/', 'a.test/v2/docs/x'],
    ['a.test/docs-2/', 'a.test/v2/'],
  ],
  ['path', 'a.test/docs', 'a.test/docs/', ['a.test/docs/x'], ['a.test/blog']],
  ['domain', 'www.a.co.uk/', 'www.a.co.uk/', ['a.co.uk/', 'x.y.a.co.uk:81/'], ['b.co.uk/']],
  ['domain', 'me.github.io/', '192.0.2.1/', ['x.me.github.io/', '192.0.2.1:81/'], ['you.github.io/', '198.51.2.1/']],
] as const)('--scope %s from %s, which led to %s', (scope, url, finalUrl, inside, outside) => {
  const within = scopeTest(scope, { url: `https://${url}`, finalUrl: `https://${finalUrl}` }, `https://${finalUrl}`);
  expect([...inside, ...outside].filter((link) => within(`http://${link}`))).toEqual(inside);
});

test.each([
  ['/a;jsessionid=1F?x=a%20b&UTM_Source=n&y', '/a?x=a%20b&y'],
  ['/a;JSESSIONID=1;v=2/b?gclid=1', '/a;v=2/b'],
  ['/a?x=1;PHPSESSID=2&PHPSESSID=3;y=2', '/a?x=1&y=2'],
  ['/a?not_utm_x=gclid&', '/a?not_utm_x=gclid&'],
])('%s loses its session and tracking parameters', (path, left) => {
  expect(dropParams(`https://a.test${path}`, BUILT_IN.drop_params)).toBe(`https://a.test${left}`);
});

test('the longest path wins within a layer, and a request goes by the URL that was asked for', () => {
  const targets = {
    'www.a.test/p/*': { extract: { from: 'i' } },
    'a.test/p/new/*': { extract: { from: 'b' }, store: 'data' },
    'a.test/p/*': { extract: { from: 'u', price: 'p' }, render: true },
    'a.test/files/*': { store: 'status' },
    'a.test': { extract: { from: 's', title: 'h1' }, links: ['nav a@href'] },
  };
  const rules = new Rules(checkPolicy({ targets: { 'a.test': { links: [] } } }), checkPolicy({ targets }));
  const page = (...paths) => rules.forPage(...(paths.map((path) => `https://www.a.test${path}`) as [string]));
  expect(page('/p/1')).toMatchObject({ extract: { from: 'i', price: 'p', title: 'h1' }, render: true, links: [] });
  expect(page('/old', '/p/new/1')).toMatchObject({ extract: { from: 'b' }, store: 'data', render: false });
  expect([page('/old', '/files/1').store, page('/files/1', '/p/new/1').store]).toEqual(['body', 'status']);
  expect(rules.for('a.test').settings.extract).toEqual({ from: 's', title: 'h1' });
  expect(rules.explain('a.test', '/p/1')).toContainEqual({
    key: 'render',
    value: true,
    source: 'run target a.test/p/*',
  });
});

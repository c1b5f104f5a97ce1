import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRobots, ROBOTS_MAX_BYTES, robotsText } from '../src/index.ts';

const read = (text) => parseRobots(robotsText(Buffer.from(text)));
const allows = (text, path) => read(text).allows(new URL(path, 'https://site.test').href);

test.each([
  ['an empty file', '', '/a', true],
  ['an HTML page', '<html><p>Disallow: /', '/a', true],
  ['rules before any agent', 'Disallow: /', '/a', true],
  ['a BOM, CRs, comments and any case', '\ufeffUSER-AGENT : * # all\rdisallow:/a # no', '/a', false],
  ['our group before *', 'User-agent: *\nDisallow: /\nUser-agent: Steadfetch/1.0\nDisallow:', '/a', true],
  ['a longer token', 'User-agent: steadfetch-news\nDisallow: /', '/a', true],
  [
    'our groups together',
    'User-agent: *\nDisallow: /x\nUser-agent: b\nAllow: /\nUser-agent: *\nDisallow: /a',
    '/a',
    false,
  ],
  ['other records within a group', 'User-agent: *\nSitemap: /s\n\nUser-agent: b\nDisallow: /', '/a', false],
  ['robots.txt itself', 'User-agent: *\nDisallow: /', '/robots.txt', true],
  ['an empty query', 'User-agent: *\nDisallow: /*?', '/a?', false],
  ['an escaped letter', 'User-agent: *\nDisallow: /~me', '/%7e%6De', false],
  ['an escaped slash', 'User-agent: *\nDisallow: /a/b', '/a%2Fb', true],
  ['a literal star', 'User-agent: *\nDisallow: /a%2a', '/a*', false],
  ['UTF-8 and spaces', "User-agent: *\nDisallow: /é à?'", "/é à?'", false],
])('%s', (_, text, path, allowed) => {
  expect(allows(text, path)).toBe(allowed);
});

test.each([
  ['User-agent: *\nCrawl-delay: 0.5', 0.5],
  ['User-agent: *\nCrawl-delay: 2\n\nUser-agent: other\nCrawl-delay: 90', 2],
  ['User-agent: *\nCrawl-delay: 9\nDisallow: /x\nUser-agent: steadfetch\nDisallow: /y', null],
  ['User-agent: *\nCrawl-delay: -1\nCrawl-delay: Infinity\nCrawl-delay: soon', null],
])('the delay of %j', (text, seconds) => {
  expect(read(text).crawlDelaySeconds).toBe(seconds);
});

test('the longest matching pattern wins, and Allow wins a tie', () => {
  const word = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  const rule = fc.tuple(fc.boolean(), word('a', 'b', '/', '*'), fc.constantFrom('', '$'));
  const property = fc.property(fc.array(rule, { maxLength: 5 }), word('a', 'b', '/'), (rules, path) => {
    const lines = rules.map(([allow, body, end]) => `${allow ? 'Allow' : 'Disallow'}: /${body}${end}`);
    const scores = rules
      .filter(([, body, end]) => new RegExp(`^/${body.replaceAll('*', '.*')}${end}`).test(`/${path}`))
      .map(([allow, body, end]) => 2 * (body + end).length + 2 + Number(allow));
    const robots = read(['User-agent: *', ...lines].join('\n'));
    expect(robots.allows(`https://site.test/${path}`)).toBe(Math.max(1, ...scores) % 2 === 1);
  });
  fc.assert(property, { seed: 9, numRuns: 3000 });
});

test('any bytes become text that Postgres accepts', () => {
  const property = fc.property(fc.uint8Array(), (bytes) => {
    expect(Buffer.from(robotsText(Buffer.from(bytes))).every((byte) => byte > 0 && byte < 128)).toBe(true);
  });
  fc.assert(property, { seed: 10 });
});

test('a rule that the size limit cuts is dropped', () => {
  const text = `${'User-agent: *\nDisallow: /x\n#'.padEnd(ROBOTS_MAX_BYTES - 12, '.')}\nDisallow: /private`;
  expect([allows(text, '/x'), allows(text, '/a')]).toEqual([false, true]);
});

test('thousands of agents, rules and wildcards do not multiply', () => {
  const text = `${'User-agent: *\n'.repeat(15_000)}${'Disallow: /b\n'.repeat(15_000)}Disallow: /${'*a'.repeat(2000)}b`;
  expect([allows(text, `/${'a'.repeat(8000)}`), allows(text, `/${'a'.repeat(8000)}b`)]).toEqual([true, false]);
});

test.each([
  ['AcmeBot/2.1 (+https://acme.test)', '/acme'],
  ['Mozilla/5.0 (compatible; AcmeBot/2.1)', '/acme'],
  ['Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; acmebot; +https://acme.test', '/acme'],
  ['Mozilla/5.0 (X11; Linux x86_64) Chrome/120.0 AcmeBot', '/acme'],
  ['AcmeBot steadfetch/0.3.0 (+https://acme.test)', '/acme'],
  ['Mozilla/5.0 (X11; Linux x86_64)', '/browser'],
  ['NotAcmeBot/1.0 (Linux; +https://acmebot.test/acmebot; acmebot@acme.test)', '/ours'],
  ['', '/ours'],
])('the User-Agent "%s" gets the group of its most specific product token, else ours', (userAgent, closed) => {
  const text =
    'User-agent: *\nDisallow: /all\nUser-agent: steadfetch\nDisallow: /ours\nUser-agent: acmebot\nDisallow: /acme\n' +
    'User-agent: mozilla\nDisallow: /browser\nUser-agent: linux\nDisallow: /all';
  const robots = parseRobots(text, userAgent);
  expect(['/all', '/ours', '/acme', '/browser'].filter((path) => !robots.allows(`https://site.test${path}`))).toEqual([
    closed,
  ]);
});

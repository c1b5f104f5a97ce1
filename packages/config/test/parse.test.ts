import { BUILT_IN, PolicyError } from '@steadfetch/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { checkPolicy, parsePolicy } from '../src/index.ts';

const parse = (text) => parsePolicy(Buffer.from(text), 'p.yaml');

function refusalOf(attempt) {
  try {
    attempt();
  } catch (error) {
    expect(error).toBeInstanceOf(PolicyError);
    return error.message;
  }
  return expect.fail('the policy was accepted');
}

const SMALL = 'defaults:\r\n  max_rate: 2\r\n';

test.each([
  ['a BOM and CRLF', `\ufeff${SMALL}`],
  ['CR alone', SMALL.replaceAll('\n', '')],
  ['UTF-16LE', Buffer.from(`\ufeff${SMALL}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${SMALL}`, 'utf16le').swap16()],
  ['JSON with tabs', JSON.stringify({ defaults: { max_rate: 2 } }, null, '\t')],
])('a file is read with %s', (_, bytes) => {
  expect(parse(bytes)).toEqual({ defaults: { max_rate: 2 } });
});

test('an empty file and empty sections set nothing', () => {
  expect(parse('{}')).toEqual({});
  for (const text of ['', '# later\n', '---\n']) expect(refusalOf(() => parse(text))).toMatch(/empty.*\{\}/);
  expect(parse('defaults:\ntargets:\n  a.test:\ndeliver:')).toEqual({
    defaults: {},
    targets: { 'a.test': {} },
    deliver: null,
  });
});

test('every built-in value is valid, in YAML and JSON', () => {
  for (const write of [stringify, JSON.stringify])
    expect(parse(write({ defaults: BUILT_IN }))).toEqual({ defaults: BUILT_IN });
});

test('targets are spelt as URLs spell them, and may share an anchor', () => {
  const more = Array.from({ length: 300 }, (_, index) => `  h${index}.test: *slow\n`).join('');
  const { targets } = parse(
    `targets:\n  Bücher.TEST.: &slow { max_rate: 1 }\n  "0:0::1": { <<: *slow, paused: true }\n${more}`,
  );
  expect(targets).toMatchObject({ 'xn--bcher-kva.test': { max_rate: 1 }, '[::1]': { max_rate: 1, paused: true } });
});

test('a header that looks like a number stays as typed', () => {
  expect(parse('defaults: { headers: { X-Version: 1.10, DNT: true } }').defaults.headers).toEqual({
    'X-Version': '1.10',
    DNT: 'true',
  });
});

test.each([
  '${PROXY}',
  'socks5://${USER}:${PASS}@${HOST}:${PORT}',
  'http://me-{session}@[::1]:3128',
  'https://me:${PASS}_session-{session}@proxy.test',
  'http://${ADDRESS}',
])('the proxy %s is accepted', (proxy) => {
  const policy = { routes: { pool: { proxies: [proxy] } } };
  expect(checkPolicy(policy)).toEqual(policy);
});

test('each problem has a line of its own, in the order of the file', () => {
  expect(
    refusalOf(() => parse('targets:\n  a.test:\n    max_atempts: 3\n    max_rate: fast\npaused: true')).split('\n'),
  ).toEqual([
    'p.yaml:3: unknown key "max_atempts"; did you mean "max_attempts"?',
    'p.yaml:4: targets.a.test.max_rate must be a number from 0.00001 to 1000000, not "fast"',
    'p.yaml:5: unknown key "paused"; it is a key of a target, so put it under "defaults" or a host in "targets"',
  ]);
});

test.each([
  ['defaults:\n\tpaused: true', /:2: a tab/],
  ['defaults:\n  paused: true\n  paused: false', /:3: "paused" is already set on line 2/],
  ['targets:\n  *.a.test:\n    paused: true', /:2: .*quotes.*"\*\.example\.com"/],
  ['defaults: { headers: { A: ${KEY} } }', /:1: .*needs quotes/],
  ['defaults: {}\n---\nbudget: {}', /:2: a second document/],
  [Buffer.from('\n# caf\xe9', 'latin1'), /:2: .*save the file as UTF-8/],
  ['#'.repeat(2 ** 20 + 1), /at most 1 MiB/],
  ['['.repeat(20_000), /nested too deeply|bracket/],
  ['defaults: &a { headers: *a }', /nested/],
  [stringify({ defaults: { extract: { ...Array(501).fill('p') } } }), /at most 500 names/],
  ['- a', /the policy must be a map/],
  ['a.test: {}', /a host goes under "targets"/],
  ['defaults: { failures: 1 }', /belongs under "breaker"/],
  ['defaults: { concurrency: 1 }', /did you mean "max_concurrency"/],
  ['defaults: { paused: yes }', /true or false, not "yes"/],
  ['defaults: { max_attempts: 0 }', /whole number from 1 to 10000, not 0/],
  ['defaults: { max_attempts: 1.5 }', /whole number from 1 to 10000, not 1.5/],
  ['defaults:\n  retry_statuses:\n    - 500\n    - 5xx', /:4: defaults.retry_statuses\[1\] .* not "5xx"/],
  ['defaults: { rotate_on: [404] }', /403, 429, a status from 500 to 599, or invalid_content, not 404/],
  ['defaults: { charset: utf-9 }', /encoding .* not "utf-9"/],
  ['defaults: { session_scope: "a\\0" }', /holds a NUL/],
  ['defaults: { extract: { __proto__: a } }', /cannot be a name/],
  ['defaults: { extract: { a: "p[" } }', /extract.a has a bad CSS selector, "p\["/],
  ['defaults: { extract: { a: ["p:nope@href"] } }', /bad CSS selector, "p:nope"/],
  ['defaults: { extract: { a: "@href" } }', /must end with the element/],
  ['defaults: { extract: { a: [p, q] } }', /exactly one/],
  ['defaults: { extract: { a: //div } }', /XPath/],
  ['defaults:\n  extract:\n    a: #price', /:3: .*in quotes, such as "#price"/],
  ['defaults: { expect: { selector: "p >" } }', /bad CSS selector/],
  ['defaults: { extract: { price: p }, expect: { fields: [prise] } }', /did you mean "price"/],
  ['defaults: { next: { json: cursor } }', /JSON pointer .* not "cursor"/],
  ['defaults: { next: { param: cursor } }', /next.json is missing/],
  ['defaults: { next: { until_empty: /items } }', /next.param is missing/],
  ['defaults: { next: { selector: a, json: /next } }', /both selector and json/],
  ['defaults: { next: { json: /next, step: 2 } }', /next.step is for numbered pages/],
  ['defaults: { next: { selector: "li >" } }', /bad CSS selector/],
  ['defaults: { links: [".product a.more"] }', /write ".product a.more@href"/],
  ['defaults: { drop_params: ["sid=1"] }', /one parameter's name/],
  ['targets: { a.test/x/*: { max_rate: 1 } }', /a.test\/x\/\*.max_rate .* move it to the target "a.test"/],
  ['targets: { /x/*: {} }', /must begin with a host/],
  ['targets: { a.test/é: {}, A.test/%c3%a9: {} }', /repeats/],
  ['defaults: { headers: { Accept: a, accept: b } }', /repeats "Accept"/],
  ['defaults: { headers: { Content-Length: 1 } }', /remove it/],
  ['defaults: { headers: { A: "${MY-KEY}" } }', /malformed variable/],
  ['targets: { "https://A.test/x": {} }', /write "a.test"/],
  ['targets: { "*": {} }', /under "defaults"/],
  ['targets: { a.test: {}, A.test: {} }', /repeats "a.test"/],
  ['allow_private: [10.0.0.0/33]', /CIDR .* not "10.0.0.0\/33"/],
  ['allow_private: [10.0.0.1]', /write "10.0.0.1\/32"/],
  ['routes: { a: }', /exactly one of proxies/],
  ['routes: { a: { proxies: [] } }', /a list, such as/],
  ['routes: { a: { proxies_file: f, proxies: ["${A}"] } }', /exactly one of proxies/],
  ['routes: { direct: { proxies_file: f } }', /built-in route/],
  ['routes: { a: { proxies: ["socks4://p.test"] } }', /must begin with one of http/],
  ['deliver: { queue: "a:b" }', /no ":"/],
  ['deliver: { queue: steadfetch-intake }', /own queues/],
  ['deliver: { queue: a, url: "https://a.test" }', /either url/],
])('refusal %#', (text, words) => {
  expect(refusalOf(() => parse(text))).toMatch(words);
});

test.each([(alias) => `[${alias}]`, (alias) => `{ <<: [${alias}] }`])('a bomb of aliases is refused', (level) => {
  const lines = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &a${n + 1} ${level(Array(9).fill(`*a${n}`).join())}`);
  expect(refusalOf(() => parse(['k0: &a0 { a: 1 }', ...lines].join('\n')))).toMatch(/aliases/);
});

test.each([
  ['routes: { a: { proxies: ["http://me:hunter2@p.test"] } }', /\$\{NAME\}/],
  ['routes: { a: { proxies: ["http://me:1/#hunter2@p.test"] } }', /\$\{NAME\}/],
  ['routes: { a: { proxies: ["p.test:80:me:hunter2"] } }', /must begin/],
  ['routes: { a: { proxies: "http://me:hunter2@p.test" } }', /a list/],
  ['routes: { a: { api: { endpoint: "https://me:hunter2@a.test" } } }', /\$\{NAME\}/],
  ['notify: { url: "https://me:hunter2@a.test" }', /\$\{NAME\}/],
  ['deliver: https://a.test/?key=hunter2', /a map/],
  ['defaults: { route: "http://me:hunter2@p.test" }', /routes.NAME.proxies/],
  ['defaults: { headers: { Authorization:Bearer hunter2 } }', /header name/],
  ['defaults: { headers: ["Cookie: hunter2"] }', /a map/],
  ['defaults: { headers: { Cookie: "hunter2\\n" } }', /one line/],
  ['defaults: { headers: { Cookie: *hunter2 } }', /quotes/],
  ['defaults: { headers: { Cookie: !hunter2 } }', /quotes/],
  ['targets: { "https://me:hunter2@a.test": {} }', /write "a.test"/],
])('no credential is repeated: %s', (text, words) => {
  const message = refusalOf(() => parse(text));
  expect(message).toMatch(words);
  expect(message).not.toContain('hunter2');
});

test.each([
  { routes: { a: { proxies_file: 'list' } } },
  { allow_private: true },
  { allow_private: ['10.0.0.0/8'] },
  { targets: { 'a.test': { headers: { A: '${DATABASE_URL}' } } } },
  { notify: { url: 'https://a.test/${KEY}' } },
])('an untrusted policy cannot hold %j', (policy) => {
  expect(checkPolicy(policy)).toEqual(policy);
  expect(refusalOf(() => checkPolicy(policy, { name: 'body', untrusted: true }))).toMatch(
    /^body: .* cannot .*fleet's policy/,
  );
});

test('an undefined value is an absent one', () => {
  const policy = { allow_private: false, defaults: { route: 'of-the-fleet', max_rate: undefined } };
  expect(checkPolicy(policy, { untrusted: true })).toStrictEqual({
    allow_private: false,
    defaults: { route: 'of-the-fleet' },
  });
});

test('a damaged file gives a PolicyError, or a policy that survives being stored', () => {
  const sound = stringify({ targets: { 'a.test': { ...BUILT_IN, extract: { a: ['p@b'] } } }, deliver: { queue: 'q' } });
  const damage = fc.string({ unit: fc.constantFrom(...'\n\t :-*&!#"{}[],|<a0é'), maxLength: 3 });
  const property = fc.property(fc.nat(sound.length), fc.nat(12), damage, (at, cut, text) => {
    let policy = {};
    try {
      policy = parse(sound.slice(0, at) + text + sound.slice(at + cut));
    } catch (error) {
      expect(error).toBeInstanceOf(PolicyError);
      expect(error.message).toMatch(/^p\.yaml:\d+: /);
    }
    expect(checkPolicy(JSON.parse(JSON.stringify(policy)))).toEqual(policy);
  });
  fc.assert(property, { seed: 11, numRuns: 150 });
});

test.each([
  ['extract:\n    price: li.item #price', true],
  ['extract:\n    a:\n      each: li\n      fields:\n        b:\n          - p #b', true],
  ['expect:\n    selector: main #list', true],
  ['links:\n    - nav #menu a@href', true],
  ['next:\n    selector: ul #more', true],
  ['extract:\n    price: li.item # the price', false],
  ['extract:\n    price: "li.item #price" #note', false],
  ['extract:\n    price: li#price\n    #name: h1', false],
  ['extract: #fields\n    price: b', false],
  ['store: data #small', false],
])('a comment that cuts a rule short is refused: %j', (keys, refused) => {
  for (const section of ['defaults:', 'targets:\n a.test:']) {
    const attempt = () => parse(`${section}\n  ${keys}\n`);
    if (refused) expect(refusalOf(attempt)).toMatch(/^p.yaml:\d+: .*put quotes around the whole rule/);
    else expect(attempt).not.toThrow();
  }
});

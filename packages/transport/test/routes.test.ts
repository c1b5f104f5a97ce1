import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { UnusableError } from '@steadfetch/core';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { openRoute } from '../src/index.ts';
import { parseProxy } from '../src/routes/proxy-address.ts';
import { Exit } from '../src/routes/routes.ts';

function fileOf(content) {
  const directory = mkdtempSync(join(tmpdir(), 'proxies-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, 'list.txt'), content);
  return join(directory, 'list.txt');
}

it.each(['utf8', 'utf16le'])('reads a list as providers hand it out (%s)', (encoding) => {
  const text = '\ufeff# bought in May\r\na.test:81\r\n\r\nb.test:82:ann:p@s:s#%41  # spare\rSOCKS5H://bo:${PW}@[::1]\n';
  const route = openRoute('pool', { proxies_file: fileOf(Buffer.from(text, encoding)) }, { PW: 'x/y' });
  expect(route.exits.map((exit) => [exit.id, ...Object.values(Exit.settingsOf(exit).proxy)])).toEqual([
    ['pool#1', 'http', 'a.test', 81, '', ''],
    ['pool#2', 'http', 'b.test', 82, 'ann', 'p@s:s#%41'],
    ['pool#3', 'socks5', '[::1]', 1080, 'bo', 'x/y'],
  ]);
});

it('gives back any credentials that were percent-encoded', () => {
  const text = fc.string({ unit: 'grapheme' });
  const property = fc.property(text, text, (user, password) => {
    const url = `https://${encodeURIComponent(user)}:${encodeURIComponent(password)}@a.test:8/`;
    expect(parseProxy(url)).toEqual({ scheme: 'https', hostname: 'a.test', port: 8, user, password });
  });
  fc.assert(property, { seed: 11 });
});

it('shows no credential when printed, and takes corrected ones for a new exit', () => {
  const open = (P) => openRoute('pool', { proxies: ['${P}'] }, { P });
  const route = open('http://ann:sesame@a.test:8');
  expect(JSON.stringify(route) + inspect(route, { depth: null, showHidden: true })).not.toMatch(/sesame|ann/);
  expect(open('ann:sesame@a.test:8').exits[0].key).toBe(route.exits[0].key);
  expect(open('http://ann:other@a.test:8').exits[0].key).not.toBe(route.exits[0].key);
});

it.each([
  ['an unset variable', () => ({ proxies: ['${MISSING}'] }), /^MISSING is not set/],
  ['a variable that is no proxy', () => ({ proxies: ['${BAD}'] }), /^BAD is not a proxy/],
  ['a bad line', () => ({ proxies_file: fileOf('a.test:1\nann:sesame@a.test:99999') }), /list\.txt:2 is not/],
  ['an empty file', () => ({ proxies_file: fileOf('# none yet') }), /has no proxy.*list\.txt/],
  ['a missing file', () => ({ proxies_file: `${fileOf('')}.old` }), /list\.txt\.old cannot be read/],
  ['a bad endpoint', () => ({ api: { endpoint: '${BAD}' } }), /api\.endpoint/],
])('names %s, and never the password', (_, definition, message) => {
  const open = () => openRoute('pool', definition(), { BAD: 'ftp://ann:sesame@a.test:21' });
  expect(open).toThrow(UnusableError);
  expect(open).toThrow(message);
  expect(open).not.toThrow(/sesame/);
});

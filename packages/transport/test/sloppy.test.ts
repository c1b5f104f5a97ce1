import { brotliCompressSync, gzipSync } from 'node:zlib';
import { startOrigin } from '@steadfetch/testkit';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Normaliser } from '../src/http/normaliser.ts';
import { brief, client } from './client.ts';

const OK = 'HTTP/1.1 200 OK\r\n';
const withLength = (lines) => `${OK}${lines}\r\nContent-Length: 5\r\n\r\nhello`;
const chunked = (body, lines = '') => `${OK}${lines}Transfer-Encoding: chunked\r\n\r\n${body}`;
const CHUNKS = '2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n';

const SLOPPY = [
  ['a space in a name', withLength('Build Note: none')],
  ['a space before the colon', withLength('Expires : 0'), { expires: '0' }],
  ['a line with no colon, or no name', withLength('stray words\r\n: x\r\nA: 1'), { a: '1' }],
  ['a folded line', withLength('X-Long: one\r\n\t two'), { 'x-long': 'one two' }],
  ['control characters', withLength('X-Odd: a\x01b\0c\rd\r\nNam\xe9: x'), { 'x-odd': 'a b c d' }],
  ['lines ended by LF', 'HTTP/1.1 200 OK\nA: 1\r\nContent-Length: 5\n\nhello', { a: '1' }],
  ['blank lines first', `\r\n\n${withLength('A: 1')}`],
  ['an odd status line', 'http/2  200\r\nContent-Length: 5\r\n\r\nhello'],
  ['a 100 that was not asked for', `HTTP/1.1 100 Continue\r\n\r\n${withLength('A: 1')}`],
  ['the same length twice', withLength('Content-Length: 5')],
  ['the same length in a list', `${OK}Content-Length: 5, 05\r\n\r\nhello`],
  ['a length that is no number', `${OK}Content-Length: -1\r\n\r\nhello`],
  ['a length beside chunks', chunked(CHUNKS, 'Content-Length: 3\r\n')],
  ['chunked twice', chunked(CHUNKS, 'Transfer-Encoding: Chunked\r\n')],
  ['the transfer coding identity', withLength('Transfer-Encoding: identity')],
  ['padded chunk sizes', chunked('2  \r\nhe\r\n 003\t;a b\r\nllo\r\n0 \r\n\r\n')],
  ['chunks ended by LF', chunked('2\nhe\n3\nllo\n0\n\n')],
  ['a sloppy trailer', chunked('5\r\nhello\r\n0\r\nBuild Note: x\r\n\r\n')],
  ['no line after the last chunk', chunked('5\r\nhello\r\n0\r\n')],
];

it.each(SLOPPY)('reads %s, with one request', async (_, raw, headers = {}) => {
  const site = await startOrigin(() => ({ raw: Buffer.from(raw, 'latin1') }));
  const outcome = await client().get(site.url(), { method: 'POST', repeatable: false });
  expect([brief(outcome), outcome.headers, site.hits.length]).toMatchObject(['hello', headers, 1]);
});

it.each([
  ['two lengths in a list', `${OK}Content-Length: 5, 4\r\n\r\nhello`, 'bad_response'],
  ['two lengths in a sloppy head', withLength('Content-Length : 4'), 'bad_response'],
  ['a padded chunk that is cut off', chunked('5 \r\nhel'), 'cut_off'],
  ['a chunk longer than its size', chunked('2\r\nhello\r\n0\r\n\r\n'), 'cut_off'],
])('refuses %s', async (_, raw, kind) => {
  expect(brief(await client().get((await startOrigin(() => ({ raw }))).url()))).toBe(kind);
});

it('gives the same bytes however a response is split', () => {
  const normalised = (raw, step) => {
    const [normaliser, bytes, pieces] = [new Normaliser(), Buffer.from(raw, 'latin1'), []];
    normaliser.expectResponse();
    for (let at = 0; at < bytes.length; at += step) pieces.push(normaliser.write(bytes.subarray(at, at + step)));
    return Buffer.concat([...pieces, normaliser.end()]).toString('latin1');
  };
  const property = fc.property(fc.constantFrom(...SLOPPY), fc.integer({ min: 1, max: 40 }), ([, raw], step) => {
    expect(normalised(raw, step)).toBe(normalised(raw, raw.length));
  });
  fc.assert(property, { seed: 12, numRuns: 500 });
});

it('passes on a tidy response without a copy', () => {
  const [normaliser, bytes] = [new Normaliser(), Buffer.from(chunked(CHUNKS))];
  normaliser.expectResponse();
  expect(normaliser.write(bytes)).toBe(bytes);
});

it('does not reuse a connection whose response was repaired', async () => {
  const site = await startOrigin(({ response }) => {
    response.socket.write(withLength('Content-Length: 5'));
    return 'silence';
  });
  const { get } = client();
  expect([brief(await get(site.url())), brief(await get(site.url()))]).toEqual(['hello', 'hello']);
  expect(site.wire().connections).toBe(2);
});

it.each([
  ['closes', 'end', 0, true],
  ['stays open', 'write', 0, true],
  ['closes too early', 'end', 5, false],
])('reads a gzip whose length is the size before compression, where the server %s', async (_, how, cut, whole) => {
  const page = 'hello '.repeat(1000);
  const gzip = gzipSync(page);
  const head = Buffer.from(`${OK}Content-Encoding: gzip\r\nContent-Length: ${page.length}\r\n\r\n`);
  const site = await startOrigin(({ response }) => {
    response.socket[how](Buffer.concat([head, gzip.subarray(0, gzip.length - cut)]));
    return 'silence';
  });
  expect(brief(await client().get(site.url()))).toBe(whole ? page : 'cut_off');
});

it.each([
  [6000, 'hello '.repeat(1000)],
  [6001, 'cut_off'],
])('takes Brotli that is short of a length of %i for whole only if it decodes to that', async (length, expected) => {
  const head = Buffer.from(`${OK}Content-Encoding: br\r\nContent-Length: ${length}\r\n\r\n`);
  const site = await startOrigin(() => ({ raw: Buffer.concat([head, brotliCompressSync('hello '.repeat(1000))]) }));
  expect(brief(await client().get(site.url()))).toBe(expected);
});

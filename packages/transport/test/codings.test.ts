import { createHash } from 'node:crypto';
import { brotliCompressSync, createGzip, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { startOrigin } from '@steadfetch/testkit';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decode } from '../src/body/codings.ts';
import { brief, client } from './client.ts';

const SMALL = '<ul><li>Grüße aus Köln</li></ul>\n'.repeat(40);
const noise = (bytes) => createHash('shake256', { outputLength: bytes }).update('seed').digest();
const LARGE = noise(300_000).toString('hex');
const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const brotli = (text) => brotliCompressSync(text, { params: { 1: 1 } });

async function fetchCoded(label, body, options) {
  const site = await startOrigin(() => ({ headers: { 'content-encoding': label }, body }));
  return client().get(site.url(), options);
}

function withName(gzip) {
  const named = join(gzip.subarray(0, 10), [2, 0, 7, 7], 'page.html\0', 'a comment\0', gzip.subarray(10));
  named[3] = 4 | 8 | 16;
  return named;
}

describe.each([
  ['small', SMALL],
  ['large', LARGE],
])('a %s body', (_, text) => {
  it.each([
    ['gzip', 'X-GZIP', gzipSync],
    ['brotli', 'br', brotli],
    ['zlib', 'deflate', deflateSync],
    ['raw deflate', 'deflate', deflateRawSync],
    ['stacked', 'deflate, identity, br', (plain) => brotli(deflateSync(plain))],
    ['stacked over two headers', ['gzip', 'gzip'], (plain) => gzipSync(gzipSync(plain))],
    ['labelled twice, compressed once', 'gzip, gzip', gzipSync],
    ['gzip labelled deflate', 'deflate', gzipSync],
    ['zlib labelled gzip', 'gzip', deflateSync],
    ['plain labelled gzip', 'gzip', (plain) => plain],
    ['plain labelled br', 'br', (plain) => plain],
    ['a label that is no coding', 'none', (plain) => plain],
    ['a newline after gzip', 'gzip', (plain) => join(gzipSync(plain), '\n')],
    ['a footer after a named gzip', 'gzip', (plain) => join(withName(gzipSync(plain)), '<!-- cached -->')],
    ['a footer after deflate', 'deflate', (plain) => join(deflateSync(plain), '<!-- cached -->')],
    ['two members', 'gzip', (plain) => join(gzipSync(plain.slice(0, 5)), gzipSync(plain.slice(5)))],
  ])('is decoded: %s', async (_, label, encode) => {
    expect(brief(await fetchCoded(label, encode(text)))).toBe(text);
  });

  it.each([
    ['gzip', gzipSync],
    ['br', brotli],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
  ])('is cut off when its %s stream is', async (label, encode) => {
    for (const end of [1, 20, -3])
      expect(brief(await fetchCoded(label, encode(text).subarray(0, end)))).toBe('cut_off');
  });

  it('is refused when its checksum is wrong', async () => {
    const damaged = gzipSync(text);
    damaged[damaged.length - 6] ^= 1;
    expect(brief(await fetchCoded('gzip', damaged))).toBe('bad_response');
  });

  it.each([
    ['gzip', gzipSync],
    ['identity', (plain) => plain],
  ])('meets its limit to the byte: %s', async (label, encode) => {
    const size = Buffer.byteLength(text);
    expect(brief(await fetchCoded(label, encode(text), { maxBodyBytes: size }))).toBe(text);
    expect(brief(await fetchCoded(label, encode(text), { maxBodyBytes: size - 1 }))).toBe('too_large');
    expect(brief(await fetchCoded(label, encode(text), { maxBodyBytes: 7, read: 'truncate' }))).toBe(text.slice(0, 7));
  });
});

it('takes an empty body under any label', async () => {
  expect(brief(await fetchCoded('gzip', ''))).toBe('');
});

it('gives back any members, however they are split on the wire', async () => {
  const members = fc.array(fc.uint8Array({ maxLength: 600, size: 'max' }), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(
    members,
    fc.constantFrom('', '\n', '\0\0', 'footer'),
    fc.integer({ min: 1, max: 400 }),
    async (parts, footer, step) => {
      const wire = join(...parts.map((part) => withName(gzipSync(part))), footer);
      async function* arrivals() {
        for (let at = 0; at < wire.length; at += step) yield wire.subarray(at, at + step);
      }
      const pieces = [];
      for await (const piece of decode(['gzip'], arrivals(), (layer) => layer)) pieces.push(piece);
      expect(join(...pieces)).toEqual(join(...parts));
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 100 });
});

describe('memory', () => {
  const megabyte = gzipSync(Buffer.alloc(2 ** 20));

  it('keeps no more of a bomb than the limit', async () => {
    let held = 0;
    const hold = (bytes) => {
      held += bytes;
    };
    const bomb = gzipSync(join(...Array(4000).fill(megabyte)));
    expect(brief(await fetchCoded('gzip, gzip', bomb, { maxBodyBytes: 2e6, hold }))).toBe('too_large');
    expect(held).toBeLessThanOrEqual(2e6);
  });

  it('ends an endless stream, and one that holds nothing', async () => {
    const site = await startOrigin(({ response }) => {
      const gzip = createGzip();
      const pump = () => response.destroyed || gzip.write(Buffer.alloc(2 ** 20), pump);
      gzip.pipe(response.writeHead(200, { 'content-encoding': 'gzip' }));
      pump();
      return 'silence';
    });
    expect(brief(await client().get(site.url(), { maxBodyBytes: 1e6 }))).toBe('too_large');
    const hollow = gzipSync(join(withName(gzipSync('')).subarray(0, 14), 'n'.repeat(5e6)));
    expect(brief(await fetchCoded('gzip, gzip', hollow, { maxBodyBytes: 1e6 }))).toBe('too_large');
  });

  it.each([
    ['a length', { connection: 'close' }],
    ['chunks', { connection: 'close', 'transfer-encoding': 'chunked' }],
  ])('waits for hold with the clock stopped, and loses nothing of a body with %s', async (_, headers) => {
    const body = noise(2e6);
    const site = await startOrigin(() => ({ headers, body }));
    const held = [];
    // The hold lasts until a later request, with the same time-outs, has run out of time.
    const [silent, timeouts] = [await startOrigin(() => 'silence'), { read_seconds: 1, total_seconds: 1 }];
    const hold = (bytes) => (held.push(bytes) === 1 ? client().get(silent.url(), { timeouts }) : undefined);
    const outcome = await client().get(site.url(), { hold, timeouts });
    expect(outcome.body?.equals(body)).toBe(true);
    expect(held.reduce((sum, bytes) => sum + bytes)).toBe(2e6);
  });
});

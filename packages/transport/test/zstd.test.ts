import { PassThrough } from 'node:stream';
import zlib from 'node:zlib';
import { startOrigin } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { ByteReader } from '../src/body/byte-reader.ts';
import { unzstd } from '../src/body/zstd.ts';
import { brief, client } from './client.ts';

const hasZstd = 'createZstdDecompress' in zlib;
const MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
/** A frame of one stored block, and then a block that repeats `!` three times. */
const frameOf = (text) =>
  Buffer.from([...MAGIC, 0x20, text.length + 3, text.length << 3, 0, 0, ...Buffer.from(text), (3 << 3) | 3, 0, 0, 33]);
const SKIPPABLE = Buffer.from([0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7]);
const BODY = Buffer.concat([SKIPPABLE, frameOf('one'), SKIPPABLE, frameOf('two')]);

/** What each decoder is given, byte by byte. This needs no zstd in Node. */
async function framesOf(bytes) {
  const engines = [];
  const createEngine = () => {
    const engine = new PassThrough();
    engines.push([]);
    return Object.defineProperty(engine, 'bytesWritten', { get: () => Number.NaN });
  };
  async function* arrivals() {
    for (const byte of bytes) yield Buffer.from([byte]);
  }
  for await (const piece of unzstd(new ByteReader(arrivals()), createEngine)) engines.at(-1).push(piece);
  return engines.map((pieces) => Buffer.concat(pieces));
}

it('gives each frame to a decoder of its own, and notices one that is cut off', async () => {
  expect(await framesOf(Buffer.concat([BODY, Buffer.from('\n')]))).toEqual([frameOf('one'), frameOf('two')]);
  for (let cut = 1; cut < frameOf('two').length; cut++)
    await expect(framesOf(BODY.subarray(0, -cut))).rejects.toMatchObject({ failure: { kind: 'cut_off' } });
});

it('decodes zstd where Node has it, and never takes it for the page where Node has not', async () => {
  const fetchBody = async (body) =>
    brief(await client().get((await startOrigin(() => ({ headers: { 'content-encoding': 'zstd' }, body }))).url()));
  expect(await fetchBody(BODY)).toBe(hasZstd ? 'one!!!two!!!' : 'bad_response');
  expect(await fetchBody(BODY.subarray(0, -2))).toBe(hasZstd ? 'cut_off' : 'bad_response');
});

it.each([
  ['gzip, deflate, br, zstd', hasZstd ? 'gzip, deflate, br, zstd' : 'gzip, deflate, br'],
  ['dcb, GZIP;q=0.8, sdch, *;q=0', 'GZIP;q=0.8, *;q=0'],
  ['compress, *', 'identity'],
])('offers only what it can decode of "%s"', async (wanted, sent) => {
  const site = await startOrigin();
  await client().get(site.url(), { headers: { 'accept-encoding': wanted } });
  expect(site.hits[0].headers['accept-encoding']).toBe(sent);
});

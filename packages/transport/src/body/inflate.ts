import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { messageOf } from '@steadfetch/core';
import { codeOf, TransportError } from '../faults.ts';
import type { ByteReader } from './byte-reader.ts';

export type Engine = Transform & zlib.Zlib;

export const ENGINE_OPTIONS = { chunkSize: 64 * 1024 };

export const truncated = (): TransportError => new TransportError('cut_off', 'the compressed body is cut short', true);
export const corrupt = (why: string): TransportError =>
  new TransportError('bad_response', `the body does not decompress: ${why}`, true);

/** Writes until the engine takes no more, and leaves what follows its stream in `input`. */
async function feed(engine: Engine, input: ByteReader): Promise<void> {
  for (let chunk = await input.next(); chunk.length > 0; chunk = await input.next()) {
    const before = engine.bytesWritten;
    await new Promise((resolve) => engine.write(chunk, resolve));
    const used = engine.bytesWritten - before;
    if (used < chunk.length) return input.unread(chunk.subarray(used));
  }
  engine.end();
}

/** One compressed stream. The engine works only as fast as its output is taken. */
export async function* inflate(engine: Engine, input: ByteReader): AsyncGenerator<Buffer> {
  const feeding = feed(engine, input).catch((error: Error) => engine.destroy(error));
  try {
    yield* engine;
  } catch (error) {
    if (error instanceof TransportError) throw error;
    throw codeOf(error) === 'Z_BUF_ERROR' ? truncated() : corrupt(messageOf(error));
  }
  await feeding;
}

export const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b;

export async function exactly(input: ByteReader, count: number): Promise<Buffer> {
  if ((await input.peek(count)).length < count) throw truncated();
  return input.skip(count);
}

async function skipString(input: ByteReader): Promise<void> {
  for await (const chunk of input.rest()) {
    const end = chunk.indexOf(0);
    if (end >= 0) return input.unread(chunk.subarray(end + 1));
  }
}

const [HAS_CRC, HAS_EXTRA, HAS_NAME, HAS_COMMENT] = [2, 4, 8, 16];

/**
 * Every member of a gzip body (RFC 1952), ignoring what follows the last. zlib's gunzip throws on such bytes and
 * loses the page's end, so the framing is read here.
 */
export async function* gunzip(input: ByteReader): AsyncGenerator<Buffer> {
  do {
    const flags = (await exactly(input, 10)).readUInt8(3);
    if (flags & HAS_EXTRA) await exactly(input, (await exactly(input, 2)).readUInt16LE());
    if (flags & HAS_NAME) await skipString(input);
    if (flags & HAS_COMMENT) await skipString(input);
    if (flags & HAS_CRC) await exactly(input, 2);

    let crc = 0;
    for await (const chunk of inflate(zlib.createInflateRaw(ENGINE_OPTIONS), input)) {
      crc = zlib.crc32(chunk, crc);
      yield chunk;
    }
    if ((await exactly(input, 8)).readUInt32LE() !== crc) throw corrupt('its checksum is wrong');
  } while ((await input.peek(1))[0] === 0x1f && ((await input.peek(2))[1] ?? 0x8b) === 0x8b);
}

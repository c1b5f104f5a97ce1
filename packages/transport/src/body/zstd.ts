import zlib from 'node:zlib';
import { ByteReader } from './byte-reader.ts';
import { type Engine, exactly, inflate, truncated } from './inflate.ts';

/** Node has zstd from 22.15. */
export const createZstd = (zlib as { createZstdDecompress?: () => Engine }).createZstdDecompress;

const MAGIC = 0xfd2fb528;
const RUN_LENGTH_BLOCK = 1;

const isSkippable = (head: Buffer): boolean => head.length >= 4 && head.readUInt32LE() >>> 4 === 0x184d2a5;
export const isZstd = (head: Buffer): boolean =>
  isSkippable(head) || (head.length >= 4 && head.readUInt32LE() === MAGIC);

async function* take(input: ByteReader, count: number): AsyncGenerator<Buffer> {
  for (let left = count; left > 0; ) {
    const chunk = await input.next();
    if (chunk.length === 0) throw truncated();
    input.unread(chunk.subarray(left));
    yield chunk.subarray(0, left);
    left -= chunk.length;
  }
}

/** The bytes of exactly one frame (RFC 8878, 3.1.1). */
async function* frame(input: ByteReader): AsyncGenerator<Buffer> {
  const start = await exactly(input, 5);
  yield start;
  const flags = start.readUInt8(4);
  const singleSegment = (flags >> 5) & 1;
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : singleSegment;
  const dictionaryBytes = (1 << (flags & 3)) >> 1;
  yield* take(input, 1 - singleSegment + dictionaryBytes + sizeBytes);
  for (let last = false; !last; ) {
    const head = await exactly(input, 3);
    yield head;
    const block = head.readUIntLE(0, 3);
    last = (block & 1) === 1;
    yield* take(input, ((block >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : block >> 3);
  }
  if (flags & 4) yield* take(input, 4);
}

/**
 * Every frame of a zstd body, ignoring what follows the last. In some Nodes the decoder stops after one frame, and takes
 * a frame that is cut off for a whole one, so the framing is read here.
 */
export async function* unzstd(input: ByteReader, createEngine: () => Engine): AsyncGenerator<Buffer> {
  let head = await input.peek(4);
  for (; isZstd(head); head = await input.peek(4)) {
    if (!isSkippable(head)) yield* inflate(createEngine(), new ByteReader(frame(input)));
    else for await (const _ of take(input, (await exactly(input, 8)).readUInt32LE(4)));
  }
  if (head.length > 0 && head.readUIntLE(0, head.length) === MAGIC % 256 ** head.length) throw truncated();
}

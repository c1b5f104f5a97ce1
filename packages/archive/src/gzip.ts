import { promisify } from 'node:util';
import zlib from 'node:zlib';

const gzip = promisify(zlib.gzip);

/** The default level takes half as long again to save a ninth. */
export const FASTEST = { level: zlib.constants.Z_BEST_SPEED };
/** Up to this size zlib needs a few milliseconds at most, and its asynchronous calls would double the processor time. */
export const SMALL_BYTES = 256 << 10;

const HEADER = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff]);
const BLOCK_BYTES = 0xffff;

export const compressed = (bytes: Buffer): Buffer | Promise<Buffer> =>
  bytes.length <= SMALL_BYTES ? zlib.gzipSync(bytes, FASTEST) : gzip(bytes, FASTEST);

/** A gzip member that holds `bytes` as they are (RFC 1951, 3.2.4). zlib would set up 256 KB of tables for each one. */
export function stored(bytes: Buffer): Buffer {
  const blocks = Math.ceil(bytes.length / BLOCK_BYTES) || 1;
  const member = Buffer.allocUnsafe(HEADER.length + 5 * blocks + bytes.length + 8);
  let at = HEADER.copy(member);
  for (let i = 0; i < blocks; i++) {
    const block = bytes.subarray(i * BLOCK_BYTES, (i + 1) * BLOCK_BYTES);
    at = member.writeUInt8(i === blocks - 1 ? 1 : 0, at);
    at = member.writeUInt16LE(block.length, at);
    at = member.writeUInt16LE(block.length ^ BLOCK_BYTES, at);
    at += block.copy(member, at);
  }
  member.writeUInt32LE(bytes.length, member.writeUInt32LE(zlib.crc32(bytes), at));
  return member;
}

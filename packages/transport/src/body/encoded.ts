// Remembers the bytes that a body was decoded from, for the archive. They belong to that very buffer, so a body that has
// been changed since, as to take a credential out of it, has none.
import type { EncodedBody } from '@steadfetch/core';
import { isGzip } from './inflate.ts';
import { isZstd } from './zstd.ts';

const forms = new WeakMap<Buffer, EncodedBody>();

/** Any tool must be able to decode them by their label. Many read only one gzip member, and nothing may follow it.
 * A name or a comment in its header is text that no search for credentials has seen. */
function isAsLabelled(body: Buffer, coding: EncodedBody['coding'], bytes: Buffer): boolean {
  if (coding === 'gzip') return isGzip(bytes) && bytes[3] === 0 && bytes.readUInt32LE(bytes.length - 4) === body.length;
  const isZlib = bytes[0] === 0x78;
  return !isGzip(bytes) && !isZstd(bytes) && !isZlib && !bytes.equals(body);
}

export function noteEncoded(body: Buffer, codings: string[], bytes: Buffer): void {
  const [coding] = codings;
  if (codings.length !== 1 || (coding !== 'gzip' && coding !== 'br') || body.length === 0) return;
  if (isAsLabelled(body, coding, bytes)) forms.set(body, { coding, bytes });
}

export const encodedFormOf = (body: Buffer): EncodedBody | undefined => forms.get(body);

import { normaliseHead } from './head.ts';

export const MAX_HEAD_BYTES = 256 * 1024;
const LF = 10;
const CR = 13;
const EMPTY: Buffer = Buffer.alloc(0);

/** `pass` hands on all that follows: a body that is not chunked, or bytes for the parser to refuse. */
type State = 'head' | 'chunk_size' | 'chunk_data' | 'chunk_end' | 'trailer' | 'pass';

/** The index after the empty line that ends a head, or -1. */
function endOfHead(bytes: Buffer, from: number): number {
  for (let at = bytes.indexOf(LF, from); at >= 0; at = bytes.indexOf(LF, at + 1)) {
    if (bytes[at + 1] === LF) return at + 2;
    if (bytes[at + 1] === CR && bytes[at + 2] === LF) return at + 3;
  }
  return -1;
}

/**
 * Stands between a socket and undici's parser, and rewrites the heads and chunk sizes that curl and browsers read but
 * the parser refuses. Bytes that are in order pass through without a copy.
 */
export class Normaliser {
  /** Something was rewritten, so the server may not agree on where the response ends. */
  repaired = false;
  #state: State = 'pass';
  /** The start of a head or a line whose end has not come yet. */
  #held = EMPTY;
  #chunkLeft = 0;

  expectResponse(): void {
    this.#state = 'head';
    this.#held = EMPTY;
  }

  /** Returns the bytes for the parser, which may be none. */
  write(arrived: Buffer): Buffer {
    if (this.#state === 'pass') return arrived;
    const searched = Math.max(0, this.#held.length - 2);
    const bytes = this.#held.length > 0 ? Buffer.concat([this.#held, arrived]) : arrived;
    const pieces: Buffer[] = [];
    let [copied, at] = [0, 0];
    while (at < bytes.length && (this.#state as State) !== 'pass') {
      if (this.#state === 'chunk_data') {
        const taken = Math.min(this.#chunkLeft, bytes.length - at);
        at += taken;
        this.#chunkLeft -= taken;
        if (this.#chunkLeft === 0) this.#state = 'chunk_end';
        continue;
      }
      const end = this.#endOfPart(bytes, at, Math.max(at, searched));
      if (end < 0) break;
      const text = bytes.toString('latin1', at, end);
      const replacement = this.#state === 'head' ? this.#head(text) : this.#line(text);
      if (replacement !== text) {
        pieces.push(bytes.subarray(copied, at), Buffer.from(replacement, 'latin1'));
        copied = end;
      }
      at = end;
    }
    if (bytes.length - at > MAX_HEAD_BYTES) this.#state = 'pass';
    if (this.#state === 'pass') at = bytes.length;
    this.#held = at < bytes.length ? bytes.subarray(at) : EMPTY;
    const rest = copied === 0 && at === bytes.length ? bytes : bytes.subarray(copied, at);
    return pieces.length > 0 ? Buffer.concat([...pieces, rest]) : rest;
  }

  /** The last bytes for the parser, once the server has closed. A body is whole if its last, empty chunk has come. */
  end(): Buffer {
    return this.#state === 'trailer' ? Buffer.from('\r\n') : this.#held;
  }

  /** Where the head or line that begins at `start` ends, or -1. */
  #endOfPart(bytes: Buffer, start: number, from: number): number {
    if (this.#state !== 'head') return bytes.indexOf(LF, from) + 1 || -1;
    const first = bytes[start] as number;
    // White space before the status line is a part of its own, which is dropped.
    if (first === CR || first === LF || first === 32) return start + 1;
    const end = endOfHead(bytes, from);
    if (end >= 0 || 'HTTP/'.startsWith(bytes.toString('latin1', start, start + 5).toUpperCase())) return end;
    return bytes.length;
  }

  #head(text: string): string {
    if (text.length === 1 && text.trim() === '') return '';
    const head = text.length > MAX_HEAD_BYTES ? null : normaliseHead(text);
    // An interim response says nothing that is needed, and undici takes a 100 that it did not ask for as an error.
    if (head && head.status >= 100 && head.status < 200 && head.status !== 101) return '';
    this.#state = head?.chunked ? 'chunk_size' : 'pass';
    if (head && head.text !== text) this.repaired = true;
    return head?.text ?? text;
  }

  #line(text: string): string {
    const blank = text === '\r\n' || text.trim() === '';
    if (this.#state === 'trailer') {
      if (blank) this.#state = 'pass';
      return blank ? '\r\n' : '';
    }
    if (this.#state === 'chunk_end') {
      this.#state = blank ? 'chunk_size' : 'pass';
      return blank ? this.#strict(text, '\r\n') : text;
    }
    const size = /^[ \t]*0*([\da-f]{1,12})[ \t]*(?:;.*)?\r*\n$/i.exec(text)?.[1];
    this.#chunkLeft = Number.parseInt(size ?? '', 16);
    this.#state = size === undefined ? 'pass' : this.#chunkLeft > 0 ? 'chunk_data' : 'trailer';
    return size === undefined || /^[\da-f]{1,12}\r\n$/i.test(text) ? text : this.#strict(text, `${size}\r\n`);
  }

  #strict(text: string, strict: string): string {
    if (text !== strict) this.repaired = true;
    return strict;
  }
}

import type { Storage } from './storage.ts';

interface Wanted {
  file: string;
  offset: number;
  length: number;
  resolve(bytes: Buffer): void;
  reject(error: unknown): void;
}

/** One read of a file, which serves several callers. */
interface Span {
  file: string;
  start: number;
  end: number;
  parts: Wanted[];
}

/** Reading this many bytes that nobody wants costs less than another request. */
const LARGEST_GAP = 64 << 10;
const LARGEST_SPAN = 8 << 20;
const READS_AT_ONCE = 16;

function spansOf(wanted: Wanted[]): Span[] {
  const spans: Span[] = [];
  for (const part of wanted.sort((a, b) => (a.file === b.file ? a.offset - b.offset : a.file < b.file ? -1 : 1))) {
    const [last, end] = [spans.at(-1), part.offset + part.length];
    if (last?.file === part.file && part.offset - last.end <= LARGEST_GAP && end - last.start <= LARGEST_SPAN) {
      last.end = Math.max(last.end, end);
      last.parts.push(part);
    } else spans.push({ file: part.file, start: part.offset, end, parts: [part] });
  }
  return spans;
}

/** Reads parts of files. Those that are asked for in one turn of the event loop, and lie close together, share a read. */
export class RangeReader {
  readonly #wanted: Wanted[] = [];
  readonly #spans: Span[] = [];
  #readers = 0;

  constructor(private readonly storage: Pick<Storage, 'read'>) {}

  read(file: string, offset: number, length: number): Promise<Buffer> {
    if (this.#wanted.length === 0) setImmediate(() => this.#begin());
    return new Promise((resolve, reject) => this.#wanted.push({ file, offset, length, resolve, reject }));
  }

  #begin(): void {
    for (const span of spansOf(this.#wanted.splice(0))) this.#spans.push(span);
    while (this.#spans.length > 0 && this.#readers < READS_AT_ONCE) void this.#readSpans();
  }

  async #readSpans(): Promise<void> {
    this.#readers++;
    for (let span = this.#spans.shift(); span; span = this.#spans.shift()) {
      const { file, start, end, parts } = span;
      try {
        const chunks: Buffer[] = [];
        for await (const chunk of this.storage.read(file, start, end - start)) chunks.push(chunk);
        const bytes = Buffer.concat(chunks);
        for (const { offset, length, resolve } of parts)
          resolve(bytes.subarray(offset - start, offset - start + length));
      } catch (error) {
        for (const { reject } of parts) reject(error);
      }
    }
    this.#readers--;
  }
}

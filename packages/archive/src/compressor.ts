import { batched } from '@steadfetch/core';
import type { Piscina } from 'piscina';
import { type Capture, responseRecord } from './warc.ts';

/** Node runs the thread itself, so even the TypeScript sources need the built file. */
const THREAD = new URL(
  import.meta.url.endsWith('.ts') ? '../../../dist/warc-thread.js' : './warc-thread.js',
  import.meta.url,
);
/** This much takes 10 ms to compress, which is less than a thread takes to start. */
const BYTES_BEFORE_THREAD = 1 << 20;
const MOST_AT_ONCE = 256;
const IDLE_MS = 30_000;

/**
 * Makes records on a thread of its own. zlib's asynchronous calls would be simpler, but on pages of 35 KB they take twice
 * the processor time, and much of that on the main thread.
 */
export class Compressor {
  #bytes = 0;
  #thread?: Promise<Piscina<Capture[], Uint8Array[]>>;

  readonly #onThread = batched(async (captures: Capture[]) => {
    this.#thread ??= this.#start();
    // The bodies are copied into one buffer that is transferred. Cloning would copy each twice, with all that it is part of.
    const bodies = Buffer.allocUnsafeSlow(captures.reduce((bytes, { body }) => bytes + body.length, 0));
    let end = 0;
    const copies = captures.map((capture) => {
      bodies.set(capture.body, end);
      end += capture.body.length;
      return { ...capture, body: bodies.subarray(end - capture.body.length, end) };
    });
    const records = await (await this.#thread).run(copies, { transferList: [bodies.buffer] as never });
    return records.map(({ buffer, byteOffset, length }) => Buffer.from(buffer, byteOffset, length));
  }, MOST_AT_ONCE);

  async record(capture: Capture): Promise<Buffer> {
    this.#bytes += capture.body.length;
    return this.#bytes <= BYTES_BEFORE_THREAD ? responseRecord(capture) : this.#onThread(capture);
  }

  async close(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    await (await thread)?.destroy().catch(() => {});
  }

  async #start(): Promise<Piscina<Capture[], Uint8Array[]>> {
    const { Piscina } = await import('piscina');
    // Flags of the process, such as --input-type, may not suit a thread.
    const options = { minThreads: 0, maxThreads: 1, idleTimeout: IDLE_MS, recordTiming: false, execArgv: [] };
    // If the thread cannot start, closing rejects what waits for it, and the next record starts another.
    return new Piscina({ filename: THREAD.href, ...options }).on('error', () => void this.close());
  }
}

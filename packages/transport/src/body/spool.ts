import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { type LargeBody, messageOf, UnusableError } from '@steadfetch/core';

const CHUNK_BYTES = 1 << 20;
const START_BYTES = 64 << 10;

/** The file loses its name at once, so the system frees it however this process ends. */
async function openNameless(folder: string): Promise<fs.FileHandle> {
  await fs.mkdir(folder, { recursive: true });
  const file = path.join(folder, `.steadfetch-${randomBytes(6).toString('hex')}.part`);
  const handle = await fs.open(file, 'wx+', 0o600);
  await fs.unlink(file);
  return handle;
}

/** A temporary file for one large body. A full disk is no fault of the URL's, so it throws `UnusableError`. */
export class Spool {
  #size = 0;
  #start = Buffer.alloc(0);
  readonly #hash = createHash('sha256');
  #file?: Promise<fs.FileHandle>;

  constructor(private readonly folder: string) {}

  /** Wait for each write before the next. */
  async write(bytes: Buffer): Promise<void> {
    if (this.#size < START_BYTES)
      this.#start = Buffer.concat([this.#start, bytes.subarray(0, START_BYTES - this.#size)]);
    this.#size += bytes.length;
    this.#hash.update(bytes);
    this.#file ??= openNameless(this.folder);
    try {
      await (await this.#file).appendFile(bytes);
    } catch (error) {
      const cause = messageOf(error).split(',', 1)[0];
      throw new UnusableError(
        `a large download cannot be kept in ${this.folder} (${cause}); make room there for all of it`,
      );
    }
  }

  /** What has been written. It can be read until `close`. */
  body(): LargeBody {
    return {
      size: this.#size,
      digest: this.#hash.copy().digest('hex'),
      start: this.#start,
      chunks: () => this.#chunks(),
    };
  }

  close(): void {
    this.#file?.then((file) => file.close()).catch(() => {});
  }

  async *#chunks(): AsyncGenerator<Buffer> {
    const file = (await this.#file) as fs.FileHandle;
    for (let at = 0; at < this.#size; ) {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, at);
      if (bytesRead === 0) throw new Error('a temporary file is shorter than what was written to it');
      at += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  }
}

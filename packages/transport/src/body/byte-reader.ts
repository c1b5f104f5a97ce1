const EMPTY = Buffer.alloc(0);

/** A stream of bytes that can be looked into, and given back to. */
export class ByteReader {
  readonly #source: AsyncIterator<Buffer>;
  #ahead: Buffer = EMPTY;

  constructor(source: AsyncIterable<Buffer>) {
    this.#source = source[Symbol.asyncIterator]();
  }

  /** The next `count` bytes, or fewer at the end. They stay to be read. */
  async peek(count: number): Promise<Buffer> {
    while (this.#ahead.length < count) {
      const { done, value } = await this.#source.next();
      if (done) break;
      this.#ahead = this.#ahead.length > 0 ? Buffer.concat([this.#ahead, value]) : value;
    }
    return this.#ahead.subarray(0, count);
  }

  /** Whatever comes next. It is empty at the end. */
  async next(): Promise<Buffer> {
    await this.peek(1);
    return this.skip(this.#ahead.length);
  }

  /** Takes bytes that `peek` has shown. */
  skip(count: number): Buffer {
    const taken = this.#ahead.subarray(0, count);
    this.#ahead = this.#ahead.subarray(count);
    return taken;
  }

  /** Gives back the end of what `next` returned. */
  unread(bytes: Buffer): void {
    this.#ahead = bytes;
  }

  async *rest(): AsyncGenerator<Buffer> {
    for (let chunk = await this.next(); chunk.length > 0; chunk = await this.next()) yield chunk;
  }
}

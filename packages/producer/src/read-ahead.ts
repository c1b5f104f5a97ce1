import { batched } from '@steadfetch/core';
import type { Addition } from '@steadfetch/store';

const MOST_URLS = 2000;
const MOST_CHARACTERS = 4 << 20;

/** Lets an input be read while its earlier URLs are written, in order, and stops the reader at two batches ahead. */
export class ReadAhead {
  readonly #write: (url: Addition) => Promise<void>;
  #urls = 0;
  #characters = 0;
  #last?: Promise<void>;
  #previousBatch?: Promise<void>;
  #failure?: { error: unknown };

  constructor(write: (urls: Addition[]) => Promise<void>) {
    this.#write = batched(async (urls) => {
      if (!this.#failure) await write(urls).catch((error) => (this.#failure = { error }));
      return [];
    }, MOST_URLS);
  }

  /** Returns a promise where the reader should wait. */
  add(url: Addition): Promise<void> | undefined {
    this.#last = this.#write(url);
    this.#characters += url.url.length + (url.meta?.length ?? 0) + (url.request?.length ?? 0);
    if (++this.#urls < MOST_URLS && this.#characters < MOST_CHARACTERS) return undefined;
    const previous = this.#previousBatch;
    [this.#previousBatch, this.#urls, this.#characters] = [this.#last, 0, 0];
    return this.#written(previous);
  }

  /** Resolves when everything is written. */
  flush(): Promise<void> {
    return this.#written(this.#last);
  }

  async #written(write: Promise<void> | undefined): Promise<void> {
    await write;
    if (this.#failure) throw this.#failure.error;
  }
}

import type { Addition } from '@steadfetch/store';

const MOST_URLS = 2000;
const MOST_CHARACTERS = 4 << 20;
/** URLs from a slow source are not kept waiting for a full batch. */
const LINGER_MS = 50;

/** Writes URLs in batches, one at a time and in order, while the next batch is being read. */
export class Batches {
  #urls: Addition[] = [];
  #characters = 0;
  #writing: Promise<void> = Promise.resolve();
  #timer?: NodeJS.Timeout;

  constructor(private readonly write: (urls: Addition[]) => Promise<void>) {}

  /** Returns a promise where the reader should wait. */
  add(url: Addition): Promise<void> | undefined {
    this.#characters += url.url.length + (url.meta?.length ?? 0) + (url.request?.length ?? 0);
    if (this.#urls.push(url) >= MOST_URLS || this.#characters >= MOST_CHARACTERS) return this.#send();
    this.#timer ??= setTimeout(() => this.#send(), LINGER_MS);
    return undefined;
  }

  /** Resolves when everything is written. */
  flush(): Promise<void> {
    void this.#send();
    return this.#writing;
  }

  /** Returns the write that was under way before this one. */
  #send(): Promise<void> {
    const [urls, previous] = [this.#urls, this.#writing];
    clearTimeout(this.#timer);
    [this.#urls, this.#characters, this.#timer] = [[], 0, undefined];
    if (urls.length > 0) this.#writing = previous.then(() => this.write(urls));
    // A failure reaches the reader through a later call.
    this.#writing.catch(() => {});
    return previous;
  }
}

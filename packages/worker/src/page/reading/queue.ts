import { type PageInput, type Reading, readContent } from './content.ts';

/** The main thread reads pages for this long at a time, and then sees to its sockets and timers. */
const SLICE_MS = 10;
/** A thread takes a third of a second to reach its speed, so none is started for a backlog that has lasted less. */
const PATIENCE_MS = 300;
/** When the main thread has kept up for this long, the other threads get no more pages. */
const CALM_MS = 2000;
/** A thread is handed this many pages ahead, so that it has work while the main thread is busy. */
export const PAGES_AHEAD = 64;

/**
 * The pages that wait to be read. The main thread reads them between its other work. Only while it cannot keep up does
 * a thread on each further core take pages too, so no core has two threads to warm up and a light run starts none.
 */
export class ReadingQueue {
  readonly #waiting: { input: PageInput; resolve(reading: Promise<Reading>): void }[] = [];
  #scheduled = false;
  #onThreads = 0;
  /** How long the main thread has read with pages left over, and when it last had any left. */
  #behind = { ms: 0, at: -Infinity };

  constructor(
    private readonly threads: number,
    private readonly readOnThread: (input: PageInput) => Promise<Reading>,
  ) {}

  read(input: PageInput): Promise<Reading> {
    return new Promise((resolve) => {
      this.#waiting.push({ input, resolve });
      this.#handOut();
      this.#schedule();
    });
  }

  #handOut(): void {
    if (this.#behind.ms < PATIENCE_MS) return;
    for (const { input, resolve } of this.#waiting.splice(0, this.threads * PAGES_AHEAD - this.#onThreads)) {
      this.#onThreads++;
      resolve(
        this.readOnThread(input).finally(() => {
          this.#onThreads--;
          this.#handOut();
        }),
      );
    }
    if (this.#waiting.length > 0) this.#behind.at = performance.now();
    else if (performance.now() - this.#behind.at > CALM_MS) this.#behind.ms = 0;
  }

  #schedule(): void {
    if (this.#scheduled || this.#waiting.length === 0) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      this.#readSlice();
      this.#schedule();
    });
  }

  #readSlice(): void {
    const began = performance.now();
    if (began - this.#behind.at > CALM_MS) this.#behind.ms = 0;
    for (let page = this.#waiting.shift(); page; page = this.#waiting.shift()) {
      // With no hook, the work is all done by the time that the call returns.
      page.resolve(readContent(page.input));
      const now = performance.now();
      if (now - began < SLICE_MS) continue;
      this.#behind = { ms: this.#behind.ms + now - began, at: now };
      this.#handOut();
      return;
    }
  }
}

import { hostOf, messageOf, UnusableError } from '@steadfetch/core';
import { usableCores } from '../../process/cores.ts';
import type { PageInput, Reading } from './content.ts';
import { tooSlow } from './parser.ts';
import { ThreadPool } from './pool.ts';
import { PAGES_AHEAD } from './queue.ts';
import type { FileParser, ThreadTask } from './thread.ts';
import { Turns } from './turns.ts';

/** Reads pages off the main thread. Quick pages share threads; one that may be slow or hang has a thread to itself. */
export class Threads {
  readonly #cores = usableCores();
  readonly #onStart = new Map<number, () => void>();
  readonly #shared = new ThreadPool(Math.max(1, this.#cores - 1), PAGES_AHEAD);
  readonly #turns = new Turns();
  readonly #own = new ThreadPool(this.#turns.places, 1, (id) => this.#onStart.get(id)?.());
  #lastId = 0;

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener('abort', () => {
      for (const pool of [this.#shared, this.#own]) void pool.close(signal.reason);
    });
  }

  /** If the thread dies, each page that it held is read again alone, so that only the one at fault fails. */
  readShared(input: PageInput): Promise<Reading> {
    return this.#run(this.#shared, input).catch(() => this.readAlone(input));
  }

  readAlone(input: PageInput, parser?: FileParser): Promise<Reading> {
    return this.#turns.take(hostOf(input.url), (onStart) => this.#runTimed(input, parser, onStart));
  }

  /** The clocks begin when the thread does, so the start of a thread is not held against a page. */
  async #runTimed(input: PageInput, parser: FileParser | undefined, onStart: () => void): Promise<Reading> {
    const id = ++this.#lastId;
    const timeOut = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    this.#onStart.set(id, () => {
      onStart();
      if (parser) timer = setTimeout(() => timeOut.abort(), parser.seconds * 1000);
    });
    try {
      return await this.#run(this.#own, { ...input, parser, id }, timeOut.signal);
    } catch (error) {
      if (error instanceof UnusableError || this.signal.aborted) throw error;
      const cause =
        parser && timeOut.signal.aborted ? tooSlow(parser.seconds) : `its thread ended (${messageOf(error)})`;
      return {
        type: 'unreadable',
        why: `${parser ? `the parser ${parser.name}` : 'reading the page'} failed: ${cause}`,
      };
    } finally {
      clearTimeout(timer);
      this.#onStart.delete(id);
    }
  }

  async #run(pool: ThreadPool, task: ThreadTask, timeOut?: AbortSignal): Promise<Reading> {
    this.signal.throwIfAborted();
    const reply = await pool.run(task, timeOut);
    if (reply.type === 'unusable') throw new UnusableError(reply.why);
    return reply;
  }
}

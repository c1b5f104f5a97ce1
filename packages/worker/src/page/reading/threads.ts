import { hostOf, messageOf, UnusableError } from '@steadfetch/core';
import pLimit, { type LimitFunction } from 'p-limit';
import { usableCores } from '../../process/cores.ts';
import type { PageInput, Reading } from './content.ts';
import { tooSlow } from './parser.ts';
import { ThreadPool } from './pool.ts';
import { PAGES_AHEAD } from './queue.ts';
import type { FileParser, ThreadTask } from './thread.ts';

/** A page that has had a thread to itself for this long no longer keeps other hosts' pages from starting. */
const SLOW_MS = 1000;
/** The threads beyond one for each core, which are started only while slow pages hold the others. */
const SPARE_THREADS = 4;

/** Reads pages off the main thread. Quick pages share threads; one that may be slow or hang has a thread to itself. */
export class Threads {
  readonly #cores = usableCores();
  readonly #onStart = new Map<number, () => void>();
  readonly #shared = new ThreadPool(Math.max(1, this.#cores - 1), PAGES_AHEAD);
  readonly #own = new ThreadPool(this.#cores + SPARE_THREADS, 1, (id) => this.#onStart.get(id)?.());
  readonly #ownThreads = pLimit(this.#cores + SPARE_THREADS);
  readonly #turns = pLimit(this.#cores);
  readonly #hosts = new Map<string, { limit: LimitFunction; pages: number }>();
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

  /** One host has at most a thread for each core, so that others are read beside its slow pages. */
  async readAlone(input: PageInput, parser?: FileParser): Promise<Reading> {
    const name = hostOf(input.url);
    const host = this.#hosts.get(name) ?? { limit: pLimit(this.#cores), pages: 0 };
    this.#hosts.set(name, host);
    host.pages++;
    try {
      return await host.limit(() => this.#ownThreads(() => this.#inTurn(input, parser)));
    } finally {
      if (--host.pages === 0) this.#hosts.delete(name);
    }
  }

  /** Waits for one of the cores, and gives it up when the page has been read or has proved slow. */
  #inTurn(input: PageInput, parser?: FileParser): Promise<Reading> {
    return new Promise((resolve) => {
      const turn = (giveUp: () => void): void => resolve(this.#runTimed(input, parser, giveUp).finally(giveUp));
      void this.#turns(() => new Promise<void>(turn));
    });
  }

  /** The clocks begin when the thread does, so the start of a thread is not held against a page. */
  async #runTimed(input: PageInput, parser: FileParser | undefined, onSlow: () => void): Promise<Reading> {
    const id = ++this.#lastId;
    const timeOut = new AbortController();
    const timers: NodeJS.Timeout[] = [];
    this.#onStart.set(id, () => {
      timers.push(setTimeout(onSlow, SLOW_MS));
      if (parser) timers.push(setTimeout(() => timeOut.abort(), parser.seconds * 1000));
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
      for (const timer of timers) clearTimeout(timer);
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

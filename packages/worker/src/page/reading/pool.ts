import { fileURLToPath } from 'node:url';
import { messageOf, UnusableError } from '@steadfetch/core';
import { Piscina } from 'piscina';
import type { ThreadReply, ThreadTask } from './thread.ts';

/** Node runs the thread itself, so even the TypeScript sources need the built one. */
const ENTRY = new URL(
  import.meta.url.endsWith('.ts') ? '../../../../../dist/thread.js' : './thread.js',
  import.meta.url,
);
const IDLE_MS = 30_000;
/** A parser that leaks ends its own thread here. V8 also lets less garbage pile up under a lower limit. */
const HEAP_MB = 1024;
/** Half of the default, which parses as fast. With a quarter, a page of 60 KB takes twice the time. */
const YOUNG_MB = 24;

/** A pool that is started on first use, and again after a thread has failed to start. */
export class ThreadPool {
  #piscina?: Piscina<ThreadTask, string>;
  readonly #failures = new WeakMap<object, Error>();

  constructor(
    private readonly maxThreads: number,
    private readonly concurrentTasksPerWorker: number,
    private readonly onMessage: (id: number) => void = () => {},
  ) {}

  async run({ answer, ...rest }: ThreadTask, signal?: AbortSignal): Promise<ThreadReply> {
    const piscina = this.#piscina ?? this.#start();
    // A copy is transferred, because the body must still be stored if its thread is ended.
    const body = Buffer.allocUnsafeSlow(answer.body.length);
    answer.body.copy(body);
    const transferList = [body.buffer] as never;
    try {
      return JSON.parse(await piscina.run({ ...rest, answer: { ...answer, body } }, { transferList, signal }));
    } catch (error) {
      throw this.#failures.get(piscina) ?? error;
    }
  }

  /** Ends the threads. What they were reading rejects with `reason`. */
  async close(reason: Error, piscina = this.#piscina): Promise<void> {
    if (!piscina || this.#failures.has(piscina)) return;
    this.#failures.set(piscina, reason);
    this.#piscina = undefined;
    await piscina.destroy().catch(() => {});
  }

  #start(): Piscina<ThreadTask, string> {
    const { maxThreads, concurrentTasksPerWorker } = this;
    const piscina = new Piscina<ThreadTask, string>({
      filename: fileURLToPath(ENTRY),
      minThreads: 0,
      maxThreads,
      concurrentTasksPerWorker,
      idleTimeout: IDLE_MS,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: YOUNG_MB },
      recordTiming: false,
      // A thread that waited with Atomics would stop the timers and sockets of a hooks file between pages.
      atomics: 'disabled',
      // Flags of the process, such as --input-type, may not suit a thread.
      execArgv: [],
    });
    piscina.on('message', this.onMessage).on('error', (error) => {
      void this.close(new UnusableError(`a worker cannot start a thread: ${messageOf(error)}`), piscina);
    });
    this.#piscina = piscina;
    return piscina;
  }
}

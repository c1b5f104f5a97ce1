import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '@steadfetch/core';
import type { Browser as Chromium } from 'playwright-core';
import { TransportError } from '../faults.ts';
import type { Rendering, RenderJob } from './job.ts';
import { launch } from './launch.ts';
import { Visit } from './visit.ts';

const MAX_PAGES = 4;
/** A Chromium that takes longer to close a context is not used again. */
const CLEAN_UP_MS = 5000;
/** A Chromium holds some 200 MB, and starts again within a second. */
const IDLE_MS = 15_000;

/** A place for one page at a time. */
interface Seat {
  chromium?: Promise<Chromium>;
  /** Closes the Chromium of a seat that stays free. */
  idle?: NodeJS.Timeout;
}

async function vacate(seat: Seat): Promise<void> {
  const { chromium } = seat;
  seat.chromium = undefined;
  clearTimeout(seat.idle);
  await chromium?.then((running) => running.close()).catch(() => {});
}

/**
 * Renders pages. Each page in progress has a Chromium to itself, so every request that this one makes is known to be
 * that page's, whichever frame, worker or popup it comes from, and a crash harms no neighbour.
 */
export class Browser {
  readonly #seats: Seat[] = Array.from({ length: MAX_PAGES }, () => ({}));
  /** The last one freed is taken first, so no more Chromiums start than are needed. */
  readonly #free = [...this.#seats];
  readonly #queue = new Set<(seat: Seat) => void>();
  #closed = false;

  constructor(
    private readonly executablePath: () => string | null,
    private readonly env: Environment,
    private readonly idleMs = IDLE_MS,
  ) {}

  /** Rejects with UnusableError if there is no browser, and with what the hook, or `send` for the main document, throws. */
  async render(job: RenderJob): Promise<Rendering> {
    const seat = await this.#take(job.signal);
    clearTimeout(seat.idle);
    let visit: Visit | undefined;
    try {
      const chromium = await unlessAborted(this.#chromiumAt(seat), job.signal);
      visit = new Visit(chromium, job);
      return await visit.run();
    } catch (error) {
      if (!(error instanceof TransportError)) throw error;
      return { outcome: error.failure, finalUrl: job.url, storage: job.storage };
    } finally {
      const released = this.#release(seat, visit);
      if (!job.signal?.aborted) await released;
    }
  }

  /** Renders in progress end as `local` failures. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#seats.map(vacate));
  }

  #take(signal: AbortSignal | undefined): Seat | Promise<Seat> {
    signal?.throwIfAborted();
    const wait = (resolve: (seat: Seat) => void, reject: (reason: unknown) => void): void => {
      const leave = (): void => {
        this.#queue.delete(enter);
        reject(signal?.reason);
      };
      const enter = (seat: Seat): void => {
        signal?.removeEventListener('abort', leave);
        resolve(seat);
      };
      signal?.addEventListener('abort', leave, { once: true });
      this.#queue.add(enter);
    };
    return this.#free.pop() ?? new Promise(wait);
  }

  /** Synchronous up to the launch, so that `close` always sees what is starting. */
  #chromiumAt(seat: Seat): Promise<Chromium> {
    if (this.#closed) throw new TransportError('local', 'this process is stopping');
    if (seat.chromium) return seat.chromium;
    const starting = launch(this.executablePath(), this.env).then(({ chromium }) => chromium);
    const forget = (): void => {
      if (seat.chromium === starting) seat.chromium = undefined;
    };
    starting.then((chromium) => chromium.on('disconnected', forget), forget);
    seat.chromium = starting;
    return starting;
  }

  async #release(seat: Seat, visit: Visit | undefined): Promise<void> {
    if (visit) {
      const closing = visit.close().then(() => true);
      const clean = await Promise.race([closing, sleep(CLEAN_UP_MS, false, { ref: false })]).catch(() => false);
      if (!clean) await vacate(seat);
    }
    const [next] = this.#queue;
    if (next && this.#queue.delete(next)) return next(seat);
    seat.idle = setTimeout(() => void vacate(seat), this.idleMs).unref();
    this.#free.push(seat);
  }
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

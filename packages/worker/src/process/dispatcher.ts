import type { Work } from '@steadfetch/core';
import type { Queues } from '@steadfetch/queue';
import type { Runtime } from './runtime.ts';

/** The heartbeat refills the windows too, so only a wait that is shorter than this needs a timer of its own. */
const LONGEST_TIMER_MS = 2000;

/** Makes BullMQ jobs of what the ledger hands out, and asks the ledger for more when a host's wait ends. */
export class Dispatcher {
  readonly #adding = new Set<Promise<void>>();
  #refill: { at: number; timer: NodeJS.Timeout } | null = null;
  #closed = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly queues: Queues,
    private readonly queue: string,
    private readonly archive: (runs: number[]) => void,
  ) {}

  /** If Redis loses or refuses the jobs, the reconciler finds the claims that have none. */
  dispatch(work: Work): void {
    if (work.jobs.length + work.deliveries.length > 0) {
      const adding = this.queues.add(work).catch((error) => this.runtime.redis.failed(error));
      this.#adding.add(adding);
      void adding.then(() => this.#adding.delete(adding));
    }
    this.archive(work.toArchive);
    if (work.wakeMs !== null) this.refillIn(work.wakeMs);
  }

  refillIn(ms: number): void {
    const at = performance.now() + ms;
    if (this.#closed || ms > LONGEST_TIMER_MS || (this.#refill && this.#refill.at <= at)) return;
    clearTimeout(this.#refill?.timer);
    const refill = (): void => {
      this.#refill = null;
      this.runtime.store.ledger.refill(this.queue).then(
        (work) => this.dispatch(work),
        () => {}, // The heartbeat reports the outage, and refills when it is over.
      );
    };
    this.#refill = { at, timer: setTimeout(refill, Math.max(ms, 1)) };
  }

  /** Resolves when all that was handed out is in Redis. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#refill?.timer);
    await Promise.all(this.#adding);
  }
}

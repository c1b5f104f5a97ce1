import { messageOf, type Work } from '@steadfetch/core';
import type { Queues } from '@steadfetch/queue';
import type { Runtime } from './runtime.ts';

/** Each heartbeat refills the windows too, so only a wait that is shorter than this needs a timer of its own. */
const LONGEST_TIMER_MS = 2000;

/** Makes BullMQ jobs of what the ledger hands out, and asks the ledger for more when a host's wait ends. */
export class Dispatcher {
  readonly #underWay = new Set<Promise<void>>();
  #refill: { at: number; timer: NodeJS.Timeout } | null = null;
  #closed = false;
  #refilling = false;
  #refillWanted = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly queues: Queues,
    private readonly queue: string,
    private readonly archive: (runs: number[]) => void,
  ) {}

  /** If Redis loses or refuses the jobs, the reconciler finds the claims that have none. */
  dispatch(work: Work): void {
    if (work.jobs.length + work.deliveries.length > 0)
      this.#track(this.queues.add(work).catch((error) => this.runtime.redis.failed(error)));
    this.archive(work.toArchive);
    if (work.wakeMs !== null) this.refillIn(work.wakeMs);
  }

  refillIn(ms: number): void {
    const at = performance.now() + ms;
    if (this.#closed || ms > LONGEST_TIMER_MS || (this.#refill && this.#refill.at <= at)) return;
    clearTimeout(this.#refill?.timer);
    const refill = (): void => {
      this.#refill = null;
      this.refill();
    };
    this.#refill = { at, timer: setTimeout(refill, Math.max(ms, 1)) };
  }

  /** Asks the ledger for work. One call is under way at a time, so a slow Postgres gets no pile of them. */
  refill(): void {
    this.#refillWanted = true;
    if (this.#refilling) return;
    this.#refilling = true;
    this.#track(this.#refillWhileWanted().finally(() => (this.#refilling = false)));
  }

  async #refillWhileWanted(): Promise<void> {
    const { runtime } = this;
    try {
      while (this.#refillWanted && !this.#closed) {
        this.#refillWanted = false;
        this.dispatch(await runtime.withStore((store) => store.ledger.refill(this.queue)));
      }
    } catch (error) {
      if (!this.#closed) runtime.log.error({ cause: messageOf(error) }, 'the ledger could not be asked for work');
    }
  }

  #track(call: Promise<void>): void {
    this.#underWay.add(call);
    void call.then(() => this.#underWay.delete(call));
  }

  /** Resolves when all that was handed out is in Redis. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#refill?.timer);
    while (this.#underWay.size > 0) await Promise.all(this.#underWay);
  }
}

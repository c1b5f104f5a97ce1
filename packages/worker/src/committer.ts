import { batched, messageOf, ServiceError, type Work } from '@steadfetch/core';
import type { Queues } from '@steadfetch/queue';
import type { Entry } from '@steadfetch/store';
import type { Runtime } from './runtime.ts';
import type { Conclusion } from './task.ts';

const MOST_ENTRIES = 250;
const BUSY_ENTRIES = 200;
const MOST_BYTES = 16 << 20;

const weightOf = ({ body, entry }: Conclusion): number =>
  (body?.text?.length ?? 0) + (body?.raw?.length ?? 0) + (entry.data?.length ?? 0) + 300 * (entry.links?.length ?? 0);

/** Groups results into transactions, and makes jobs of the successors that each one claims. */
export class Committer {
  readonly #adding = new Set<Promise<void>>();
  #wake: { at: number; timer: NodeJS.Timeout } | null = null;
  #closed = false;
  readonly #first = batched((all: Conclusion[]) => this.#storeAll(all), MOST_ENTRIES);
  readonly #second = batched((all: Conclusion[]) => this.#storeAll(all), MOST_ENTRIES);
  #waiting = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly queues: Queues,
    private readonly queue: string,
  ) {}

  /** Resolves when the entry is on disk: to the entry as it was stored, or null if its claim had moved on. */
  commit(conclusion: Conclusion): Promise<Entry | null> {
    // Under load a second transaction writes its pages while the first waits for the disk.
    const first = this.#waiting < BUSY_ENTRIES;
    if (!first) return this.#second(conclusion);
    this.#waiting++;
    return this.#first(conclusion).finally(() => this.#waiting--);
  }

  /** Adds what the ledger handed out. If Redis loses or refuses it, the reconciler finds the claims that have no job. */
  dispatch(work: Work): void {
    if (work.jobs.length + work.deliveries.length > 0) {
      const adding = this.queues.add(work).catch((error) => this.runtime.redis.failed(error));
      this.#adding.add(adding);
      void adding.then(() => this.#adding.delete(adding));
    }
    if (work.wakeMs !== null) this.refillIn(work.wakeMs);
  }

  /** The heartbeat refills windows too; this is for the waits that end between two beats. */
  refillIn(ms: number): void {
    const at = performance.now() + ms;
    if (this.#closed || ms > 2000 || (this.#wake && this.#wake.at <= at)) return;
    clearTimeout(this.#wake?.timer);
    const refill = (): void => {
      this.#wake = null;
      this.runtime.store.ledger.refill(this.queue).then(
        (work) => this.dispatch(work),
        () => {}, // the heartbeat reports it, and does the same
      );
    };
    this.#wake = { at, timer: setTimeout(refill, Math.max(ms, 1)) };
  }

  /** Resolves when all that was handed out is in Redis. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#wake?.timer);
    await Promise.all(this.#adding);
  }

  async #storeAll(all: Conclusion[]): Promise<(Entry | null)[]> {
    // A job that BullMQ took for stalled may be running twice here. One of the two speaks for the claim.
    const distinct = [...new Map(all.map((one) => [one.entry.id, one])).values()];
    const stored = new Map<Conclusion, Entry>();
    await this.#store(distinct, stored);
    return all.map((one) => stored.get(one) ?? null);
  }

  async #store(batch: Conclusion[], stored: Map<Conclusion, Entry>): Promise<void> {
    const halves = async (): Promise<void> => {
      await this.#store(batch.slice(0, batch.length >> 1), stored);
      await this.#store(batch.slice(batch.length >> 1), stored);
    };
    if (batch.length > 1 && batch.reduce((sum, one) => sum + weightOf(one), 0) > MOST_BYTES) return halves();
    try {
      const stale = await this.#send(batch);
      for (const one of batch) if (!stale.includes(one.entry.id)) stored.set(one, one.entry);
    } catch (error) {
      if (error instanceof ServiceError) throw error;
      // One row that Postgres refuses must not cost the others theirs.
      if (batch.length > 1) return halves();
      const [one] = batch as [Conclusion];
      const { id, at_step, route, bytes, cost, counted } = one.entry;
      const cause = `the result could not be stored: ${messageOf(error)}`;
      this.runtime.log.error({ ticket: id, cause }, 'Postgres refused a result');
      const entry: Entry = {
        id,
        at_step,
        route,
        bytes,
        cost,
        counted,
        next: 'failed',
        reason: 'bad_response',
        error: cause,
      };
      if ((await this.#send([{ entry }])).length === 0) stored.set(one, entry);
    }
  }

  /** Returns the tickets that were stale. */
  async #send(batch: Conclusion[]): Promise<number[]> {
    const { stale, work } = await this.runtime.patiently(() => this.runtime.store.ledger.commit(this.queue, batch));
    this.dispatch(work);
    return stale;
  }
}

import { FLEET_QUEUE, messageOf, ServiceError, type Status, type UrlJob, within } from '@steadfetch/core';
import {
  Consumer,
  type Disposal,
  deliverQueueOf,
  INTAKE_QUEUE,
  type Queues,
  type Taken,
  upkeepQueueOf,
} from '@steadfetch/queue';
import { Committer } from './committer.ts';
import { Courier, type Delivery } from './deliver.ts';
import type { Hooks } from './hooks.ts';
import { Processor } from './processor.ts';
import type { Load } from './pulse.ts';
import { reconcile } from './reconcile.ts';
import { type Connections, Runtime } from './runtime.ts';

export interface WorkerOptions {
  queue: string;
  /** How many URLs it may have in hand. */
  concurrency: number;
  hooks: Hooks;
  status(run: string): Promise<Status>;
  /** What the board's Retry does to a failed URL. */
  reopen(run: number, seq: number): Promise<void>;
  /** What a job of the intake queue does; the fleet's workers take those too. */
  intake(data: unknown): Promise<Disposal>;
}

const UPKEEP_MS = 2000;
const DELIVERIES_AT_ONCE = 16;
/** Fits, with the closing, in the 30 s that Kubernetes gives a pod by default. */
const DRAIN_MS = 25_000;
/** Every lapsed lock and failed command of an outage is also an error of BullMQ's; the outage is logged once. */
const ECHOES =
  /lock|missing key|not in the active|ECONN|EPIPE|ENOENT|ETIMEDOUT|connection is closed|OOM|LOADING|READONLY|MISCONF/i;

/** One process's work on one set of queues. */
export class Worker {
  readonly #runtime: Runtime;
  readonly #committer: Committer;
  readonly #processor: Processor;
  readonly #consumers: Pick<Consumer<never>, 'drain' | 'close'>[] = [];
  #timers: NodeJS.Timeout[] = [];
  #stopping?: Promise<void>;

  private constructor(
    connections: Connections,
    private readonly queues: Queues,
    private readonly options: WorkerOptions,
  ) {
    this.#runtime = new Runtime(
      connections,
      () => this.#load(),
      (work) => this.#committer.dispatch(work),
    );
    this.#committer = new Committer(this.#runtime, queues, options.queue);
    this.#processor = new Processor(this.#runtime, this.#committer, options);
  }

  static async start(connections: Connections, queues: Queues, options: WorkerOptions): Promise<Worker> {
    const worker = new Worker(connections, queues, options);
    try {
      await worker.#start();
    } catch (error) {
      await worker.stop(0);
      throw error;
    }
    return worker;
  }

  /** URLs in hand, and whether Postgres and Redis both answer. */
  get health(): { busy: number; healthy: boolean } {
    return { busy: this.#processor.active.size, healthy: this.#runtime.pulse.healthy && !this.#runtime.redis.ongoing };
  }

  /** Takes no more jobs, finishes what is in flight, and hands back what is not done in time. A later call may shorten that. */
  stop(drainMs = DRAIN_MS): Promise<void> {
    const timer = setTimeout(() => this.#runtime.abort(), drainMs);
    this.#stopping ??= this.#stop();
    return this.#stopping.finally(() => clearTimeout(timer));
  }

  async #start(): Promise<void> {
    const { queues, options } = this;
    const runtime = this.#runtime;
    await runtime.pulse.start();
    const urls = this.#consume<UrlJob>(options.queue, options.concurrency, (job) => this.#processor.handle(job));
    runtime.selfCheck.onSick = (restMs) => {
      if (runtime.draining) return;
      urls.pause();
      setTimeout(() => runtime.draining || urls.resume(), restMs).unref();
    };

    const courier = new Courier(runtime, queues, {
      status: options.status,
      redeliver: async (run, ticket) => void (await runtime.store.deliveries.retry(run, { ticket })),
      onSent: () => this.#committer.refillIn(20),
    });
    this.#consume<Delivery>(deliverQueueOf(options.queue), DELIVERIES_AT_ONCE, (job) => courier.handle(job));
    this.#consume(upkeepQueueOf(options.queue), 1, async () => {
      await reconcile(runtime, queues, options.queue).catch((error) => this.#report(error));
      return { type: 'done' };
    });
    if (options.queue === FLEET_QUEUE)
      this.#consume(INTAKE_QUEUE, 2, (job) => runtime.patiently(() => options.intake(job.data)));

    // A flush deletes the schedule too, so it is set up on a plain timer.
    let scheduling: Promise<void> | null = null;
    const schedule = (): void => {
      scheduling ??= queues
        .schedule(options.queue, UPKEEP_MS)
        .catch((error) => this.#report(error))
        .finally(() => (scheduling = null));
    };
    schedule();
    this.#timers.push(setInterval(schedule, UPKEEP_MS));
    await urls.ready();
  }

  #consume<Data>(
    queue: string,
    concurrency: number,
    handle: (job: Taken<Data>) => Promise<Disposal<Data>>,
  ): Consumer<Data> {
    const consumer = new Consumer<Data>(this.queues, {
      queue,
      concurrency,
      handle,
      onError: (error) => this.#report(error),
    });
    this.#consumers.push(consumer);
    return consumer;
  }

  #report(error: unknown): void {
    const { log, draining } = this.#runtime;
    const cause = messageOf(error);
    const echo = draining || error instanceof ServiceError || error instanceof AggregateError || ECHOES.test(cause);
    log[echo ? 'debug' : 'error']({ cause }, 'the queue reported an error');
  }

  #load(): Load {
    const { epoch } = this.#runtime.gate.channel;
    const { active } = this.#processor;
    const orphans = [...active].filter(([, takenIn]) => takenIn !== epoch).map(([job]) => job.ticket);
    return { queue: this.options.queue, slots: this.options.concurrency, busy: active.size, orphans };
  }

  async #stop(): Promise<void> {
    const runtime = this.#runtime;
    const { queue } = this.options;
    runtime.draining = true;
    for (const timer of this.#timers) clearInterval(timer);

    const drained = Promise.all(this.#consumers.map((consumer) => consumer.drain()));
    // With Redis down nothing can be acknowledged, and only the commits are worth waiting for.
    const stuck = (): boolean =>
      runtime.aborted.aborted || (runtime.redis.ongoing && this.#processor.active.size === 0);
    while (!(await within(50, drained)) && !stuck());
    await within(
      1500,
      drained.then(() => this.#committer.close()),
    );
    void this.#committer.close();
    await Promise.all([
      within(1000, Promise.all(this.#consumers.map((consumer) => consumer.close()))),
      runtime.close(),
    ]);

    // A `fetch` leaves nothing in Redis: its run waits in the ledger for whoever goes on with it.
    if (queue === FLEET_QUEUE) return;
    await within(
      1500,
      runtime.store.ledger.vacate(queue).then((vacated) => (vacated ? this.queues.obliterate(queue) : undefined)),
    );
  }
}

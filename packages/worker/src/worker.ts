import { FLEET_QUEUE, messageOf, type OutdatedError, type Status, type UrlJob, within } from '@steadfetch/core';
import {
  type ActiveJob,
  Consumer,
  deliverQueueOf,
  INTAKE_QUEUE,
  type JobResult,
  type Queues,
  upkeepQueueOf,
} from '@steadfetch/queue';
import { Archiver } from './delivery/archiver.ts';
import { Deliverer, type Delivery } from './delivery/deliverer.ts';
import { Committer } from './job/committer.ts';
import { Processor } from './job/processor.ts';
import { JobRunner } from './job/runner.ts';
import type { UserHooks } from './page/hooks.ts';
import { PageReader } from './page/reading/reader.ts';
import { Dispatcher } from './process/dispatcher.ts';
import { reconcile } from './process/reconcile.ts';
import { type Connections, Runtime } from './process/runtime.ts';
import { Slots } from './process/slots.ts';

export interface WorkerOptions {
  queue: string;
  /** The most URLs that it may have in hand. */
  concurrency: number;
  hooks: UserHooks;
  /** What the queue board's Retry does to a failed URL. */
  reopen(run: number, seq: number): Promise<void>;
  status(run: string): Promise<Status>;
  /** What a job of the intake queue does. The fleet's workers take those too. */
  intake(data: unknown): Promise<JobResult>;
  /** Told that the worker is stopping by itself, because another release has replaced the database's functions. */
  onOutdated(error: OutdatedError): void;
}

const UPKEEP_MS = 2000;
const DELIVERIES_AT_ONCE = 16;
/** With the closing, this fits in the 30 s that Kubernetes gives a pod by default. */
const DRAIN_MS = 25_000;
/** BullMQ reports each command that an outage fails, up to 1,000 a second. At most one is looked into in this time. */
const REPORT_MS = 2000;
const QUEUE_ERROR = 'the queue reported an error';
/** Locks that lapsed during an outage are still being reported this long after its end. */
const AFTERMATH_MS = 15_000;
/** A job whose lock has lapsed is run again, and the ledger sees to it that it counts once. */
const LAPSED_LOCK =
  /^(Missing (lock|key) for job|Lock mismatch for job|could not renew lock for job|Job \S+ is not in the active state)/;

/** Starts one process's work on one set of queues, and shuts it down. */
export class Worker {
  readonly #runtime: Runtime;
  readonly #archiver: Archiver;
  readonly #dispatcher: Dispatcher;
  readonly #committer: Committer;
  readonly #jobs: JobRunner;
  readonly #consumers: Pick<Consumer<never>, 'drain' | 'finish' | 'close'>[] = [];
  #scheduling?: NodeJS.Timeout;
  readonly #reports = new Map<string, NodeJS.Timeout>();
  #stopping?: Promise<void>;

  private constructor(
    connections: Connections,
    private readonly queues: Queues,
    private readonly options: WorkerOptions,
  ) {
    this.#runtime = new Runtime(connections, options.queue);
    this.#archiver = new Archiver(this.#runtime);
    this.#dispatcher = new Dispatcher(this.#runtime, queues, options.queue, (runs) => this.#archiver.wake(runs));
    this.#committer = new Committer(this.#runtime, this.#dispatcher, options.queue);
    const hooks = { ...options.hooks, reader: new PageReader(options.hooks, this.#runtime.aborted) };
    this.#jobs = new JobRunner(this.#runtime, new Processor(this.#runtime, this.#committer, hooks), queues, options);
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
    const { heartbeat, redis } = this.#runtime;
    return { busy: this.#jobs.busy, healthy: heartbeat.healthy && !redis.ongoing };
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
    const slots = new Slots(options.concurrency);
    await runtime.heartbeat.start({
      load: () => ({
        slots: slots.adjust({ busy: this.#jobs.busy, backlog: this.#committer.backlog + runtime.memory.paused }),
        busy: this.#jobs.busy,
        jobless_tickets: this.#jobs.ticketsWithoutJob(),
      }),
      onOpenRuns: () => this.#dispatcher.refill(),
      onOutdated: (error) => {
        void this.stop(0);
        options.onOutdated(error);
      },
    });
    const urls = this.#consume<UrlJob>(options.queue, options.concurrency, (job) => this.#jobs.handle(job));
    runtime.selfCheck.onSick = (restMs) => {
      if (runtime.draining) return;
      urls.pause();
      setTimeout(() => runtime.draining || urls.resume(), restMs).unref();
    };

    const deliverer = new Deliverer(runtime, queues, this.#dispatcher, options.status);
    this.#consume<Delivery>(deliverQueueOf(options.queue), DELIVERIES_AT_ONCE, (job) => deliverer.handle(job));
    this.#consume(upkeepQueueOf(options.queue), 1, async () => {
      await reconcile(runtime, queues, options.queue).catch((error) => this.#report('the reconciler failed', error));
      return { type: 'done' };
    });
    if (options.queue === FLEET_QUEUE)
      this.#consume(INTAKE_QUEUE, 2, (job) => runtime.withStore(() => options.intake(job.data)));

    // A flush of Redis deletes the schedule too, so a plain timer sets it up again.
    let scheduling: Promise<void> | null = null;
    const schedule = (): void => {
      scheduling ??= queues
        .schedule(options.queue, UPKEEP_MS)
        .catch((error) => this.#report(QUEUE_ERROR, error))
        .finally(() => (scheduling = null));
    };
    schedule();
    this.#scheduling = setInterval(schedule, UPKEEP_MS);
    await urls.ready();
  }

  #consume<Data>(
    queue: string,
    concurrency: number,
    handle: (job: ActiveJob<Data>) => Promise<JobResult<Data>>,
  ): Consumer<Data> {
    const consumer = new Consumer<Data>(this.queues, {
      queue,
      concurrency,
      handle,
      onError: (error) => this.#report(QUEUE_ERROR, error),
    });
    this.#consumers.push(consumer);
    return consumer;
  }

  /** Logs an error after a moment. If by then it has turned out to be part of an outage, which is logged itself, it is only for debugging. */
  #report(what: string, error: unknown): void {
    const cause = messageOf(error);
    if (this.#reports.has(what) || LAPSED_LOCK.test(cause)) return;
    const logIt = (): void => {
      const { log, draining, redis, postgres } = this.#runtime;
      this.#reports.delete(what);
      const expected = draining || [redis, postgres].some((service) => service.happenedWithin(AFTERMATH_MS));
      log[expected ? 'debug' : 'error']({ cause }, what);
    };
    this.#reports.set(what, setTimeout(logIt, REPORT_MS).unref());
  }

  async #stop(): Promise<void> {
    const runtime = this.#runtime;
    const { queue } = this.options;
    runtime.draining = true;
    clearInterval(this.#scheduling);

    const drained = Promise.all(
      this.#consumers.map((consumer) => (queue === FLEET_QUEUE ? consumer.drain() : consumer.finish())),
    );
    // With Redis down no job can be acknowledged, so only the commits are worth waiting for.
    const stuck = (): boolean => runtime.aborted.aborted || (runtime.redis.ongoing && this.#jobs.busy === 0);
    while (!(await within(50, drained)) && !stuck());
    await within(
      1500,
      drained.then(() => this.#dispatcher.close()),
    );
    void this.#dispatcher.close();
    const archived = this.#archiver.finish();
    while (!(await within(50, archived)) && !runtime.aborted.aborted && !runtime.postgres.ongoing);
    for (const timer of this.#reports.values()) clearTimeout(timer);
    await Promise.all([
      within(1000, Promise.all(this.#consumers.map((consumer) => consumer.close()))),
      runtime.close(),
    ]);

    // A `fetch` leaves nothing in Redis. Its run waits in the ledger for whoever goes on with it.
    if (queue === FLEET_QUEUE) return;
    await within(
      1500,
      runtime.store.claims
        .releaseQueue(queue)
        .then((released) => (released ? this.queues.obliterate(queue) : undefined)),
    );
  }
}

import { DelayedError, type Job, UnrecoverableError, WaitingError, Worker } from 'bullmq';
import { INTAKE_QUEUE } from './names.ts';
import type { Queues } from './queues.ts';

/** A job as its handler sees it. */
export interface Taken<Data> {
  data: Data;
  /** It has been started before, or comes from an earlier life of Redis: the ledger may have moved on. */
  again: boolean;
  /** How many workers died while they held it. */
  crashes: number;
  /** It had failed, and someone pressed Retry on the board. */
  retried: boolean;
}

export type Disposal<Data = never> =
  | { type: 'done'; value?: object }
  | { type: 'failed'; message: string }
  | { type: 'delayed'; ms: number; data?: Data }
  /** Back to the queue, for another worker. */
  | { type: 'returned' };

export interface ConsumerOptions<Data> {
  queue: string;
  concurrency: number;
  handle(job: Taken<Data>): Promise<Disposal<Data>>;
  onError(error: Error): void;
}

/** A BullMQ Worker fills its free slots one round trip at a time, so several narrow ones start jobs sooner than a wide one. */
const SLOTS_PER_WORKER = 128;
const MOST_WORKERS = 8;
/** Every idle Worker wakes for a new job, so up to this many jobs at once there is only one. It is less than its slots. */
const FEW_JOBS = 48;
const KEPT_FAILURES = 10_000;

/** Takes one queue's jobs. */
export class Consumer<Data> {
  readonly #workers: Worker[] = [];
  readonly #most: number;
  #busy = 0;
  #taking = true;

  constructor(
    private readonly queues: Queues,
    private readonly options: ConsumerOptions<Data>,
  ) {
    this.#most = Math.min(MOST_WORKERS, Math.ceil(options.concurrency / SLOTS_PER_WORKER));
    this.#addWorker();
  }

  async ready(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.waitUntilReady()));
  }

  /** Takes no more jobs. Those that it has go on. */
  pause(): void {
    this.#taking = false;
    for (const worker of this.#workers) void worker.pause(true);
  }

  resume(): void {
    this.#taking = true;
    for (const worker of this.#workers) void worker.resume();
  }

  /** Takes no more jobs, and resolves when those that it has are acknowledged, which is never while Redis is down. */
  async drain(): Promise<void> {
    // `pause()` would reconnect when the jobs end, also after `close`; and a `close()` that waits cannot be forced later.
    this.pause();
    // biome-ignore lint/complexity/useLiteralKeys: the method is private
    await Promise.allSettled(this.#workers.map((worker) => worker['whenCurrentJobsFinished'](false)));
  }

  /** Drops its connections and timers, whatever is under way. */
  async close(): Promise<void> {
    this.#taking = false;
    await Promise.all(this.#workers.map((worker) => worker.close(true)));
  }

  #addWorker(): void {
    const { queues, options } = this;
    const [i, count] = [this.#workers.length, this.#most];
    const worker = new Worker(options.queue, (job, token) => this.#take(job, token), {
      connection: queues.connection,
      concurrency: Math.floor((options.concurrency + i) / count),
      // A dead worker's jobs are back in 4 to 10 s. The ledger, not BullMQ, says when a job has crashed too often.
      lockDuration: 8000,
      lockRenewTime: 3000,
      stalledInterval: 2000,
      maxStalledCount: 1000,
      skipStalledCheck: i > 0,
      runRetryDelay: 500,
      // The sender of an intake job may want to read what became of it.
      removeOnComplete: { count: options.queue === INTAKE_QUEUE ? 1000 : 0 },
      removeOnFail: { count: KEPT_FAILURES },
    });
    this.#workers.push(worker.on('error', options.onError));
  }

  async #take(job: Job, token: string | undefined): Promise<object | undefined> {
    this.#busy++;
    while (this.#taking && this.#busy > FEW_JOBS && this.#workers.length < this.#most) this.#addWorker();
    try {
      return await this.#process(job, token);
    } finally {
      this.#busy--;
    }
  }

  async #process(job: Job, token: string | undefined): Promise<object | undefined> {
    const disposal = await this.options.handle({
      data: job.data,
      again: job.attemptsStarted > 1 || !this.queues.server || job.data?.server !== this.queues.server,
      crashes: job.stalledCounter,
      retried: job.attemptsMade > 0,
    });
    switch (disposal.type) {
      case 'done':
        return disposal.value;
      case 'failed':
        throw Object.assign(new UnrecoverableError(disposal.message), { stack: '' });
      case 'delayed':
        if (disposal.data) await job.updateData(disposal.data);
        await job.moveToDelayed(Date.now() + Math.round(disposal.ms), token);
        throw new DelayedError();
      case 'returned':
        await job.moveToWait(token);
        throw new WaitingError();
    }
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import { DelayedError, type Job, UnrecoverableError, WaitingError, Worker } from 'bullmq';
import type { JobResult } from './job-result.ts';
import { INTAKE_QUEUE } from './names.ts';
import type { Queues } from './queues.ts';

/** A job as its handler sees it. */
export interface ActiveJob<Data> {
  data: Data;
  /** It was started before, or was added before Redis restarted, so it must be checked against the ledger. */
  mayBeStale: boolean;
  /** How many workers died while they held it. */
  crashes: number;
  /** It had failed, and someone pressed Retry on the board. */
  retried: boolean;
}

export interface ConsumerOptions<Data> {
  queue: string;
  concurrency: number;
  handle(job: ActiveJob<Data>): Promise<JobResult<Data>>;
  onError(error: Error): void;
}

/** A BullMQ Worker fills its free slots one round trip at a time, so several narrow ones start jobs sooner than a wide one. */
const SLOTS_PER_WORKER = 128;
const MAX_WORKERS = 8;
/** Every idle Worker wakes for each new job, so a second one is added only when more jobs than this are active. */
const FEW_JOBS = 48;
const KEPT_FAILURES = 10_000;

/** Runs a handler on the jobs of one queue. */
export class Consumer<Data> {
  readonly #workers: Worker[] = [];
  readonly #maxWorkers: number;
  #active = 0;
  #dropsJobs = false;
  #state: 'running' | 'paused' | 'closed' = 'running';

  constructor(
    private readonly queues: Queues,
    private readonly options: ConsumerOptions<Data>,
  ) {
    this.#maxWorkers = Math.min(MAX_WORKERS, Math.ceil(options.concurrency / SLOTS_PER_WORKER));
    this.#addWorker();
  }

  async ready(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.waitUntilReady()));
  }

  /** Takes no more jobs. Those that it has go on. */
  pause(): void {
    if (this.#state === 'running') this.#state = 'paused';
    for (const worker of this.#workers) void worker.pause(true);
  }

  resume(): void {
    if (this.#state !== 'paused') return;
    this.#state = 'running';
    for (const worker of this.#workers) void worker.resume();
  }

  /** Takes no more jobs, and resolves when those that it has are acknowledged, or else when it is closed. */
  async drain(): Promise<void> {
    // BullMQ's own ways to wait do not fit. `pause()` reconnects when the jobs end, even after `close`, and a `close()`
    // that waits cannot be forced later. A paused Worker stops running 100 ms after its wait for a job is cut and its jobs end.
    this.pause();
    await Promise.allSettled(this.#workers.map((worker) => worker.getBackend().disconnectBlocking(true)));
    await this.#while(() => this.#workers.some((worker) => worker.isRunning()));
  }

  /**
   * For a queue that is about to be removed with its jobs. It resolves when the handlers that have begun have ended, and
   * drops any job that was on its way.
   */
  async finish(): Promise<void> {
    this.pause();
    this.#dropsJobs = true;
    await this.#while(() => this.#active > 0);
  }

  /** Drops its connections and timers, whatever is under way. */
  async close(): Promise<void> {
    this.#state = 'closed';
    await Promise.all(this.#workers.map((worker) => worker.close(true)));
  }

  async #while(isBusy: () => boolean): Promise<void> {
    while (this.#state !== 'closed' && isBusy()) await sleep(5);
  }

  #addWorker(): void {
    const { queues, options } = this;
    const [i, count] = [this.#workers.length, this.#maxWorkers];
    // The first is narrow, since a Worker starts none of its jobs until it has taken all that it can.
    const first = count === 1 ? options.concurrency : FEW_JOBS + 1;
    const worker = new Worker(options.queue, (job, token) => this.#run(job, token), {
      connection: queues.connection,
      concurrency: i === 0 ? first : Math.floor((options.concurrency - first + i - 1) / (count - 1)),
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

  async #run(job: Job, token: string | undefined): Promise<object | undefined> {
    // This tells BullMQ to leave the job as it is.
    if (this.#dropsJobs) throw new WaitingError();
    this.#active++;
    while (this.#state === 'running' && this.#active > FEW_JOBS && this.#workers.length < this.#maxWorkers)
      this.#addWorker();
    try {
      return await this.#process(job, token);
    } finally {
      this.#active--;
    }
  }

  async #process(job: Job, token: string | undefined): Promise<object | undefined> {
    const result = await this.options.handle({
      data: job.data,
      mayBeStale: job.attemptsStarted > 1 || !this.queues.server || job.data?.server !== this.queues.server,
      crashes: job.stalledCounter,
      retried: job.attemptsMade > 0,
    });
    switch (result.type) {
      case 'done':
        return result.value;
      case 'failed':
        throw Object.assign(new UnrecoverableError(result.message), { stack: '' });
      case 'delayed':
        if (result.data) await job.updateData(result.data);
        await job.moveToDelayed(Date.now() + Math.round(result.ms), token);
        throw new DelayedError();
      case 'returned':
        await job.moveToWait(token);
        throw new WaitingError();
    }
  }
}

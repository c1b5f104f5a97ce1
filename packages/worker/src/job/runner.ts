import type { UrlJob } from '@steadfetch/core';
import type { ActiveJob, JobResult, Queues } from '@steadfetch/queue';
import type { Runtime } from '../process/runtime.ts';
import type { Processor } from './processor.ts';

/** A job takes no further URL after this long. The queue then spreads the work again, also over workers that are new. */
const LONGEST_JOB_MS = 10_000;

/**
 * Runs BullMQ's jobs. A BullMQ job costs Redis more than all else that a URL needs, so a job whose page came quickly goes
 * on with a URL that its commit has claimed. Such a URL gets a job of its own only if it fails or has to back off.
 */
export class JobRunner {
  /** The URLs in hand, each with the epoch of Redis in which its job was taken, or null if it has no job of its own. */
  readonly #inHand = new Map<UrlJob, string | null>();
  /** A job that may be killing its workers is in hand. */
  #hasSuspect = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly processor: Processor,
    private readonly queues: Queues,
    private readonly options: { queue: string; reopen(run: number, seq: number): Promise<void> },
  ) {}

  get busy(): number {
    return this.#inHand.size;
  }

  /** The tickets in hand for which Redis has no job. The heartbeat names them, and the reconciler leaves them alone. */
  ticketsWithoutJob(): number[] {
    const { epoch } = this.runtime.gate.client;
    return [...this.#inHand].filter(([, takenIn]) => takenIn !== epoch).map(([job]) => job.ticket);
  }

  async handle(active: ActiveJob<UrlJob>): Promise<JobResult> {
    const job = active.data;
    if (!Number.isInteger(job?.ticket))
      return {
        type: 'failed',
        message: 'steadfetch did not create this job; add URLs through the queue steadfetch-intake',
      };
    if (active.retried) return this.options.reopen(job.run, job.seq).then(() => ({ type: 'done' }));
    if (job.failure !== undefined) return { type: 'failed', message: job.failure };
    // A dead worker's jobs all count its crash. If they then run one at a time, only the guilty one goes on counting.
    const suspect = active.crashes >= 2;
    if (suspect && this.#hasSuspect) return { type: 'delayed', ms: 100 + Math.random() * 400 };
    this.#hasSuspect ||= suspect;
    try {
      return await this.#runWithSuccessors(active, suspect ? 0 : performance.now() + LONGEST_JOB_MS);
    } finally {
      if (suspect) this.#hasSuspect = false;
    }
  }

  async #runWithSuccessors(active: ActiveJob<UrlJob>, until: number): Promise<JobResult> {
    const successors: UrlJob[] = [];
    const takeSuccessor = (job: UrlJob): boolean => {
      if (performance.now() > until || this.runtime.draining) return false;
      this.#inHand.set(job, null);
      return successors.push(job) > 0;
    };
    this.#inHand.set(active.data, this.runtime.gate.client.epoch);
    const result = await this.#run(active, takeSuccessor);
    for (let job = successors.pop(); job; job = successors.pop()) {
      const its = await this.#run({ data: job, mayBeStale: false, crashes: 0, retried: false }, takeSuccessor);
      // If Redis does not take the job, the reconciler finds the claim that has none.
      if (its.type !== 'done') this.queues.addOwnJob(this.options.queue, job, its).catch(() => {});
    }
    return result;
  }

  async #run(active: ActiveJob<UrlJob>, takeSuccessor: (job: UrlJob) => boolean): Promise<JobResult> {
    try {
      return await this.processor.process(active, this.#inHand.size, takeSuccessor);
    } catch (error) {
      if (this.runtime.aborted.aborted) return { type: 'returned' };
      throw error;
    } finally {
      this.#inHand.delete(active.data);
    }
  }
}

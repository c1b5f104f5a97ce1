import { FLEET_QUEUE } from '@steadfetch/core';
import type { Queues } from '@steadfetch/queue';
import { fleetTotals, type JobUrl, knownDeliveries, urlsOfJobs } from '@steadfetch/store';
import type { Context } from '../context.ts';

type Queue = ReturnType<Queues['queue']>;
export type QueueJob = NonNullable<Awaited<ReturnType<Queue['getJob']>>>;
export type FleetQueues = Record<'fetch' | 'intake' | 'deliver', Queue>;

/** Anyone can add a job to a queue, so its data is checked. */
export const isUrlJob = (job: QueueJob | undefined): boolean =>
  [job?.data?.run, job?.data?.seq].every((number) => Number.isInteger(number) && Math.abs(number) < 2 ** 31);

/** The fleet's BullMQ jobs, read against the ledger, which is the truth about their URLs. */
export class Jobs {
  /** The counts of failures when the failed jobs last agreed with the ledger. */
  #checked = '';

  constructor(private readonly context: Context) {}

  async queues(): Promise<FleetQueues> {
    const [{ deliverQueueOf, INTAKE_QUEUE }, queues] = await Promise.all([
      import('@steadfetch/queue'),
      this.context.queues(),
    ]);
    return {
      fetch: queues.queue(FLEET_QUEUE),
      intake: queues.queue(INTAKE_QUEUE, false),
      deliver: queues.queue(deliverQueueOf(FLEET_QUEUE)),
    };
  }

  /** What the ledger has of each job's URL. A job that has none there is left out. */
  async urlsOf(jobs: QueueJob[]): Promise<Map<QueueJob, JobUrl>> {
    const ours = jobs.filter(isUrlJob);
    const urls = await urlsOfJobs(
      this.context.store.db,
      ours.map((job) => job.data),
    );
    return new Map(ours.flatMap((job, i) => (urls[i] ? [[job, urls[i]]] : [])));
  }

  /** How many URLs the ledger has as failed, with a job or without. */
  async failedUrls(): Promise<number> {
    return (await fleetTotals(this.context.store.db)).failed;
  }

  /** Retries the failed URLs of these jobs in the ledger, which needs no worker. */
  async retry(jobs: QueueJob[]): Promise<void> {
    for (const run of new Set<number>(jobs.map((job) => job.data.run))) {
      const positions = jobs.filter((job) => job.data.run === run).map((job) => job.data.seq);
      await this.context.controls.retryUrls(run, { state: 'failed', positions });
    }
  }

  /**
   * Removes the failed jobs that no longer stand for a failure, and returns those of URLs. A retry makes a new job, so
   * the old one is left behind whether the retry came from the board, a page, the API or a command.
   */
  async removeOutdated(): Promise<QueueJob[]> {
    const { db } = this.context.store;
    const { fetch, deliver } = await this.queues();
    const [totals, ...counts] = await Promise.all([
      fleetTotals(db),
      fetch.getFailedCount(),
      deliver.getFailedCount(),
      fetch.getRanges(['failed'], 0, 0),
    ]);
    const state = JSON.stringify([totals.failed, totals.undelivered, counts]);
    if (state === this.#checked) return [];

    const failed = (await fetch.getFailed(0, -1)).filter(isUrlJob).sort((a, b) => a.data.ticket - b.data.ticket);
    const urls = await this.urlsOf(failed);
    const nameOf = ({ data }: QueueJob): string => `${data.run} ${data.seq}`;
    const latest = new Map(failed.map((job) => [nameOf(job), job]));
    const outdated = failed.filter((job) => urls.get(job)?.state !== 'failed' || latest.get(nameOf(job)) !== job);

    const undelivered = (await deliver.getFailed(0, -1)).filter(isUrlJob);
    const known = await knownDeliveries(
      db,
      undelivered.map((job) => job.data.ticket),
    );
    const redelivered = undelivered.filter((job) => !known.has(job.data.ticket));
    await Promise.all([
      ...outdated.map((job) => fetch.remove(job.id ?? '')),
      ...redelivered.map((job) => deliver.remove(job.id ?? '')),
    ]);
    this.#checked = outdated.length + redelivered.length === 0 ? state : '';
    return outdated;
  }
}

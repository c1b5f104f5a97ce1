import { type DeliveryJob, messageOf, type Result, ServiceError, type UrlJob, type Work } from '@steadfetch/core';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { connectionTo } from './connection.ts';
import type { JobResult } from './job-result.ts';
import { deliverQueueOf, jobIdOf, upkeepQueueOf } from './names.ts';

/** Nothing reads the event streams of our queues, and BullMQ's default would keep 10,000 entries in each. */
const OUR_OPTIONS = { streams: { events: { maxLen: 100 } } };
const SCHEDULER = 'reconcile';

/** Adds jobs and looks them up, over one connection that this process's consumers share. */
export class Queues {
  readonly connection: Redis;
  readonly #queues = new Map<string, Queue>();
  /** The start of the server's run_id, once known. Jobs carry it, so that one which came back from a snapshot is noticed. */
  server = '';
  #identified: Promise<void>;

  constructor(url: string) {
    this.connection = connectionTo(url);
    this.connection.on('close', () => (this.server = ''));
    this.#identified = new Promise((resolve) => this.connection.on('ready', () => resolve(this.#identify())));
  }

  /** BullMQ's own object. A queue that is not `ours` keeps the settings that its owner gave it. */
  queue(name: string, ours = true): Queue {
    let queue = this.#queues.get(name);
    if (!queue) {
      queue = new Queue(name, { connection: this.connection, ...(ours ? OUR_OPTIONS : { skipMetasUpdate: true }) });
      queue.on('error', () => {});
      this.#queues.set(name, queue);
    }
    return queue;
  }

  /** Adds a job for each claim. Adding one twice does no harm, because its ticket is its id. */
  async add({ queue, jobs, deliveries }: Work): Promise<void> {
    if (jobs.length + deliveries.length === 0) return;
    await this.#identified;
    const { server } = this;
    const job = (name: string, data: UrlJob | DeliveryJob, lifo?: boolean) => ({
      name,
      data: Object.assign(data, { server }),
      opts: lifo ? { jobId: jobIdOf(data.ticket), lifo } : { jobId: jobIdOf(data.ticket) },
    });
    // Each urgent job is pushed to the front of the queue, so they are added in reverse.
    const ordered = [...jobs.filter((data) => data.urgent).reverse(), ...jobs.filter((data) => !data.urgent)];
    await this.#use(() =>
      Promise.all([
        jobs.length > 0 && this.queue(queue).addBulk(ordered.map((data) => job('url', data, data.urgent))),
        deliveries.length > 0 &&
          this.queue(deliverQueueOf(queue)).addBulk(deliveries.map((data) => job('deliver', data))),
      ]),
    );
  }

  /** Gives a URL that was worked on without a job one of its own, which is to fail, be delayed or wait as `result` says. */
  async addOwnJob(queue: string, job: UrlJob, result: JobResult): Promise<void> {
    const data: UrlJob = { ...job, detailed: true, failure: result.type === 'failed' ? result.message : undefined };
    const options = { jobId: jobIdOf(job.ticket), delay: result.type === 'delayed' ? Math.round(result.ms) : 0 };
    await this.#use(() => this.queue(queue).add('url', data, options));
  }

  /** Adds a result to a user's queue, replacing an earlier one for its URL. Resolves to false while that one is active. */
  publish(name: string, result: Result): Promise<boolean> {
    const queue = this.queue(name, false);
    const { idem_key: jobId, attempts, state } = result;
    return this.#use(async () => {
      const earlier: Partial<Result> | undefined = (await queue.getJob(jobId))?.data;
      const outdated = earlier && (earlier.attempts !== attempts || earlier.state !== state);
      if (outdated && !(await queue.remove(jobId))) return false;
      await queue.add('result', result, { jobId });
      return true;
    });
  }

  /** The tickets whose jobs are gone or finished. */
  async missing(name: string, tickets: number[]): Promise<number[]> {
    const queue = this.queue(name);
    const fields = await this.#use(() =>
      Promise.all(
        tickets.map((ticket) => this.connection.hmget(queue.toKey(jobIdOf(ticket)), 'timestamp', 'finishedOn')),
      ),
    );
    return tickets.filter((_, i) => !fields[i]?.[0] || fields[i][1]);
  }

  /** Sets up again what a flush removes: the upkeep schedule, and the bound on the event streams. */
  async schedule(name: string, everyMs: number): Promise<void> {
    const upkeep = this.queue(upkeepQueueOf(name));
    await this.#use(async () => {
      const scheduler = await upkeep.getJobScheduler(SCHEDULER);
      if (scheduler && (scheduler.next ?? 0) > Date.now() - 5 * everyMs) return;
      await upkeep.upsertJobScheduler(
        SCHEDULER,
        { every: everyMs },
        { opts: { removeOnComplete: true, removeOnFail: true } },
      );
      for (const queue of [upkeep, this.queue(name), this.queue(deliverQueueOf(name))]) {
        await this.connection.hset(queue.toKey('meta'), queue.metaValues);
      }
    });
  }

  /** The names of the sets of queues that a `fetch` has made and not removed. */
  ofFetches(): Promise<string[]> {
    return this.#use(async () => {
      const names = new Set<string>();
      for await (const keys of this.connection.scanStream({ match: 'bull:steadfetch-run-*', count: 1000 }))
        for (const name of keys.join(' ').match(/steadfetch-run-\d+\b/g) ?? []) names.add(name);
      return [...names];
    });
  }

  /** Removes a set of queues with all their jobs. */
  async obliterate(name: string): Promise<void> {
    const names = [name, deliverQueueOf(name), upkeepQueueOf(name)];
    await this.#use(() => Promise.all(names.map((one) => this.queue(one).obliterate({ force: true }))));
  }

  async close(): Promise<void> {
    const closing = [...this.#queues.values()].map((queue) => queue.close());
    this.connection.disconnect();
    // A queue that never got its connection waits for it for ever.
    void Promise.allSettled(closing);
  }

  async #identify(): Promise<void> {
    const info = await this.connection.info('server').catch(() => null);
    if (info !== null) this.server = /run_id:(\w{8})/.exec(info)?.[1] ?? 'unknown';
  }

  async #use<T>(command: () => Promise<T>): Promise<T> {
    try {
      return await command();
    } catch (error) {
      throw new ServiceError(
        `cannot use Redis: ${messageOf(error).replace(/\.? script: .*|\.$/, '')}. Check REDIS_URL and the server.`,
      );
    }
  }
}

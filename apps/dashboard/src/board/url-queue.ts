import { BullMQAdapter } from '@bull-board/api/bullMQAdapter';
import type { Jobs, QueueJob } from '@steadfetch/admin';
import type { ResultState } from '@steadfetch/core';
import { LRUCache } from 'lru-cache';
import { plural } from '../view/format.ts';

type Queue = Awaited<ReturnType<Jobs['queues']>>['fetch'];

const DESCRIPTION = 'The URLs that hosts can take soon; the rest of each run waits in Postgres.';
const JOB_STATES = {
  ok: 'completed',
  skipped: 'completed',
  pending: 'waiting',
  failed: 'failed',
} as const satisfies Record<ResultState, string>;

/** The queue of URLs as the board shows it: with what the ledger knows in place of the ledger's own numbers. */
export class UrlQueue extends BullMQAdapter {
  /** Failed jobs that were removed after a retry. The board may still have one's page open. */
  readonly #removed = new LRUCache<string, QueueJob>({ max: 10_000, ttl: 3_600_000 });
  #failedUrls = 0;

  constructor(
    private readonly urlQueue: Queue,
    private readonly jobs: Jobs,
  ) {
    super(urlQueue);
    this.setFormatter('name', ({ data }: { data?: { method?: string; url?: unknown } }) =>
      [data?.method !== 'GET' && data?.method, data?.url ?? 'not a URL'].filter(Boolean).join(' '),
    );
  }

  /** Brings the failed jobs in line with the ledger. */
  async follow(): Promise<void> {
    for (const job of await this.jobs.removeOutdated()) this.#removed.set(job.id ?? '', job);
    this.#failedUrls = await this.jobs.failedUrls();
  }

  /** Redis forgets failed jobs when it restarts, and some failures never had one, so the ledger's count is given too. */
  override getDescription(): string {
    if (this.#failedUrls === 0) return DESCRIPTION;
    return `The Failures page has ${plural(this.#failedUrls, 'failed URL')}. ${DESCRIPTION}`;
  }

  /** The job as it was added, also if it has been removed since. */
  async find(id: string): Promise<QueueJob | undefined> {
    return (await this.urlQueue.getJob(id)) ?? this.#removed.get(id);
  }

  override async getJob(id: string): Promise<QueueJob | undefined> {
    const job = await this.find(id);
    return job && (await this.#described([job]))[0];
  }

  override async getJobs(...query: Parameters<BullMQAdapter['getJobs']>): Promise<QueueJob[]> {
    return this.#described(await super.getJobs(...query));
  }

  async #described(found: QueueJob[]): Promise<QueueJob[]> {
    // The board is of use also while Postgres is down, and then shows the jobs as they are.
    const urls = await this.jobs.urlsOf(found).catch(() => null);
    return found.map((job) => {
      const url = urls?.get(job);
      if (!url) return job;
      const data = { run: url.run_id, position: job.data.seq, method: url.method, url: job.data.url, state: url.state };
      const now = this.#removed.has(job.id ?? '') && {
        getState: async () => JOB_STATES[url.state],
        ...(url.state !== 'failed' && { failedReason: '', stacktrace: [] }),
      };
      return Object.assign(Object.create(Object.getPrototypeOf(job)), job, { data }, now);
    });
  }
}

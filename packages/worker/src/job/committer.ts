import { setTimeout as sleep } from 'node:timers/promises';
import { batched, RefusedError, type UrlJob, type Work } from '@steadfetch/core';
import type { Commit, Committed } from '@steadfetch/store';
import type { Dispatcher } from '../process/dispatcher.ts';
import type { Runtime } from '../process/runtime.ts';

const MOST_COMMITS = 250;
const MOST_BYTES = 16 << 20;
/** When this many commits are waiting, a second transaction writes its pages while the first waits for the disk. */
const BUSY_COMMITS = 200;
/** If no other page comes to compare it with, a page is blamed when Postgres has refused it alone for this long. */
const ALONE_MS = 15_000;
const RETRY_MS = 500;

/** What became of a commit: it was applied, or its claim had moved on, or Postgres refused its transaction. */
type Written = 'applied' | 'stale' | RefusedError;

/** Takes a URL that a commit has claimed, which then needs no BullMQ job. Returns false to decline it. */
export type TakeSuccessor = (job: UrlJob) => boolean;

function weightOf(commit: Commit): number {
  if (!('page' in commit)) return 0;
  const { body, page, archived } = commit;
  const record = Buffer.isBuffer(archived?.source) ? archived.source.length : 0;
  return (
    record +
    (body?.text?.length ?? 0) +
    (body?.raw?.length ?? 0) +
    (page.data?.length ?? 0) +
    2 * (page.all_links?.length ?? 0)
  );
}

/** The URL fails in place of its page. What it spent and what it did to its session are still recorded. */
function notStored(commit: Commit, cause: string): Commit {
  const { id, at_step, counted, ends_wait, spend, evidence, session } = commit;
  const error = `the result could not be stored: ${cause}`;
  const attempt = evidence && {
    ...evidence,
    decision: 'stop' as const,
    response_headers: undefined,
    body_excerpt: undefined,
  };
  return {
    id,
    at_step,
    counted,
    ends_wait,
    spend,
    session,
    evidence: attempt,
    next: 'failed',
    reason: 'not_stored',
    retry_checkpoint: 'retry_checkpoint' in commit ? commit.retry_checkpoint : undefined,
    error,
  };
}

/** Groups commits into transactions. An outage of Postgres is waited out; a page that it alone refuses fails alone. */
export class Committer {
  readonly #first = batched((commits: Commit[]) => this.#writeAll(commits), MOST_COMMITS);
  readonly #second = batched((commits: Commit[]) => this.#writeAll(commits), MOST_COMMITS);
  readonly #alone = batched((commits: Commit[]) => this.#writeAll(commits), 1);
  readonly #takers = new WeakMap<Commit, TakeSuccessor>();
  #waiting = 0;
  #pagesStored = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly dispatcher: Dispatcher,
    private readonly queue: string,
  ) {}

  /** Resolves when it is on disk: to the commit as it was stored, or to null if its claim had moved on. */
  async commit(commit: Commit, takeSuccessor?: TakeSuccessor): Promise<Commit | null> {
    if (takeSuccessor) this.#takers.set(commit, takeSuccessor);
    const written = await (this.#waiting < BUSY_COMMITS ? this.#inFirst(commit) : this.#second(commit));
    if (written instanceof RefusedError) return this.#commitAlone(commit);
    return written === 'applied' ? commit : null;
  }

  #inFirst(commit: Commit): Promise<Written> {
    this.#waiting++;
    return this.#first(commit).finally(() => this.#waiting--);
  }

  /** One commit of a refused transaction is repeated alone, until it passes or other pages have shown that they do. */
  async #commitAlone(commit: Commit): Promise<Commit | null> {
    const [since, storedBefore] = [performance.now(), this.#pagesStored];
    do {
      const written = await this.#alone(commit);
      if (!(written instanceof RefusedError)) return written === 'applied' ? commit : null;
      await sleep(RETRY_MS, undefined, { signal: this.runtime.aborted });
    } while (this.#pagesStored === storedBefore && performance.now() - since < ALONE_MS);
    return this.runtime.withStore(() => this.#commitOrFail(commit));
  }

  /** If Postgres refuses the failure too, the page was not at fault. That is an outage, and the page is tried again. */
  async #commitOrFail(commit: Commit): Promise<Commit | null> {
    let stored = commit;
    let written = await this.#write([commit]);
    if (written instanceof RefusedError) {
      stored = notStored(commit, written.refusal);
      written = await this.#write([stored]);
      if (written instanceof RefusedError) throw written;
      this.runtime.log.error({ ticket: commit.id, cause: stored.error }, 'Postgres refused a result');
    }
    return written.stale.length === 0 ? stored : null;
  }

  async #writeAll(commits: Commit[]): Promise<Written[]> {
    const half = commits.length >> 1;
    if (half > 0 && commits.reduce((sum, commit) => sum + weightOf(commit), 0) > MOST_BYTES)
      return [...(await this.#writeAll(commits.slice(0, half))), ...(await this.#writeAll(commits.slice(half)))];
    // A job that BullMQ took for stalled may be running twice here. The later of the two speaks for the claim.
    const byTicket = new Map(commits.map((commit) => [commit.id, commit]));
    const result = await this.runtime.withStore(() => this.#write([...byTicket.values()]));
    if (result instanceof RefusedError) return commits.map(() => result);
    return commits.map((commit) => {
      if (byTicket.get(commit.id) !== commit || result.stale.includes(commit.id)) return 'stale';
      if (commit.next === 'ok') this.#pagesStored++;
      return 'applied';
    });
  }

  /** Returns a refusal that may be one page's fault. Throws `ServiceError` where Postgres would refuse any page. */
  async #write(commits: Commit[]): Promise<Committed | RefusedError> {
    const { ledger } = this.runtime.store;
    try {
      const committed = await ledger.commit(this.queue, commits);
      this.dispatcher.dispatch(this.#offerSuccessors(commits, committed.work));
      return committed;
    } catch (error) {
      if (!(error instanceof RefusedError)) throw error;
      await ledger.testWrite();
      return error;
    }
  }

  /**
   * Returns the work that no commit's job has taken on. A retry always gets a job of its own, because BullMQ counts the
   * crashes of a job. While other jobs wait for a slot, nothing is offered, so that those are not overtaken.
   */
  #offerSuccessors(commits: Commit[], work: Work): Work {
    if (work.congested) return work;
    const takers = commits.flatMap((commit) => this.#takers.get(commit) ?? []);
    return { ...work, jobs: work.jobs.filter((job) => job.retry || job.probe || !takers.pop()?.(job)) };
  }
}

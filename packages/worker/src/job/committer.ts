import { setTimeout as sleep } from 'node:timers/promises';
import { batched, RefusedError, type UrlJob, type Work } from '@steadfetch/core';
import { type Commit, type Committed, pageOf } from '@steadfetch/store';
import type { Dispatcher } from '../process/dispatcher.ts';
import type { Runtime } from '../process/runtime.ts';

const MOST_COMMITS = 250;
const MOST_BYTES = 16 << 20;
/** When this many commits are waiting, a second transaction writes its pages while the first waits for the disk. */
const BUSY_COMMITS = 200;
/** If no other page comes to compare it with, a page is blamed when Postgres has refused it alone for this long. */
const ALONE_MS = 15_000;
const RETRY_MS = 500;

/** What became of a commit: as it was applied, or null if its claim had moved on, or Postgres's refusal of its transaction. */
type Written = Commit | null | RefusedError;

/** Takes a URL that a commit has claimed, which then needs no BullMQ job. Returns false to decline it. */
export type TakeSuccessor = (job: UrlJob) => boolean;

function weightOf(commit: Commit): number {
  const page = pageOf(commit);
  return page ? page.size + 2 * (page.links?.all_links.length ?? 0) : 0;
}

/** The URL fails in place of its page. What it spent and what it did to its session are still recorded. */
function notStored(commit: Commit, cause: string): Commit {
  const { attempt, counted, checkpoint } = commit.decision;
  const ending = { reason: 'not_stored', layer: null, error: `the result could not be stored: ${cause}` } as const;
  const { evidence } = commit;
  return {
    ...commit,
    decision: { verb: 'fail', ending, attempt, counted, checkpoint, lane: null },
    finalUrl: undefined,
    evidence: evidence && {
      ...evidence,
      decision: 'stop',
      error: ending.error,
      response_headers: undefined,
      body_excerpt: undefined,
    },
  };
}

/** Groups commits into transactions. An outage of Postgres is waited out; a page that it alone refuses fails alone. */
export class Committer {
  readonly #first = batched((commits: Commit[]) => this.#writeAll(commits), MOST_COMMITS);
  readonly #second = batched((commits: Commit[]) => this.#writeAll(commits), MOST_COMMITS);
  readonly #alone = batched((commits: Commit[]) => this.#writeAll(commits), 1);
  readonly #takers = new WeakMap<Commit, TakeSuccessor>();
  #waiting = 0;
  #backlog = 0;
  #pagesStored = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly dispatcher: Dispatcher,
    private readonly queue: string,
  ) {}

  /** How many commits are not yet on disk. */
  get backlog(): number {
    return this.#backlog;
  }

  /** Resolves when it is on disk: to the commit as it was stored, or to null if its claim had moved on. */
  async commit(commit: Commit, takeSuccessor?: TakeSuccessor, isUrgent = false): Promise<Commit | null> {
    if (takeSuccessor) this.#takers.set(commit, takeSuccessor);
    this.#backlog++;
    try {
      // An urgent commit does not wait for a transaction that is under way.
      const written = await (this.#waiting < (isUrgent ? 1 : BUSY_COMMITS)
        ? this.#inFirst(commit)
        : this.#second(commit));
      return written instanceof RefusedError ? await this.#commitAlone(commit) : written;
    } finally {
      this.#backlog--;
    }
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
      if (!(written instanceof RefusedError)) return written;
      await sleep(RETRY_MS, undefined, { signal: this.runtime.aborted });
    } while (this.#pagesStored === storedBefore && performance.now() - since < ALONE_MS);
    return this.runtime.withStore(() => this.#commitOrFail(commit));
  }

  /** If Postgres refuses the failure too, the page was not at fault. That is an outage, and the page is tried again. */
  async #commitOrFail(commit: Commit): Promise<Commit | null> {
    const refused = await this.#write([commit]);
    if (!(refused instanceof RefusedError)) return refused.applied.get(commit.claim.ticket) ?? null;
    const failed = await this.#write([notStored(commit, refused.refusal)]);
    if (failed instanceof RefusedError) throw failed;
    this.runtime.log.error({ ticket: commit.claim.ticket, cause: refused.refusal }, 'Postgres refused a result');
    return failed.applied.get(commit.claim.ticket) ?? null;
  }

  async #writeAll(commits: Commit[]): Promise<Written[]> {
    const half = commits.length >> 1;
    if (half > 0 && commits.reduce((sum, commit) => sum + weightOf(commit), 0) > MOST_BYTES)
      return [...(await this.#writeAll(commits.slice(0, half))), ...(await this.#writeAll(commits.slice(half)))];
    // A job that BullMQ took for stalled may be running twice here. The later of the two speaks for the claim.
    const byTicket = new Map(commits.map((commit) => [commit.claim.ticket, commit]));
    const result = await this.runtime.withStore(() => this.#write([...byTicket.values()]));
    if (result instanceof RefusedError) return commits.map(() => result);
    return commits.map((commit) => {
      const { ticket } = commit.claim;
      const applied = (byTicket.get(ticket) === commit && result.applied.get(ticket)) || null;
      if (applied?.decision.verb === 'store') this.#pagesStored++;
      return applied;
    });
  }

  /** Returns a refusal that may be one page's fault. Throws `ServiceError` where Postgres would refuse any page. */
  async #write(commits: Commit[]): Promise<Committed | RefusedError> {
    const { ledger } = this.runtime.store;
    try {
      const committed = await ledger.commit(this.queue, commits);
      if (committed.work) this.dispatcher.dispatch(this.#offerSuccessors(commits, committed.work));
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

import type { Ending, Work } from '@steadfetch/core';
import { afterCancel } from '@steadfetch/policy';
import { type Database, safeJson } from '../database/database.ts';
import type { Commit } from './commit/commit.ts';
import { encode } from './commit/encode.ts';

export interface Committed {
  /** By ticket, each commit as it was applied. One whose claim is gone or has moved on is absent. */
  applied: Map<number, Commit>;
  /** Null where nothing was applied. */
  work: Work | null;
}

type Reply = { work: Work } | { conflicts: { ticket: number; type: 'stale' | 'cancelled' }[] };

/** The commit for a URL that was cancelled while its job was at work. The session has gone on without it. */
const cancelled = (commit: Commit): Commit => ({
  ...commit,
  claim: { ...commit.claim, cancelled: true, probe: false },
  decision: afterCancel(commit.decision),
  session: undefined,
});

/** The ledger as a worker changes it. */
export class Ledger {
  constructor(private readonly db: Database) {}

  /** Resolves when the commits are on disk. Each is for another claim. */
  async commit(queue: string, commits: Commit[]): Promise<Committed> {
    const applied = new Map(commits.map((commit) => [commit.claim.ticket, commit]));
    while (applied.size > 0) {
      const reply = await this.db.procedure<Reply>('commit_attempts', encode(queue, [...applied.values()]));
      if ('work' in reply) return { applied, work: reply.work };
      for (const { ticket, type } of reply.conflicts) {
        if (type === 'stale') applied.delete(ticket);
        else applied.set(ticket, cancelled(applied.get(ticket) as Commit));
      }
    }
    return { applied, work: null };
  }

  /** Throws `ServiceError` unless Postgres takes an ordinary page. Nothing is kept. */
  testWrite(): Promise<void> {
    return this.db.call('test_write');
  }

  /** Advances the clocks of a queue's runs, and claims what it has room for. */
  refill(queue: string): Promise<Work> {
    return this.db.procedure('refill', [[Buffer.from(queue)]]);
  }

  /** Fails all of a run's URLs that wait for a host and begin with `prefix`. */
  async failHost(run: number, host: string, prefix: string, { reason, layer, error }: Ending): Promise<void> {
    const words: string | null = JSON.parse(safeJson(error));
    while ((await this.db.call<number>('fail_host', run, host, prefix, reason, layer, words)) > 0);
  }

  sweep(queue: string, stallMs: number): Promise<void> {
    return this.db.call('sweep', queue, stallMs);
  }

  spend(run: number, host: string, route: string, bytes: number, cost: number): Promise<void> {
    return this.db.call('spend', run, host, route, bytes, cost);
  }
}

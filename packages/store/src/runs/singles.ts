import type { Policy, RunOptions, Work } from '@steadfetch/core';
import type { Addition } from '../addition.ts';
import { type Database, safeJson } from '../database/database.ts';
import { removeBodies, removeRuns } from './prune.ts';

interface NewSingle {
  name: string;
  policy: Policy;
  options: RunOptions;
  queue: string;
  url: Addition;
  seconds: number;
}

/** Where a single stands. `workers` counts those of its queue. */
interface SingleState {
  isPending: boolean;
  blocked_reason: string | null;
  workers: number;
}

/** Runs of one URL, for a caller that waits. They are in no list or total, and are removed soon after their time is up. */
export class Singles {
  constructor(private readonly db: Database) {}

  open({ name, policy, options, queue, url, seconds }: NewSingle): Promise<{ run: number; work: Work }> {
    return this.db.call(
      'open_single',
      name,
      JSON.stringify(policy),
      safeJson(options),
      queue,
      safeJson([url]),
      seconds,
    );
  }

  /** In the order of `runs`. One that has been removed is not pending. */
  states(runs: number[]): Promise<SingleState[]> {
    return this.db.rows(
      `select coalesce(steadfetch.unfinished(r) > 0, false) as "isPending", r.blocked_reason,
         (select count(*) from steadfetch.live_workers where queue = r.queue) as workers
       from unnest($1::int[]) with ordinality given (id, place) left join steadfetch.runs r using (id) order by place`,
      [runs],
    );
  }

  /** Cancels and removes the `abandoned` singles, and those whose time is up. */
  async expire(abandoned: number[] = []): Promise<void> {
    const runs = await this.db.call<number[]>('expire_singles', abandoned);
    if (runs.length === 0) return;
    await removeRuns(this.db, runs);
    await removeBodies(this.db);
    await this.expire();
  }

  /** Removes the singles of a queue that is closing, which no worker will be left to do. */
  async expireQueue(queue: string): Promise<void> {
    const rows = await this.db.rows<{ id: number }>(
      'select id from steadfetch.runs where expires_at is not null and queue = $1',
      [queue],
    );
    await this.expire(rows.map(({ id }) => id));
  }
}

import type { Baseline } from '@steadfetch/core';
import { countsOf, isSound } from '@steadfetch/policy';
import type { Database } from '../database/database.ts';
import { likePattern } from '../database/like.ts';
import { RUN, type RunRow } from '../reports/progress.ts';

/** Which of the matching runs are wanted, and in which order. */
export interface SeriesQuery {
  first: 'newest' | 'oldest';
  /** Only the runs that were made before the one with this id. */
  before?: number;
}

const LARGEST_BATCH = 64;

/** What a run that follows this one is measured against. A run with a problem hands on its own baseline. */
export const baselineAfter = (run: RunRow | null): Baseline | null =>
  run && isSound(run) ? countsOf(run) : (run?.options.baseline ?? null);

/** The runs whose names match a pattern such as `shop-*`. */
export class Series {
  constructor(private readonly db: Database) {}

  /** A run that is half pruned counts too. */
  async hasAny(pattern: string): Promise<boolean> {
    return (
      (
        await this.db.rows('select from steadfetch.runs where name like $1 and expires_at is null limit 1', [
          likePattern(pattern),
        ])
      ).length > 0
    );
  }

  /** Runs are read as they are asked for, so a caller that wants only the newest pays for no others. */
  async *all(pattern: string, { first, before }: SeriesQuery): AsyncGenerator<RunRow> {
    const order = first === 'newest' ? 'id desc' : 'id';
    let [above, below] = [0, before ?? 2 ** 31 - 1];
    for (let most = 1; ; most = Math.min(most * 4, LARGEST_BATCH)) {
      const runs = await this.db.rows<RunRow>(
        `${RUN} where id = any(array(
           select id from steadfetch.runs where name like $1 and id > $2 and id < $3 and not pruning and expires_at is null
           order by ${order} limit $4))
         order by ${order}`,
        [likePattern(pattern), above, below, most],
      );
      yield* runs;
      const last = runs[most - 1];
      if (!last) return;
      if (first === 'newest') below = last.id;
      else above = last.id;
    }
  }

  /** The matching runs that are done and have no problem. */
  async *sound(pattern: string, query: SeriesQuery): AsyncGenerator<RunRow> {
    for await (const run of this.all(pattern, query)) if (isSound(run)) yield run;
  }
}

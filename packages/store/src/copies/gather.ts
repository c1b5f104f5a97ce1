// Gives a run that has `--since` its copies, when it opens. After that, a comparison is one look-up.
import type { RunOptions } from '@steadfetch/core';
import { isSound } from '@steadfetch/policy';
import type { Database } from '../database/database.ts';
import { likePattern } from '../database/like.ts';
import { Progress } from '../reports/progress.ts';
import { type EarlierRun, sourcesOf } from './sources.ts';

/** How many places of a run one statement covers. */
const BATCH = 10_000;

/** `inSeries` says that what it was compared with is covered too. */
type Covered = EarlierRun & { total: number; inSeries: boolean };

/** `$1` is the id of the run that is being opened. */
const covered = (runs: string, inSeries: string): string => `
  select id, name, total, options ->> 'since' as since, coalesce(${inSeries}, false) as "inSeries",
    case when has_all_copies and ${inSeries} then steadfetch.ms(copies_at) end as "gatheredAt",
    steadfetch.ms(case when state in ('done', 'cancelled') then greatest(coalesce(closed_at, now()), revised_at) end) as "changedAt"
  from steadfetch.runs where ${runs} and id <> $1 and not pruning order by id`;

const MATCHING = covered(
  'name like $2 and id < $1',
  "(options ->> 'sincePattern' = $3 or (options ->> 'sincePattern' is null and options ->> 'since' like $2 and not has_all_copies))",
);

/** The run `$2`, and the runs that it was compared with. */
const CHAIN = covered(
  `id = any(array(
    with recursive chain as (
      select id, options from steadfetch.runs where name = $2
      union all select r.id, r.options from chain c join steadfetch.runs r on r.name = c.options ->> 'since' and r.id < c.id)
    select id from chain))`,
  'true',
);

/** Calls one of the schema's functions for each range of places up to `last`. */
async function inRanges(db: Database, last: number, name: string, ...values: unknown[]): Promise<void> {
  for (let after = 0; after < last; after += BATCH) await db.call(name, ...values, after, after + BATCH);
}

export async function lastCopySeq(db: Database, run: number): Promise<number> {
  const [row] = await db.rows<{ last: number | null }>(
    'select max(copy_seq) as last from steadfetch.copies where run = $1',
    [run],
  );
  return row?.last ?? 0;
}

export async function releaseCopies(db: Database, run: number): Promise<void> {
  while (await db.call<boolean>('release_copies', run, BATCH / 10));
}

/** A run of an earlier release has no copies. This gives it the pages of the one run that it was compared with. */
export async function ensureCopies(db: Database, run: number): Promise<void> {
  const [earlier] = await db.rows<{ id: number; total: number }>(
    `select e.id, e.total from steadfetch.runs r join steadfetch.runs e on e.name = r.options ->> 'since'
     where r.id = $1 and r.copies_at is null`,
    [run],
  );
  if (!earlier) return;
  await inRanges(db, earlier.total, 'take_copies', run, earlier.id);
  await db.rows('update steadfetch.runs set copies_at = now() where id = $1 and copies_at is null', [run]);
}

/** It may be repeated, and then replaces the copies and compares the run's stored pages anew. */
export async function gatherCopies(db: Database, run: number, { since, sincePattern }: RunOptions): Promise<void> {
  const [begun] = await db.rows<{ at: string; total: number }>(
    `update steadfetch.runs set copies_at = null, has_all_copies = false, rechecked_to = 0
     where id = $1 returning now()::text as at, total`,
    [run],
  );
  await releaseCopies(db, run);
  const earlier = await (sincePattern
    ? db.rows<Covered>(MATCHING, [run, likePattern(sincePattern), sincePattern])
    : db.rows<Covered>(CHAIN, [run, since]));

  for (const { run: source, inherits } of sourcesOf(earlier)) {
    await ensureCopies(db, source.id);
    const [copies, inherit] = [await lastCopySeq(db, source.id), inherits && source.inSeries];
    const judged = sincePattern ? await new Progress(db).run(source.name) : null;
    if (!sincePattern || (judged && isSound(judged))) {
      await inRanges(db, copies, 'carry_copies', run, source.id, inherit);
      await inRanges(db, source.total, 'take_copies', run, source.id);
    } else if (inherit) {
      // What a run with a problem has found is passed over, but it still knows what came before it.
      await inRanges(db, copies, 'inherit_copies', run, source.id);
    }
  }
  await db.rows('update steadfetch.runs set copies_at = $2, has_all_copies = true where id = $1', [run, begun?.at]);
  await inRanges(db, begun?.total ?? 0, 'compare_range', run);
}

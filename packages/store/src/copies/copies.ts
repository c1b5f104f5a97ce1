import type { JsonObject, RunOptions } from '@steadfetch/core';
import type { LinkGroup } from '../crawl/link-groups.ts';
import type { Database } from '../database/database.ts';
import { ensureCopies, gatherCopies, lastCopySeq } from './gather.ts';

/**
 * What a run has learnt of a copy's page. `failed` is a URL of the run that has no page yet. `unreached` is one that the
 * run lacks, with nothing known of why. The copies of those two are carried to the next run.
 */
export type CopyState = 'ok' | 'failed' | 'unreached' | 'gone' | 'moved' | 'unlisted';

/** A URL's last good copy before a run. */
export interface Copy {
  url: string;
  /** The `idem_key` that its URL has in the run, or would have. */
  idem_key: string;
  data: JsonObject;
  meta: JsonObject;
  state: CopyState;
  /** Its URL's place in the run, or null if the run lacks it. */
  position: number | null;
  /** Where its result is stored. That run may have been pruned. */
  stored: { run: number; seq: number };
  /** What the site said when it was asked for a URL that the run lacks. */
  recheck: {
    http_status: number | null;
    final_url: string | null;
    error: string | null;
    attempts: number;
  } | null;
}

/** How many places one statement covers. */
const PLACES = 5000;
/** A batch of copies stops at about this many bytes of data. */
const BATCH_BYTES = 1 << 20;

/** The copies that runs with `--since` are compared with. */
export class Copies {
  constructor(private readonly db: Database) {}

  gather(run: number, options: RunOptions): Promise<void> {
    return gatherCopies(this.db, run, options);
  }

  /** Records what decides whether a URL that the run lacks is rechecked and reported. */
  async noteInput(run: number, input: { followsLinks: boolean; finished: boolean }): Promise<void> {
    await this.db.rows(
      'update steadfetch.runs set follows_links = $2, input_unfinished = not $3, rechecked_to = 0 where id = $1',
      [run, input.followsLinks, input.finished],
    );
  }

  /** A run's previous state: all its copies, or those in some `states`, in the order of their own runs' inputs. */
  async *all(run: number, states?: CopyState[]): AsyncGenerator<Copy> {
    await ensureCopies(this.db, run);
    const last = await lastCopySeq(this.db, run);
    for (let after = 0; after < last; after += PLACES) {
      const found = await this.db.rows<Omit<Copy, 'url' | 'data' | 'meta'> & { batch: number }>(
        `select encode(key, 'hex') as idem_key, state, seq as position, json_build_object('run', copy_run, 'seq', copy_seq) as stored,
           (select json_build_object('http_status', http_status, 'final_url', s.final_url, 'error', error, 'attempts', attempts)
             from steadfetch.urls where run = $1 and seq = recheck_seq) as recheck,
           sum((select size from steadfetch.urls where run = copy_run and seq = copy_seq))
             over (order by copy_seq, copy_run) / ${BATCH_BYTES} as batch
         from steadfetch.copy_states($1, $2, $3) s where coalesce(state = any($4), true) order by copy_seq, copy_run`,
        [run, after, after + PLACES, states],
      );
      for (const batch of new Set(found.map((copy) => copy.batch)))
        yield* await this.#withData(found.filter((copy) => copy.batch === batch));
    }
  }

  /** How many of a run's copies are in each state other than `ok`. */
  async count(run: number): Promise<Record<Exclude<CopyState, 'ok'>, number>> {
    await ensureCopies(this.db, run);
    const counts = { failed: 0, unreached: 0, gone: 0, moved: 0, unlisted: 0 };
    const last = await lastCopySeq(this.db, run);
    for (let after = 0; after < last; after += PLACES) {
      const rows = await this.db.rows<{ state: keyof typeof counts; copies: number }>(
        "select state, count(*) as copies from steadfetch.copy_states($1, $2, $3) where state <> 'ok' group by 1",
        [run, after, after + PLACES],
      );
      for (const { state, copies } of rows) counts[state] += copies;
    }
    return counts;
  }

  /** The links that a crawl stored for a copy's page, or null if it was no crawl's. */
  async links({ run, seq }: Copy['stored']): Promise<LinkGroup[] | null> {
    const [row] = await this.db.rows<{ links: LinkGroup[] }>(
      'select links::json from steadfetch.page_links where run = $1 and seq = $2',
      [run, seq],
    );
    return row?.links ?? null;
  }

  async #withData(copies: Omit<Copy, 'url' | 'data' | 'meta'>[]): Promise<Copy[]> {
    const rows = await this.db.rows<Pick<Copy, 'url' | 'data' | 'meta'>>(
      `select url, coalesce(meta, '{}') as meta,
         coalesce((select data from steadfetch.responses where run = c.run and seq = c.seq), '{}') as data
       from unnest($1::int[], $2::int[]) with ordinality c (run, seq, n)
       left join lateral (select url, meta from steadfetch.urls where run = c.run and seq = c.seq limit 1) u on true order by n`,
      [copies.map(({ stored }) => stored.run), copies.map(({ stored }) => stored.seq)],
    );
    return rows.map((row, index) => ({ ...(copies[index] as Copy), ...row }));
  }
}

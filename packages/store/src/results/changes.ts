import type { Change } from '@steadfetch/core';
import type { Database } from '../database/database.ts';

/** A page of the earlier run that is gone: its key there, and its key in the later run if that has its URL. */
export interface GonePage {
  earlier: string;
  later: string | null;
}

export interface Unfetched {
  /** URLs that failed with anything but a 404 or 410. */
  failed: number;
  cancelled: number;
  unreadSitemaps: number;
  /** Whether `--max-pages` or `--max-depth` turned a URL away. */
  capped: boolean;
}

interface RunSize {
  id: number;
  name: string;
  total: number;
}

/** How many places of a run one query covers. */
const BATCH = 10_000;
const isNotFound = (url: string): string => `(${url}.state = 'failed' and ${url}.http_status in (404, 410))`;

const CAPPED = `select coalesce(
    (select capped_inputs > 0 or not_followed @@ '$.max_pages > 0 || $.max_depth > 0' from steadfetch.crawls where run = $1), false)`;

/** How a run differs from the earlier one that `--since` names. */
export class Changes {
  constructor(private readonly db: Database) {}

  /** How many of a run's pages have each `change`. */
  async count({ id, total }: RunSize): Promise<Record<Change, number>> {
    const counts = { new: 0, changed: 0, same: 0 };
    for (let after = 0; after < total; after += BATCH) {
      const rows = await this.db.rows<{ change: Change; pages: number }>(
        `select change, count(*) as pages from steadfetch.responses
         where run = $1 and seq > $2 and seq <= $2::int + ${BATCH} and accepted group by 1`,
        [id, after],
      );
      for (const { change, pages } of rows) counts[change] += pages;
    }
    return counts;
  }

  /** The pages of `earlier` that answered 404 or 410 in the run `later`, or whose URLs it lacks, a batch at a time. */
  async *missing(earlier: RunSize, later: string): AsyncGenerator<GonePage[]> {
    for (let after = 0; after < earlier.total; after += BATCH) {
      yield this.db.rows<GonePage>(
        `select encode(e.key, 'hex') as earlier, encode(l.key, 'hex') as later from steadfetch.urls e
         left join lateral (
           select * from steadfetch.urls where key = steadfetch.key_in($3, e.url || e.variant) limit 1) l on true
         where e.run = $1 and e.seq > $2 and e.seq <= $2::int + ${BATCH} and e.state = 'ok'
           and (l.key is null or ${isNotFound('l')})
         order by e.seq`,
        [earlier.id, after, later],
      );
    }
  }

  /** What may have kept a run from finding a URL. */
  async unfetched(run: number): Promise<Unfetched> {
    const [unfetched] = await this.db.rows<Unfetched>(
      `select count(*) filter (where state = 'failed' and ${isNotFound('u')} is not true) as failed,
         count(*) filter (where reason = 'cancelled') as cancelled,
         (select cardinality(unread_sitemaps) from steadfetch.runs where id = $1) as "unreadSitemaps",
         (${CAPPED}) as capped
       from steadfetch.urls u where run = $1 and kind = 'page' and reason is not null`,
      [run],
    );
    return unfetched as Unfetched;
  }

  /** Notes whether a sitemap of a run's input could be read. Only a hash is kept, since its URL may hold a token. */
  async noteSitemap(run: number, url: string, read: boolean): Promise<void> {
    await this.db.rows(
      `update steadfetch.runs
       set unread_sitemaps = case when $3 then array_remove(unread_sitemaps, hash) else unread_sitemaps || hash end
       from hashtextextended($2, 0) hash where id = $1 and $3 = (hash = any(unread_sitemaps))`,
      [run, url, read],
    );
  }
}

import type { Change } from '@steadfetch/core';
import type { Database } from '../database/database.ts';

interface RunSize {
  id: number;
  total: number;
}

/** How many places of a run one query covers. */
const BATCH = 10_000;

/** How a run's pages differ from their copies. */
export class Changes {
  constructor(private readonly db: Database) {}

  /** How many of a run's pages have each `change`. */
  async count({ id, total }: RunSize): Promise<Record<Change, number>> {
    const counts = { new: 0, changed: 0, same: 0, moved: 0 };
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

  /** Notes whether a sitemap of a run's input could be read. Only a hash is kept, since its URL may hold a token. */
  async noteSitemap(run: number, url: string, read: boolean): Promise<void> {
    await this.db.rows(
      `update steadfetch.runs
       set reads_sitemap = true,
         unread_sitemaps = array_remove(unread_sitemaps, hash) || case when $3 then '{}' else array[hash] end
       from hashtextextended($2, 0) hash where id = $1 and (not reads_sitemap or $3 = (hash = any(unread_sitemaps)))`,
      [run, url, read],
    );
  }
}

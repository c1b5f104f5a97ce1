import type { Change, Extraction, Headers, Layer } from '@steadfetch/core';
import type { LinkCounts, LinkingPage } from '../crawl/link-groups.ts';
import { LINKING_PAGE } from '../crawl/linking-page.ts';
import { type Database, safeJson } from '../database/database.ts';
import type { Filled } from '../ledger/commit/commit.ts';
import { HEADERS } from '../results/responses.ts';

/** What is stored about a page beside its result. */
export interface StoredDetails extends LinkingPage {
  seq: number;
  status: number;
  /** The few that are kept. */
  headers: Headers;
  change: Change;
  fetched_at: Date;
}

/** A result as it has been worked out again. `attempts` is what its URL had when its body was read. */
export type Revision = { seq: number; attempts: number; filled?: Filled } & (
  | {
      state: 'ok';
      data?: string;
      rules_hash: string;
      all_links?: string;
      link_counts?: LinkCounts;
    }
  | { state: 'failed'; error: string; layer: Layer | null }
);

type Stored = Omit<Extraction, 'pages' | 'without_body'> | null;

/** The ledger as the `extract` command uses it. Bodies are read through `Results`. */
export class Revisions {
  constructor(private readonly db: Database) {}

  /** By key, for the stored and the rejected pages among the places from `after` to `last`. */
  async details(run: number, after: number, last: number): Promise<Map<string, StoredDetails>> {
    const rows = await this.db.rows<StoredDetails & { key: string }>(
      `select encode(u.key, 'hex') as key, u.seq, ${LINKING_PAGE}, p.http_status as status, ${HEADERS} as headers, p.change, p.fetched_at
       from steadfetch.urls u, lateral (select * from steadfetch.responses where run = u.run and seq = u.seq limit 1) p
       where u.run = $1 and u.seq > $2 and u.seq <= $3`,
      [run, after, last],
    );
    return new Map(rows.map(({ key, ...details }) => [key, details]));
  }

  /** One transaction. Null if the run is being pruned. */
  async store(run: number, revisions: Revision[]): Promise<Stored> {
    const stored = await this.db.call<Stored>('revise_results', run, safeJson(revisions));
    // That let go of the ledger lock without waiting for the disk.
    await this.db.call('flush_at_commit');
    return stored;
  }
}

import type { Extraction, Headers, Layer } from '@steadfetch/core';
import type { Tally } from './commit.ts';
import { SAME_BODY, SEED } from './crawls.ts';
import { type Database, safeJson } from './database.ts';
import type { LinkCounts, LinkingPage } from './link-groups.ts';

/** What is stored about a page beside its result. */
export interface StoredDetails extends LinkingPage {
  seq: number;
  status: number;
  /** The few that are kept. */
  headers: Headers;
  changed: boolean;
  fetched_at: Date;
}

/** A result as it has been worked out again. `attempts` is what its URL had when its body was read. */
export type Revision = { seq: number; attempts: number } & (
  | { state: 'ok'; data?: string; tally?: Tally; all_links?: string; link_counts?: LinkCounts }
  | { state: 'failed'; error: string; layer: Layer | null }
);

/** The ledger as the `extract` command uses it. Bodies are read through `Results`. */
export class Revisions {
  constructor(private readonly db: Database) {}

  /** By key, for the stored and the rejected pages among the places from `after` to `last`. */
  async details(run: number, after: number, last: number): Promise<Map<string, StoredDetails>> {
    const columns =
      'final_url, http_status, content_type, etag, last_modified, link, link_directives, changed, fetched_at';
    const rows = await this.db.rows<StoredDetails & { key: string }>(
      `select encode(u.key, 'hex') as key, u.seq, u.url, p.final_url as "finalUrl", p.http_status as status, u.request,
         ${SEED} as seed, (select name from steadfetch.sessions where id = u.session) as session, p.changed, p.fetched_at,
         ${SAME_BODY} as "sameBody",
         jsonb_strip_nulls(jsonb_build_object('content-type', p.content_type, 'etag', p.etag, 'last-modified', p.last_modified,
           'link', p.link)) || coalesce(p.link_directives::jsonb, '{}') as headers
       from steadfetch.urls u, lateral (
         select ${columns} from steadfetch.pages where idem_key = encode(u.key, 'hex')
         union all select ${columns} from steadfetch.rejected_pages where idem_key = encode(u.key, 'hex') limit 1) p
       where u.run = $1 and u.seq > $2 and u.seq <= $3`,
      [run, after, last],
    );
    return new Map(rows.map(({ key, ...details }) => [key, details]));
  }

  /** One transaction. Null if the run is being pruned. */
  store(run: number, revisions: Revision[]): Promise<Omit<Extraction, 'pages' | 'without_body'> | null> {
    return this.db.call('revise_results', run, safeJson(revisions));
  }
}

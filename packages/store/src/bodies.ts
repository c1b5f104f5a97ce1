import { batched, type RecordLocation } from '@steadfetch/core';
import type { Body } from './commit.ts';
import type { Database } from './database.ts';

/** A body's WARC record, or its place in a file, with what decides how its bytes become text. */
export interface ArchivedBody {
  source: Buffer | RecordLocation;
  content_type: string | null;
  charset: string;
}

/** Throws `ArchiveError`. */
export type ReadArchived = (body: ArchivedBody) => Promise<Body>;

type Row = Omit<ArchivedBody, 'source'> & RecordLocation & { idem_key: string; record: Buffer | null };

/** Few enough that a batch of large records, which are seldom still in Postgres, stays small in memory. */
const MOST_KEYS = 500;

/** The one reader of the bodies that are not in `pages`, whether they are in a file or still wait for one. */
export class Bodies {
  constructor(
    private readonly db: Database,
    private readonly read: ReadArchived,
  ) {}

  /** One statement looks in both tables, so a record that moves meanwhile is found in one of them. */
  readonly #find = batched(async (keys: string[]) => {
    const rows = await this.db.rows<Row>(
      `select idem_key, found.* from unnest($1::text[]) idem_key, lateral (
         select content_type, charset, archive, warc_file as file, warc_offset as offset, warc_length as length, null::bytea as record
         from steadfetch.archived where key = decode(idem_key, 'hex')
         union all
         select content_type, charset, null, null, null, null, record
         from steadfetch.archive_backlog where key = decode(idem_key, 'hex') limit 1) found`,
      [keys],
    );
    const found = new Map(rows.map((row) => [row.idem_key, row]));
    return keys.map((key) => found.get(key));
  }, MOST_KEYS);

  /** The archived body of a URL, or null if it has none. Ask for many at once, since they then share their reads. */
  async archived(idemKey: string): Promise<Body | null> {
    const row = await this.#find(idemKey);
    return row ? this.read({ ...row, source: row.record ?? row }) : null;
  }
}

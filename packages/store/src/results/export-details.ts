import type { RecordLocation } from '@steadfetch/core';
import { largeLocation } from '../archive/files.ts';
import type { Database } from '../database/database.ts';
import { METHOD } from './filter.ts';

/** What some exports must know of a page beyond its result. */
export interface PageDetails {
  is_get: boolean;
  /** It stands for the record's session, route, method, headers and body, and is empty if there are none. */
  variant: string;
  content_disposition: string | null;
  /** Streams its body, if that is too large to be in its result. */
  largeBody?: () => AsyncIterable<Buffer>;
}

/** Throws `ArchiveError`. */
export type ReadLarge = (location: RecordLocation) => AsyncIterable<Buffer>;

/** The details of the results that have these keys, by key. */
export async function pageDetails(
  db: Database,
  keys: string[],
  readLarge: ReadLarge,
): Promise<Map<string, PageDetails>> {
  const rows = await db.rows<PageDetails & { hex: string; large: RecordLocation | null }>(
    `select k.hex, u.variant, ${METHOD} = 'GET' as is_get,
       (select headers ->> 'content-disposition' from steadfetch.responses where run = u.run and seq = u.seq) as content_disposition,
       (select ${largeLocation('p')} from steadfetch.responses p where run = u.run and seq = u.seq) as large
     from unnest($1::text[]) k (hex),
       lateral (select * from steadfetch.urls where key = decode(k.hex, 'hex') limit 1) u`,
    [keys],
  );
  return new Map(
    rows.map(({ hex, large, ...row }) => [hex, large ? { ...row, largeBody: () => readLarge(large) } : row]),
  );
}

import type { Database } from './database.ts';

/** What some exports must know of a page beyond its result. */
export interface PageDetails {
  is_get: boolean;
  /** It stands for the record's session, route, method, headers and body, and is empty if there are none. */
  variant: string;
  content_disposition: string | null;
}

/** The details of the results that have these keys, by key. */
export async function pageDetails(db: Database, keys: string[]): Promise<Map<string, PageDetails>> {
  // `request` is matched as text, since a JSON operator fails on a body that holds a NUL. Its first key is the method.
  const rows = await db.rows<PageDetails & { hex: string }>(
    `select k.hex, u.variant, coalesce(u.request::text not like '{"method"%', true) as is_get,
       (select link_directives ->> 'content-disposition' from steadfetch.pages where idem_key = k.hex) as content_disposition
     from unnest($1::text[]) k (hex),
       lateral (select variant, request from steadfetch.urls where key = decode(k.hex, 'hex') limit 1) u`,
    [keys],
  );
  return new Map(rows.map((row) => [row.hex, row]));
}

// What an export reads of the results that its pages are linked with. Each method takes a batch of pages, by their keys.
import type { JsonObject } from '@steadfetch/core';
import type { Database } from '../database/database.ts';

const PAGES = `unnest($1::text[]) k (hex), lateral (select * from steadfetch.urls where key = decode(k.hex, 'hex') limit 1) u`;

export class Related {
  constructor(private readonly db: Database) {}

  /** For each page that was found on another, these keys of that one's `data`. */
  async foundOnData(keys: string[], names: string[]): Promise<Map<string, JsonObject>> {
    const rows = await this.db.rows<{ keys: string[]; data: JsonObject | null }>(
      `select keys, (select json_object_agg(key, value) from steadfetch.responses p, json_each(p.data::json)
       where p.run = found.run and p.seq = found.found_on and p.accepted and key = any($2)) as data
     from (select u.run, u.found_on, array_agg(k.hex) as keys from ${PAGES} where u.found_on is not null group by 1, 2) found`,
      [keys, names],
    );
    return new Map(rows.flatMap(({ keys: pages, data }) => pages.map((key) => [key, data ?? {}])));
  }

  /** Whether `as: file` has added a URL to the run. `request` is matched as text, since a JSON operator fails on a NUL. */
  async hasFiles(run: number): Promise<boolean> {
    const sql = `select from steadfetch.urls where run = $1 and request::text like '%"isFile":true}' limit 1`;
    return (await this.db.rows(sql, [run])).length > 0;
  }

  /**
   * The files that these pages name, and with `foundOn` those of the pages that they were found on. Each URL has the key of the
   * result with its body, which is another URL's where it redirected to that, or null if it has none.
   */
  async filesOfPages(keys: string[], foundOn: boolean): Promise<Map<string, string | null>> {
    const rows = await this.db.rows<{ url: string; key: string | null }>(
      `select file.url, max(encode(result.key, 'hex')) as key
     from (select distinct u.run, unnest(array[u.seq, case when $2 then u.found_on end]) as seq from ${PAGES}) page
     cross join lateral (select name from steadfetch.runs where id = page.run limit 1) r
     cross join lateral (select links from steadfetch.page_links where run = page.run and seq = page.seq limit 1) l
     cross join json_to_recordset(l.links::json) g (urls text[], variant text, kind text)
     cross join unnest(g.urls) file (url)
     left join lateral (
       select coalesce(duplicate_of, seq) as seq from steadfetch.urls where key = steadfetch.key_in(r.name, file.url || g.variant)
       union all select seq from steadfetch.urls where final_key = steadfetch.key_in(r.name, file.url || g.variant) limit 1) target on true
     left join lateral (select key from steadfetch.urls where run = page.run and seq = target.seq and state = 'ok' limit 1) result on true
     where g.kind = 'file' group by file.url`,
      [keys, foundOn],
    );
    return new Map(rows.map(({ url, key }) => [url, key]));
  }
}

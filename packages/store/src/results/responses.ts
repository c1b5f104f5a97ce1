import { batched, type Headers, type JsonObject } from '@steadfetch/core';
import type { Database } from '../database/database.ts';
import type { Bodies, BodyId } from './bodies.ts';

/** SQL for the headers that were kept of the response `p`. */
export const HEADERS = `jsonb_strip_nulls(jsonb_build_object('content-type', p.content_type)) || coalesce(p.headers, '{}')`;

/** SQL for the `BodyId` of the response `p`, which is null if its body was not kept. */
export const BODY_ID = `case when p.form is not null then
  json_build_object('digest', encode(p.digest, 'hex'), 'form', p.form, 'content_type', p.content_type, 'charset', p.charset) end`;

/** Stored responses, as the answers that they were. */
export class Responses {
  constructor(
    private readonly db: Database,
    private readonly bodies: Bodies,
  ) {}

  /** Null if it has no body, or has been pruned. Throws `ArchiveError`. Ask for many at once, since they share their queries. */
  async answer(url: { run: number; seq: number }): Promise<{ headers: Headers; body: Buffer } | null> {
    const found = await this.#find(url);
    const body = found?.body && (await this.bodies.bytes(found.body));
    return body ? { headers: found.headers, body } : null;
  }

  /** A response's `data`. Calls that come together share a query. */
  readonly data: (url: { run: number; seq: number }) => Promise<JsonObject | undefined> = batched(async (urls) => {
    const rows = await this.db.rows<{ data: JsonObject }>(
      `select coalesce((select data from steadfetch.responses where run = u.run and seq = u.seq), '{}') as data
       from unnest($1::int[], $2::int[]) with ordinality u (run, seq, n) order by n`,
      [urls.map((url) => url.run), urls.map((url) => url.seq)],
    );
    return rows.map((row) => row.data);
  });

  readonly #find = batched((urls: { run: number; seq: number }[]) =>
    this.db.rows<{ headers: Headers; body: BodyId | null }>(
      `select ${HEADERS} as headers, ${BODY_ID} as body from unnest($1::int[], $2::int[]) with ordinality u (run, seq, n)
       left join lateral (select * from steadfetch.responses where run = u.run and seq = u.seq limit 1) p on true order by n`,
      [urls.map((url) => url.run), urls.map((url) => url.seq)],
    ),
  );
}

import { type Evidence, parseInKeyOrder, type Result, type ResultState } from '@steadfetch/core';
import { recordLength } from '../archive/files.ts';
import type { Database } from '../database/database.ts';
import type { Bodies, BodyId } from './bodies.ts';
import { type EvidenceQuery, evidenceOf } from './evidence.ts';
import { conditionOf, type UrlSet } from './filter.ts';
import { BODY_ID } from './responses.ts';

type ResultRow = Omit<Result, 'fetched_at' | 'body_base64' | 'meta'> & {
  meta: string;
  fetched_at: Date | null;
  raw: Buffer | null;
  /** Set where its body is wanted and is in the archive. */
  archived: BodyId | null;
};

export interface ResultQuery {
  state?: ResultState;
  /** Only the results of this set. */
  only?: UrlSet;
  /** False leaves `body` null, and does not read it. */
  bodies?: boolean;
  /** A place in the run's input to start after. */
  after?: number;
  /** Keeps numbered keys of `meta` in their place. Such a `meta` is a proxy, so it is not for users' own code. */
  keyOrder?: boolean;
}

const PAGE_ROWS = 1000;
/** A page of results stops at about this many bytes of bodies, so that large ones are read a few at a time. */
const PAGE_BYTES = 4 << 20;

/**
 * The last place of a page of the run `$1` that begins after `$3` and has `$4` places at most. If `$6` is true, the page also
 * ends by the size of its results in the state `$5`, or of all where that is null. `$2` says whether bodies are read. A URL's
 * `size` is of its body and its data together, so where that is large and no body is read, the data is measured.
 */
const END_OF_PAGE = `
  with recursive page (seq, bytes) as (
    select $3::int, 0::bigint
    union all
    select u.seq, page.bytes + case
        when not $6 or u.state <> $5 then 0
        when $2 or u.size <= ${PAGE_BYTES} / ${PAGE_ROWS} then u.size
        else coalesce((select octet_length(data::text) from steadfetch.responses where run = $1 and seq = u.seq), 0) end
    from page, lateral (select seq, state, size from steadfetch.urls where run = $1 and seq > page.seq order by seq limit 1) u
    where page.bytes < ${PAGE_BYTES} and u.seq <= $3::int + $4::int)
  select nullif(max(seq), $3) as last from page`;

/** `run` gives the run's id and `$2` says whether bodies are read; `urls` is a subquery that gives each `seq`. */
const resultsOf = (urls: string, run = '$1'): string => `
  select (select name from steadfetch.runs where id = ${run}) as run_id, idem_key, url, final_url, state, reason, error, http_status, attempts,
    content_type, case when $2 then text end as body, case when $2 then raw end as raw, coalesce(data, '{}') as data, changed, fetched_at,
    coalesce(meta::text, '{}') as meta, change, was, depth, found_on, warc_file, warc_offset, ${recordLength('p')} as warc_length,
    case when $2 and charset is not null then ${BODY_ID} end as archived
  from (${urls}) chosen, lateral (select * from steadfetch.stored_results where run = ${run} and seq = chosen.seq limit 1) p
  order by chosen.seq`;

function toResult(
  { archived: _, raw, data, changed, fetched_at, meta: text, ...head }: ResultRow,
  keyOrder = false,
): Result {
  const meta = keyOrder ? parseInKeyOrder(text) : JSON.parse(text);
  const bytes = raw ? { body_base64: raw.toString('base64') } : {};
  return { ...head, ...bytes, data, changed, fetched_at: fetched_at?.toISOString() ?? null, meta };
}

/** Results, read in pages so that memory stays flat and no transaction stays open. */
export class Results {
  constructor(
    private readonly db: Database,
    private readonly bodies: Bodies,
  ) {}

  /**
   * The results of up to `rows` places of the input. `next` is where to go on, or null at the end of the run.
   * Places are dense, so a page is a range of the primary key whatever the planner believes. Without bodies and without
   * `rows`, a page still ends by size, since a result's `data` may be as large as its body.
   */
  async page(run: number, query: ResultQuery, rows?: number): Promise<{ results: Result[]; next: number | null }> {
    const { state, bodies = true, after = 0 } = query;
    const [range] = await this.db.rows<{ last: number | null }>(END_OF_PAGE, [
      run,
      bodies,
      after,
      rows ?? PAGE_ROWS,
      state,
      bodies || rows === undefined,
    ]);
    if (!range?.last) return { results: [], next: null };
    const values = [run, bodies, after, range.last];
    const condition = conditionOf({ state, ...query.only }, values);
    const found = await this.#rows(
      resultsOf(`select seq from steadfetch.urls u where ${condition} and seq > $3 and seq <= $4`),
      values,
    );
    return { results: found.map((row) => toResult(row, query.keyOrder)), next: range.last };
  }

  /** One result for each URL, in input order. */
  async *all(run: number, query: ResultQuery): AsyncGenerator<Result> {
    let reading = this.page(run, query);
    for (;;) {
      const { results, next } = await reading;
      if (next === null) return;
      // The next page is read while this one is used. Its failure is thrown when its turn comes.
      reading = this.page(run, { ...query, after: next });
      reading.catch(() => {});
      yield* results;
    }
  }

  async one(run: number, seq: number, bodies = true): Promise<Result | null> {
    const [row] = await this.#rows(resultsOf('select $3::int as seq'), [run, bodies, seq]);
    return row ? toResult(row) : null;
  }

  /** The results that are stored in these places, without their bodies. Their runs may have been pruned. */
  async stored(places: { run: number; seq: number }[]): Promise<Result[]> {
    const rows = await this.#rows(
      `select result.* from unnest($1::int[], $3::int[]) with ordinality place (run, seq, n),
         lateral (${resultsOf('select place.seq', 'place.run')}) result order by n`,
      [places.map(({ run }) => run), false, places.map(({ seq }) => seq)],
    );
    return rows.map((row) => toResult(row, true));
  }

  /** The results that have these keys. */
  async byKeys(run: number, keys: string[], bodies: boolean): Promise<Result[]> {
    const urls = `select u.seq from unnest($3::text[]) k (hex),
      lateral (select * from steadfetch.urls where key = decode(k.hex, 'hex') limit 1) u`;
    return (await this.#rows(resultsOf(urls), [run, bodies, keys])).map((row) => toResult(row));
  }

  /** For each request, its result, or undefined if the run does not have it. */
  async byRequests(
    run: number,
    requests: { url: string; variant: string }[],
    bodies: boolean,
  ): Promise<(Result | undefined)[]> {
    const keys = await this.db.rows<{ key: string }>(
      `select encode(steadfetch.key_in((select name from steadfetch.runs where id = $1), request), 'hex') as key
       from unnest($2::text[]) with ordinality asked (request, n) order by n`,
      [run, requests.map(({ url, variant }) => url + variant)],
    );
    const results = await this.byKeys(run, [...new Set(keys.map(({ key }) => key))], bodies);
    const byKey = new Map(results.map((result) => [result.idem_key, result]));
    return keys.map(({ key }) => byKey.get(key));
  }

  evidence(run: number, query: EvidenceQuery): AsyncGenerator<Evidence> {
    return evidenceOf(this.db, run, query);
  }

  /** Rows of `resultsOf`, with the bodies that are in the archive. */
  async #rows(sql: string, values: unknown[]): Promise<ResultRow[]> {
    const rows = await this.db.rows<ResultRow>(sql, values);
    const read = async (row: ResultRow): Promise<void> => {
      const body = await this.bodies.read(row.archived as BodyId);
      if (body) Object.assign(row, { body: body.text?.toString() ?? null, raw: body.raw });
    };
    await Promise.all(rows.filter((row) => row.archived).map(read));
    return rows;
  }
}

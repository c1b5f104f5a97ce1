import { hideCredentials, hostRegex } from '@steadfetch/config';
import { type Evidence, parseInKeyOrder, type Result, type ResultState } from '@steadfetch/core';
import type { Bodies } from './bodies.ts';
import { CHANGE } from './changes.ts';
import type { Database } from './database.ts';
import { conditionOf, type UrlSet } from './filter.ts';

type ResultRow = Omit<Result, 'fetched_at' | 'body_base64' | 'meta'> & {
  meta: string;
  seq: number;
  fetched_at: Date | null;
  raw: Buffer | null;
  /** Its body is wanted, and may be in the archive. */
  archived: boolean;
};
type EvidenceRow = Omit<Evidence, 'captured_at'> & { id: number; captured_at: Date };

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

export interface EvidenceQuery {
  url?: string;
  host?: string;
  /** A place in the run's input. */
  position?: number;
  /** Only this many of the latest. */
  last?: number;
}

const PAGE_ROWS = 1000;
/** A page of results stops at about this many bytes of bodies, so that large ones are read a few at a time. */
const PAGE_BYTES = 4 << 20;

const HAS_ARCHIVE = '(select archive is not null from steadfetch.runs where id = $1)';

/** `$1` is the run's id and `$2` says whether bodies are read; `urls` is a subquery on the ledger. */
const resultsOf = (urls: string): string => `
  select (select name from steadfetch.runs where id = $1) as run_id, encode(u.key, 'hex') as idem_key, u.url,
    case when u.reason is null then p.final_url else u.final_url end as final_url, u.state, u.reason, u.error, u.http_status, u.attempts,
    coalesce(p.content_type, k.content_type) as content_type, case when $2 then coalesce(p.html, k.html) end as body,
    case when $2 then coalesce(p.raw, k.raw) end as raw, coalesce(p.data, '{}') as data, p.changed, p.fetched_at,
    coalesce(u.meta::text, '{}') as meta, ${CHANGE} as change, u.depth,
    (select url from steadfetch.urls where run = u.run and seq = u.found_on) as found_on,
    a.warc_file, a.warc_offset, a.warc_length, $2 and ${HAS_ARCHIVE} and u.state <> 'pending' as archived, u.seq
  from (${urls}) u
  left join lateral (select * from steadfetch.pages where u.state = 'ok' and idem_key = encode(u.key, 'hex') limit 1) p on true
  left join lateral (select * from steadfetch.archived where ${HAS_ARCHIVE} and u.state <> 'pending' and key = u.key limit 1) a on true
  left join lateral (select * from steadfetch.rejected_pages
    where u.reason = 'invalid_content' and idem_key = encode(u.key, 'hex') limit 1) k on true
  order by u.seq`;

function toResult(
  { seq: _, archived: _archived, raw, data, changed, fetched_at, meta: text, ...head }: ResultRow,
  keyOrder = false,
): Result {
  const meta = keyOrder ? parseInKeyOrder(text) : JSON.parse(text);
  const bytes = raw ? { body_base64: raw.toString('base64') } : {};
  return { ...head, ...bytes, data, changed, fetched_at: fetched_at?.toISOString() ?? null, meta };
}

function toEvidence({ id: _, captured_at, response_headers, body_excerpt, ...rest }: EvidenceRow): Evidence {
  const kept = response_headers ? { response_headers, body_excerpt } : {};
  const urls = { url: hideCredentials(rest.url), request_url: hideCredentials(rest.request_url ?? rest.url) };
  return { ...rest, ...urls, captured_at: captured_at.toISOString(), ...kept };
}

/** Results and evidence, read in pages so that memory stays flat and no transaction stays open. */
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
    const [range] = await this.db.rows<{ last: number | null }>(
      `select max(seq) as last from (
         select seq, sum(case when $2 and state = coalesce($5, state) then size else 0 end)
           over (order by seq rows between unbounded preceding and 1 preceding) as before
         from steadfetch.urls where run = $1 and seq > $3 and seq <= $3::int + $4::int) u
       where coalesce(before, 0) < ${PAGE_BYTES}`,
      [run, bodies || rows === undefined, after, rows ?? PAGE_ROWS, state],
    );
    if (!range?.last) return { results: [], next: null };
    const values = [run, bodies, after, range.last];
    const condition = conditionOf({ state, ...query.only }, values);
    const found = await this.#rows(
      resultsOf(`select * from steadfetch.urls u where ${condition} and seq > $3 and seq <= $4`),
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
    const [row] = await this.#rows(resultsOf('select * from steadfetch.urls where run = $1 and seq = $3'), [
      run,
      bodies,
      seq,
    ]);
    return row ? toResult(row) : null;
  }

  /** The results that have these keys. */
  async byKeys(run: number, keys: string[], bodies: boolean): Promise<Result[]> {
    const urls = `select u.* from unnest($3::text[]) k (hex),
      lateral (select * from steadfetch.urls where key = decode(k.hex, 'hex') limit 1) u`;
    return (await this.#rows(resultsOf(urls), [run, bodies, keys])).map((row) => toResult(row));
  }

  /** One record for each attempt, oldest first. */
  async *evidence(run: number, { url, host, position, last }: EvidenceQuery): AsyncGenerator<Evidence> {
    let seqs = position === undefined ? null : [position];
    if (url !== undefined) {
      const rows = await this.db.rows<{ seq: number }>('select seq from steadfetch.urls where run = $1 and url = $2', [
        run,
        url,
      ]);
      seqs = rows.map((row) => row.seq);
    }
    const matching = `from steadfetch.evidence where run = $1 and ($2::int[] is null or seq = any($2))
      and ($3::text is null or host ~ $3)`;
    const hosts = host && hostRegex(host);
    const [start] =
      last === undefined
        ? []
        : await this.db.rows<{ id: number }>(`select id ${matching} order by id desc offset $4 limit 1`, [
            run,
            seqs,
            hosts,
            last,
          ]);
    for (let after = start?.id ?? 0; ; ) {
      const rows = await this.db.rows<EvidenceRow>(
        `select (select name from steadfetch.runs where id = $1) as run_id,
           (select url from steadfetch.urls where run = $1 and seq = e.seq), host as target_host, request_class,
           case when session_id is null then 'rotating' else 'sticky' end as session_mode, session_scope, session_id, attempt,
           layer, http_status, error, retry_after, duration_ms, bytes_received, decision, wait_ms, exit as proxy_route_id,
           captured_at, response_headers, body_excerpt, request_url, id
         from (select * ${matching} and id > $4 order by id limit ${PAGE_ROWS}) e order by id`,
        [run, seqs, hosts, after],
      );
      const end = rows.at(-1);
      if (!end) return;
      yield* rows.map(toEvidence);
      after = end.id;
    }
  }

  /** Rows of `resultsOf`, with the bodies that are in the archive. */
  async #rows(sql: string, values: unknown[]): Promise<ResultRow[]> {
    const rows = await this.db.rows<ResultRow>(sql, values);
    const read = async (row: ResultRow): Promise<void> => {
      const body = await this.bodies.archived(row.idem_key);
      if (body) Object.assign(row, { body: body.text?.toString() ?? null, raw: body.raw });
    };
    await Promise.all(rows.filter((row) => row.archived).map(read));
    return rows;
  }
}

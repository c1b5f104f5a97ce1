import { hideCredentials, hostRegex } from '@steadfetch/config';
import type { Evidence } from '@steadfetch/core';
import type { Database } from '../database/database.ts';

export interface EvidenceQuery {
  url?: string;
  host?: string;
  /** A place in the run's input. */
  position?: number;
  /** Only this many of the latest. */
  last?: number;
}

type Row = Omit<Evidence, 'captured_at'> & { id: number; idem_key: string; position: number; captured_at: Date };

const PAGE_ROWS = 1000;

/**
 * SQL for the attempts that meet `condition`, with the columns of `evidence`. They stand in two tables, and `order`, such as
 * `order by id limit 10`, is applied to each before both, so that each is read along its index.
 */
export const attemptsWhere = (condition: string, order = 'offset 0'): string => `(
  (select * from steadfetch.evidence where ${condition} ${order})
  union all
  (select * from steadfetch.first_attempts where ${condition} ${order}) ${order})`;

function toEvidence(row: Row): Evidence {
  const { id: _, idem_key: _key, position: _position, captured_at, response_headers, body_excerpt, ...rest } = row;
  const kept = response_headers ? { response_headers, body_excerpt } : {};
  const urls = { url: hideCredentials(rest.url), request_url: hideCredentials(rest.request_url) };
  return { ...rest, ...urls, captured_at: captured_at.toISOString(), ...kept };
}

/** One record for each attempt of a run, oldest first. They are read in pages, so that no transaction stays open. */
export async function* evidenceOf(db: Database, run: number, query: EvidenceQuery): AsyncGenerator<Evidence> {
  const { url, host, position, last } = query;
  let seqs = position === undefined ? null : [position];
  if (url !== undefined) {
    const rows = await db.rows<{ seq: number }>('select seq from steadfetch.urls where run = $1 and url = $2', [
      run,
      url,
    ]);
    seqs = rows.map((row) => row.seq);
  }
  const values = [run, seqs, host && hostRegex(host)];
  const matching = 'run = $1 and ($2::int[] is null or seq = any($2)) and ($3::text is null or host ~ $3)';
  const [start] =
    last === undefined
      ? []
      : await db.rows<{ id: number }>(
          `select id from ${attemptsWhere(matching, 'order by id desc limit $4::int + 1')} e order by id desc offset $4`,
          [...values, last],
        );
  for (let after = start?.id ?? 0; ; ) {
    const rows = await db.rows<Row>(
      `select a.* from ${attemptsWhere(`${matching} and id > $4`, `order by id limit ${PAGE_ROWS}`)} e,
         lateral (select * from steadfetch.attempts where run_id = (select name from steadfetch.runs where id = $1) and id = e.id limit 1) a
       order by e.id`,
      [...values, after],
    );
    const end = rows.at(-1);
    if (!end) return;
    yield* rows.map(toEvidence);
    after = end.id;
  }
}

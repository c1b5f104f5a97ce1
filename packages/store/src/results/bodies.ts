import { hash } from 'node:crypto';
import { batched, type RecordLocation } from '@steadfetch/core';
import type { Database } from '../database/database.ts';

/** A page's text as UTF-8, and its bytes where the text does not give them back. */
export interface Body {
  text: Buffer | null;
  raw: Buffer | null;
}

/** A body that a commit keeps. With its digest, `form` names its row of `bodies`. */
export type NewBody = { form: string; charset?: string } & (
  | ({ type: 'inline' } & Body)
  /** Its compressed WARC record. `charset` is the encoding that it has if it declares none. */
  | { type: 'record'; record: Buffer }
  /** It has been streamed to a file of its own. */
  | { type: 'large' }
  /** An earlier run has stored it, so it need not be sent. */
  | { type: 'stored' }
);

/** What a response knows of its body. `charset` is set where that is in an archive. */
export interface BodyId {
  digest: string;
  form: string;
  content_type: string | null;
  charset: string | null;
}

/** A body's WARC record, or its place in a file, with what decides how its bytes become text. */
export interface ArchivedBody {
  source: Buffer | RecordLocation;
  content_type: string | null;
  charset: string;
}

/** Throws `ArchiveError`. */
export type ReadArchived = (body: ArchivedBody) => Promise<Body>;

type Row = RecordLocation & { text: string | null; raw: Buffer | null; record: Buffer | null };

/** Few enough that a batch of large bodies stays small in memory. */
const MOST_INLINE = 50;
/** Records are seldom still in Postgres. */
const MOST_ARCHIVED = 500;

/** A body's SHA-256, in hex. Sites choose their bodies, so the digest must resist collisions. */
export const digestOf = (bytes: Buffer | string): string => hash('sha256', bytes);

/** The same bytes give another text under another encoding, and no text under another type. */
export const inlineForm = ({ text, raw }: Body): string =>
  text && raw ? `text ${digestOf(text).slice(0, 32)}` : text ? 'text' : 'bytes';

/** A WARC record names its URL, its method and whether it was rendered, so only pages that agree in those share it. */
export function recordForm(
  archive: string,
  { url, method, rendered }: { url: string; method: string; rendered: boolean },
  isLarge: boolean,
): string {
  const how = rendered ? ' rendered' : method === 'GET' ? '' : ` ${method}`;
  return `${isLarge ? 'large' : 'warc'} ${digestOf(`${archive} ${url}${how}`).slice(0, 32)}`;
}

/** Reads bodies, whether they are in Postgres, in a file of an archive, or waiting for one. */
export class Bodies {
  readonly #findInline = batched((ids: BodyId[]) => this.#find(ids), MOST_INLINE);
  readonly #findArchived = batched((ids: BodyId[]) => this.#find(ids), MOST_ARCHIVED);

  constructor(
    private readonly db: Database,
    private readonly readArchived: ReadArchived,
  ) {}

  /** Null if it has been pruned, or is too large to read whole. Ask for many at once, since they then share their reads. */
  async read(id: BodyId): Promise<Body | null> {
    const { form, content_type, charset } = id;
    if (form.startsWith('large ')) return null;
    const row = await (charset === null ? this.#findInline(id) : this.#findArchived(id));
    if (!row) return null;
    if (charset === null) return { text: row.text === null ? null : Buffer.from(row.text), raw: row.raw };
    return this.readArchived({ source: row.record ?? row, content_type, charset });
  }

  /** The bytes as they came. */
  async bytes(id: BodyId): Promise<Buffer | null> {
    const body = await this.read(id);
    return body && (body.raw ?? body.text);
  }

  /** One statement looks in both tables, so a record that moves meanwhile is found in one of them. */
  async #find(ids: BodyId[]): Promise<(Row | undefined)[]> {
    const rows = await this.db.rows<Row & { n: number }>(
      `select n, text, raw, archive, warc_file as file, warc_offset as offset, warc_length as length,
         (select record from steadfetch.archive_backlog where warc_file is null and digest = b.digest and form = b.form limit 1)
       from unnest($1::text[], $2::text[]) with ordinality wanted (digest, form, n),
         lateral (select * from steadfetch.bodies where digest = decode(wanted.digest, 'hex') and form = wanted.form limit 1) b`,
      [ids.map((id) => id.digest), ids.map((id) => id.form)],
    );
    const found = new Map(rows.map((row) => [row.n, row]));
    return ids.map((_, i) => found.get(i + 1));
  }
}

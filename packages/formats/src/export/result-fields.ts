import type { Change, JsonObject, Result, ResultState } from '@steadfetch/core';

/** The fields that a table has after `url` and the keys of `data`, in their order. */
export const OUTCOME_FIELDS = [
  'state',
  'reason',
  'error',
  'http_status',
  'final_url',
  'content_type',
  'attempts',
  'changed',
  'fetched_at',
  'run_id',
  'idem_key',
] as const;

/**
 * The fields that results have gained since the first release, with the type of each in Parquet. So that programs
 * that read tables keep working, these come last, and are named `result.NAME` where `meta` or `data` has the name.
 */
const NEWER_TYPES = {
  change: 'text',
  depth: 'integer',
  found_on: 'text',
  warc_file: 'text',
  warc_offset: 'integer',
  warc_length: 'integer',
} as const satisfies { [Name in keyof Result]?: 'text' | 'integer' | 'boolean' };

type NewerField = keyof typeof NEWER_TYPES;
export const NEWER_FIELDS: readonly string[] = Object.keys(NEWER_TYPES);
/** The type in Parquet of each field; one that is not here is text. */
export const FIELD_TYPES: Record<string, 'text' | 'integer' | 'boolean' | 'timestamp'> = {
  http_status: 'integer',
  attempts: 'integer',
  changed: 'boolean',
  fetched_at: 'timestamp',
  ...NEWER_TYPES,
};
export const BODY_FIELDS: readonly string[] = ['body', 'body_base64'];

/** A result, or a row of an input that was rejected. */
export type ExportRow = Omit<Result, 'state' | 'idem_key' | NewerField> & {
  state: ResultState | 'rejected';
  idem_key: string | null;
  /** Only an export with `changed` has `gone`. */
  change?: Change | 'gone' | null;
  /** With `files`, where the body was written. */
  file?: string | null;
  /** With `rows`, the page that the item is on. */
  page_url?: string;
} & { [Name in Exclude<NewerField, 'change'>]?: Result[Name] | null };

/** The row for a line of an input that has no result. */
export const rejectedRow = (run_id: string, url: string, error: string, meta: JsonObject): ExportRow => ({
  run_id,
  idem_key: null,
  url,
  final_url: null,
  state: 'rejected',
  reason: null,
  error,
  http_status: null,
  attempts: 0,
  content_type: null,
  body: null,
  data: {},
  changed: null,
  fetched_at: null,
  meta,
  ...Object.fromEntries(NEWER_FIELDS.map((name) => [name, null])),
});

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
 * The fields that come last in a table, with the type of each in Parquet. Where `meta` or `data` has the same name,
 * the user's column keeps it, and the field is named `result.NAME`.
 */
const TRAILING_TYPES = {
  change: 'text',
  depth: 'integer',
  found_on: 'text',
  warc_file: 'text',
  warc_offset: 'integer',
  warc_length: 'integer',
} as const satisfies { [Name in keyof Result]?: 'text' | 'integer' | 'boolean' };

type TrailingField = keyof typeof TRAILING_TYPES;
export const TRAILING_FIELDS: readonly string[] = Object.keys(TRAILING_TYPES);
/** The type in Parquet of each field; one that is not here is text. */
export const FIELD_TYPES: Record<string, 'text' | 'integer' | 'boolean' | 'timestamp'> = {
  http_status: 'integer',
  attempts: 'integer',
  changed: 'boolean',
  fetched_at: 'timestamp',
  ...TRAILING_TYPES,
};
export const BODY_FIELDS: readonly string[] = ['body', 'body_base64'];

/** A result, or a row of an input that was rejected. */
export type ExportRow = Omit<Result, 'state' | 'idem_key' | 'was' | TrailingField> & {
  state: ResultState | 'rejected';
  idem_key: string | null;
  /** Only an export with `changed` has `gone` and `unlisted`. */
  change?: Change | 'gone' | 'unlisted' | null;
  was?: JsonObject | null;
  /** With `files`, where the body was written. */
  file?: string | null;
  /** With `rows`, the page that the item is on. */
  page_url?: string;
  page_data?: JsonObject;
  /** The keys that `--fields` names of the `data` of the page in `found_on`. */
  found_on_data?: JsonObject;
} & { [Name in Exclude<TrailingField, 'change'>]?: Result[Name] | null };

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
  ...Object.fromEntries(TRAILING_FIELDS.map((name) => [name, null])),
});

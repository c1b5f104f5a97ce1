import type { Writable } from 'node:stream';
import type { Log } from './outage.ts';
import type { ResultState } from './records.ts';
import type { Environment } from './variables.ts';

export interface ConnectOptions {
  /** Where `REDIS_URL`, `DATABASE_URL`, `PROXY_URL` and a policy's `${NAME}` are read. The default is `process.env`. */
  env?: Environment;
  /** Takes outages and other events. The default writes warnings to stderr as JSON, or what `LOG_LEVEL` says. */
  log?: Log;
}

export interface ListOptions {
  /** The column that holds the URLs, where that cannot be found. */
  urlColumn?: string;
  /** The files' encoding, where it is not UTF-8 and they have no BOM. */
  encoding?: string;
}

export const EXPORT_FORMATS = ['jsonl', 'csv', 'parquet'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface ExportOptions extends ListOptions {
  /** A file, whose name decides the format; `.gz` compresses. The default is `stream`. */
  out?: string;
  /** The default is stdout. */
  stream?: Writable;
  format?: ExportFormat;
  state?: ResultState | 'rejected';
  fields?: string[];
  /** An input file: each of its rows comes back with its own columns and its result. */
  join?: string;
  /** A list in `data`: each of its items is a row, with the record's `meta` and `page_url`. */
  rows?: string;
  /** With `rows`, the fields that identify an item. The first item of each key is written, and `changed` compares items. */
  key?: string | string[];
  /** Only the new, changed and moved results, and then the earlier pages that are `gone` or `unlisted`. */
  changed?: boolean;
  /** Leaves out each page that is a copy of an earlier one, and tells `onWarning` how many. */
  unique?: boolean;
  /** A folder: each body is also written there, and the field `file` has its path within the folder. */
  files?: string;
  /** Stops the export, and leaves an earlier file at `out` as it was. */
  signal?: AbortSignal;
  /** Is told where the export holds less than was asked for. The default is the log. */
  onWarning?: (message: string) => void;
}

export interface LinksOptions extends Pick<ExportOptions, 'out' | 'stream' | 'format'> {
  /** Only the links whose URL failed. */
  broken?: boolean;
  /** The links that the crawl did not follow, each with the reason. */
  leftOut?: boolean;
}

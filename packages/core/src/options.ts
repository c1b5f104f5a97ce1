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

export interface ExportOptions extends ListOptions {
  /** A file, whose name decides the format; `.gz` compresses. The default is `stream`. */
  out?: string;
  /** The default is stdout. */
  stream?: Writable;
  format?: 'jsonl' | 'csv';
  state?: ResultState | 'rejected';
  fields?: string[];
  /** An input file: each of its rows comes back with its own columns and its result. */
  join?: string;
}

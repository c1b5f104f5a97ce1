import { SteadfetchError } from './errors.ts';

/** What messages and `Status.outage` call the archive. */
export const ARCHIVE_SERVICE = 'the archive';

export const isS3Url = (place: string): boolean => place.startsWith('s3://');

/** Where one compressed WARC record is. `archive` is the policy's `archive.to`, and `file` a name within it. */
export interface RecordLocation {
  archive: string;
  file: string;
  offset: number;
  length: number;
}

/** The archive cannot be written or read. It is no `ServiceError`, which callers take for an outage of Postgres or Redis. */
export class ArchiveError extends SteadfetchError {
  /** The store is down or busy. Otherwise a setting, a right or a file is wrong, and somebody must mend it. */
  readonly transient: boolean;
  readonly noCredentials: boolean;

  constructor(message: string, { transient = false, noCredentials = false } = {}) {
    super('unavailable', message);
    this.transient = transient;
    this.noCredentials = noCredentials;
  }
}

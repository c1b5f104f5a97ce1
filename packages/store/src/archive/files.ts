import type { RecordLocation } from '@steadfetch/core';
import type { Database } from '../database/database.ts';

export interface ArchiveFile {
  archive: string;
  file: string;
}

interface Url {
  run: number;
  seq: number;
}

/** Commits wait while a batch of bodies is removed. */
const BODIES_AT_ONCE = 100;
const IS_ABANDONED = 'worker is not null and worker not in (select id from steadfetch.live_workers)';

/** SQL for the length of the record of `row`, which has the `warc_` columns of `bodies`. */
export const recordLength = (row: string): string =>
  `coalesce(${row}.warc_length, (select record_length from steadfetch.archive_files where file = ${row}.warc_file))`;

/** SQL for the `RecordLocation` of the body of `row`, by its `digest` and `form`, if that is a large one. */
export const largeLocation = (row: string): string =>
  `(select json_build_object('archive', archive, 'file', warc_file, 'offset', warc_offset, 'length', ${recordLength('b')})
    from steadfetch.bodies b where ${row}.form like 'large %' and digest = ${row}.digest and form = ${row}.form)`;

/** The files that this installation has written to its archives. Each is recorded before its first byte is. */
export class ArchiveFiles {
  #installation?: string;

  constructor(private readonly db: Database) {}

  async installation(): Promise<string> {
    this.#installation ??= (await this.db.rows<{ id: string }>('select id from steadfetch.installation'))[0]?.id;
    return this.#installation as string;
  }

  /** `url` is given for a file that holds that URL's large body. */
  async add({ archive, file }: ArchiveFile, worker: string, url?: Url): Promise<void> {
    await this.db.rows(
      `insert into steadfetch.archive_files (file, archive, worker, run, seq) values ($1, $2, $3, $4, $5)
       on conflict do nothing`,
      [file, archive, worker, url?.run, url?.seq],
    );
  }

  /** Gives up a file whose write failed. It stays recorded, since the store may have it all the same. */
  async abandon(file: string): Promise<void> {
    await this.db.rows('update steadfetch.archive_files set worker = null where file = $1', [file]);
  }

  /** Seals the files that dead workers were writing, and returns them. With `url`, only those of its large body. */
  sealAbandoned(url?: Url): Promise<ArchiveFile[]> {
    return this.db.rows<ArchiveFile>(
      `update steadfetch.archive_files set worker = null
       where ${IS_ABANDONED} and ($1::int is null or (run = $1 and seq = $2)) returning archive, file`,
      [url?.run, url?.seq],
    );
  }

  /** Lets go of the bodies that no response has any more, and of the files of dead workers. */
  async releaseUnused(): Promise<void> {
    while ((await this.db.call<number>('remove_unused_bodies', BODIES_AT_ONCE)) > 0);
    await this.sealAbandoned();
  }

  /** The files that no body is in. Those that are sealed can never be needed again. */
  unused(alsoAbandoned: boolean): Promise<ArchiveFile[]> {
    return this.db.rows<ArchiveFile>(
      `select archive, file from steadfetch.archive_files f
       where (worker is null or ($1 and ${IS_ABANDONED}))
         and not exists (select from steadfetch.bodies where warc_file = f.file)
       order by archive, file`,
      [alsoAbandoned],
    );
  }

  /** Call this once the file has been removed. */
  async forget(file: string): Promise<void> {
    await this.db.rows('delete from steadfetch.archive_files where file = $1', [file]);
  }

  /** Whether any run has archived this large body. */
  async hasLarge(digest: string, form: string): Promise<boolean> {
    const sql = `select from steadfetch.bodies where digest = decode($1, 'hex') and form = $2`;
    return (await this.db.rows(sql, [digest, form])).length > 0;
  }

  /** Notes that a file holds this large body. The commit of its page then seals it. */
  async placeLarge(digest: string, form: string, { file, offset, length }: RecordLocation): Promise<void> {
    await this.db.rows(
      `update steadfetch.archive_files set digest = decode($2, 'hex'), form = $3, record_offset = $4, record_length = $5
       where file = $1`,
      [file, digest, form, offset, length],
    );
  }
}

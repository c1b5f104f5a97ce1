import { setTimeout as sleep } from 'node:timers/promises';
import type { RecordLocation } from '@steadfetch/core';
import type { Database } from '../database/database.ts';
import { ArchiveFiles } from './files.ts';

/** A record that waits in Postgres for its file. */
export interface WaitingRecord {
  id: number;
  record: Buffer;
}

/** Gives a waiting record from the worker's own memory, if it is there. */
type OwnRecord = (waiting: { seq: number; digest: string; form: string; length: number }) => Buffer | undefined;

const SMALL_TABLE = 256 << 10;
const VACUUM_TRIES = 5;
const VACUUM_WAIT_MS = 25;

/** The way of WARC records from their commit to a file. */
export class Archiving {
  readonly files: ArchiveFiles;

  constructor(private readonly db: Database) {
    this.files = new ArchiveFiles(db);
  }

  /** A run's name and archive, or null if none of its records wait. */
  async destination(run: number): Promise<{ name: string; archive: string } | null> {
    const [row] = await this.db.rows<{ name: string; archive: string }>(
      'select name, archive from steadfetch.runs where id = $1 and archive_bytes > 0',
      [run],
    );
    return row ?? null;
  }

  /** Takes the records of a run's next file, if one is due. They come in input order, which is how exports read them. */
  async begin(run: number, worker: string, own: OwnRecord = () => undefined): Promise<WaitingRecord[]> {
    const ids = await this.db.call<string[]>('begin_archiving', run, worker);
    const rows = await this.#read<Parameters<OwnRecord>[0]>(
      `seq, encode(digest, 'hex') as digest, form, octet_length(record) as length`,
      run,
      ids,
    );
    const records = new Map(rows.sort((a, b) => a.seq - b.seq).map((row) => [row.id, own(row)]));
    const lacking = [...records].flatMap(([id, record]) => (record ? [] : [id]));
    for (const { id, record } of await this.#read<WaitingRecord>('record', run, lacking)) records.set(id, record);
    return [...records].flatMap(([id, record]) => (record ? [{ id, record }] : []));
  }

  async #read<Row>(columns: string, run: number, ids: (string | number)[]): Promise<(Row & { id: number })[]> {
    if (ids.length === 0) return [];
    return this.db.rows<Row & { id: number }>(
      `select b.* from unnest($2::bigint[]) taken (id),
         lateral (select id, ${columns} from steadfetch.archive_backlog where run = $1 and id = taken.id limit 1) b`,
      [run, ids],
    );
  }

  /** `locations` are those of the records, in their order and in one file. */
  end(run: number, records: WaitingRecord[], locations: RecordLocation[]): Promise<void> {
    const offsets = Object.fromEntries(records.map(({ id }, i) => [id, locations[i]?.offset]));
    return this.db.call('end_archiving', run, locations[0]?.archive, locations[0]?.file, JSON.stringify(offsets));
  }

  /** Lets any worker take the records that this one could not write. */
  async giveBack(run: number, worker: string): Promise<void> {
    await this.db.rows('update steadfetch.archive_backlog set worker = null where run = $1 and worker = $2', [
      run,
      worker,
    ]);
  }

  /**
   * Frees the room of the records that have left. Autovacuum comes once a minute, by when a fast run has left a gigabyte.
   * The table's files are shortened only when no record waits, as that needs a lock which commits would wait for.
   */
  async vacuum(): Promise<void> {
    const vacuum = (option: string): Promise<void> =>
      this.db.script(`vacuum (skip_locked, ${option}) steadfetch.archive_backlog`);
    // A row is kept for as long as a statement that began before its removal is running, which is usually a moment.
    for (let tries = 0; tries < VACUUM_TRIES; tries++) {
      const [table] = await this.db.rows<{ in_use: boolean; bytes: number; row_bytes: number }>(
        `select exists (select from steadfetch.runs where closed_at is null and archive_bytes > 0) as in_use,
           pg_total_relation_size('steadfetch.archive_backlog') as bytes, pg_relation_size('steadfetch.archive_backlog') as row_bytes`,
      );
      if (!table || table.bytes < SMALL_TABLE) return;
      if (table.in_use) return vacuum('truncate false');
      // Only a rewrite shrinks the indexes, and it is quick where there is no row to copy.
      await vacuum(table.row_bytes === 0 ? 'full' : 'truncate');
      if (tries > 0) await sleep(VACUUM_WAIT_MS);
    }
  }
}

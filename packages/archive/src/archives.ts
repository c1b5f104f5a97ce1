import { randomBytes } from 'node:crypto';
import { ArchiveError, type Environment, type RecordLocation } from '@steadfetch/core';
import { Compressor } from './compressor.ts';
import { Folder } from './folder.ts';
import { RangeReader } from './range-reader.ts';
import { S3 } from './s3.ts';
import { s3SettingsOf } from './s3-settings.ts';
import type { Storage } from './storage.ts';
import { bodyOf, type Capture, infoRecord } from './warc.ts';

/** A name that no other file has, and that is safe in any folder and any URL. */
function newFileName(run: string): string {
  const label = run.replace(/^\W+|[^\w.-]+/g, '_').slice(0, 80);
  const time = new Date().toISOString().replace(/\D/g, '').slice(0, 14);
  return `${label}-${time}-${randomBytes(6).toString('hex')}.warc.gz`;
}

/** The archives that one process uses, each named by its `archive.to`. Their faults are thrown as `ArchiveError`. */
export class Archives {
  readonly #open = new Map<string, { storage: Storage; reader: RangeReader }>();
  readonly #compressor = new Compressor();

  constructor(private readonly env: Environment) {}

  /** The compressed record of a response. */
  record(capture: Capture): Promise<Buffer> {
    return this.#compressor.record(capture);
  }

  /** Writes a run's records as one new file, and says where each of them is. */
  async write(archive: string, run: string, records: Buffer[], signal?: AbortSignal): Promise<RecordLocation[]> {
    const file = newFileName(run);
    const info = infoRecord(file, run);
    await this.#at(archive).storage.write(file, Buffer.concat([info, ...records]), signal);
    let end = info.length;
    return records.map(({ length }) => {
      end += length;
      return { archive, file, offset: end - length, length };
    });
  }

  /** The body in one record. Ask for many at once, since neighbours are then read together. */
  async read({ archive, file, offset, length }: RecordLocation): Promise<Buffer> {
    const record = await this.#at(archive).reader.read(file, offset, length);
    return bodyOf(record).catch(() => {
      throw new ArchiveError(
        `${file} in the archive ${archive} is damaged at byte ${offset}. Put a good copy of it back, since results point into it.`,
      );
    });
  }

  /** Writes a small file, reads it and removes it. It is a valid WARC file, since a key may have no right to remove. */
  async check(archive: string, signal?: AbortSignal): Promise<void> {
    const { storage } = this.#at(archive);
    const file = newFileName('steadfetch-check');
    const info = infoRecord(file, 'a check of the archive');
    await storage.write(file, info, signal);
    try {
      await storage.read(file, 0, info.length);
    } finally {
      await storage.remove(file).catch(() => {});
    }
  }

  async close(): Promise<void> {
    for (const { storage } of this.#open.values()) storage.close?.();
    await this.#compressor.close();
  }

  #at(archive: string): { storage: Storage; reader: RangeReader } {
    let open = this.#open.get(archive);
    if (!open) {
      const storage = archive.startsWith('s3://')
        ? new S3(archive, s3SettingsOf(archive, this.env))
        : new Folder(archive);
      open = { storage, reader: new RangeReader(storage) };
      this.#open.set(archive, open);
    }
    return open;
  }
}

import { randomBytes } from 'node:crypto';
import {
  ArchiveError,
  type EncodedBody,
  type Environment,
  isS3Url,
  type LargeBody,
  type RecordLocation,
} from '@steadfetch/core';
import { Folder } from './folder.ts';
import { RangeReader } from './range-reader.ts';
import type { Storage } from './storage.ts';
import { type Capture, infoRecord, largeRecord, pageRecord } from './warc.ts';
import { bodyOf, largeBodyOf } from './warc-reader.ts';

/** A file that is about to be written for the run of this name. */
interface NewFile {
  archive: string;
  file: string;
  run: string;
}

interface Open {
  storage: Storage;
  reader: RangeReader;
}

const damaged = ({ archive, file, offset }: RecordLocation): ArchiveError =>
  new ArchiveError(
    `${file} in the archive ${archive} is damaged at byte ${offset}. Put a good copy of it back, since results point into it.`,
  );

/** The archives that one process uses, each named by its `archive.to`. Their faults are thrown as `ArchiveError`. */
export class Archives {
  readonly #open = new Map<string, Promise<Open>>();

  constructor(private readonly env: Environment) {}

  /** A name that no other file has, and that is safe in any folder and any URL. */
  newFileName(run: string, installation: string): string {
    const label = run.replace(/^\W+|[^\w.-]+/g, '_').slice(0, 80);
    const time = new Date().toISOString().replace(/\D/g, '').slice(0, 14);
    return `${label}-${time}-${installation}-${randomBytes(6).toString('hex')}.warc.gz`;
  }

  /** A page's compressed record. It holds `encoded` in the body's place, where that is given. */
  record(capture: Capture, body: Buffer, encoded?: EncodedBody): Promise<Buffer> {
    return pageRecord(capture, body, encoded);
  }

  /** Writes records as one new file, and says where each of them is. */
  async write({ archive, file, run }: NewFile, records: Buffer[], signal?: AbortSignal): Promise<RecordLocation[]> {
    const info = infoRecord(file, run);
    await (await this.#at(archive)).storage.write(file, Buffer.concat([info, ...records]), signal);
    let end = info.length;
    return records.map(({ length }) => {
      end += length;
      return { archive, file, offset: end - length, length };
    });
  }

  /** Streams one large body into a file of its own. */
  async writeLarge(
    { archive, file, run }: NewFile,
    capture: Capture,
    body: LargeBody,
    signal?: AbortSignal,
  ): Promise<RecordLocation> {
    const info = infoRecord(file, run);
    let length = 0;
    async function* chunks(): AsyncGenerator<Buffer> {
      yield info;
      for await (const chunk of largeRecord(capture, body)) {
        length += chunk.length;
        yield chunk;
      }
    }
    await (await this.#at(archive)).storage.write(file, { chunks: chunks(), size: body.size }, signal);
    return { archive, file, offset: info.length, length };
  }

  /** The body in one record. Ask for many at once, since neighbours are then read together. */
  async read(location: RecordLocation): Promise<Buffer> {
    const { archive, file, offset, length } = location;
    const record = await (await this.#at(archive)).reader.read(file, offset, length);
    return bodyOf(record).catch(() => {
      throw damaged(location);
    });
  }

  async *readLarge(location: RecordLocation): AsyncGenerator<Buffer> {
    const { archive, file, offset, length } = location;
    try {
      yield* largeBodyOf((await this.#at(archive)).storage.read(file, offset, length));
    } catch (error) {
      throw error instanceof ArchiveError ? error : damaged(location);
    }
  }

  async remove(archive: string, file: string): Promise<void> {
    await (await this.#at(archive)).storage.remove(file);
  }

  /** Writes a small file, reads it and removes it. It is a valid WARC file, since a key may have no right to remove. */
  async check(archive: string, signal?: AbortSignal): Promise<void> {
    const { storage, reader } = await this.#at(archive);
    const file = this.newFileName('steadfetch-check', 'none');
    const info = infoRecord(file, 'a check of the archive');
    await storage.write(file, info, signal);
    try {
      await reader.read(file, 0, info.length);
    } finally {
      await storage.remove(file).catch(() => {});
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#open.values()].map(async (open) => (await open).storage.close?.()));
  }

  #at(archive: string): Promise<Open> {
    const open = this.#open.get(archive) ?? this.#connect(archive);
    this.#open.set(archive, open);
    return open;
  }

  async #connect(archive: string): Promise<Open> {
    const storage = isS3Url(archive)
      ? new (await import('./s3.ts')).S3(archive, `the archive ${archive}`, this.env)
      : new Folder(archive);
    return { storage, reader: new RangeReader(storage) };
  }
}

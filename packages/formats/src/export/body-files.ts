import { randomBytes } from 'node:crypto';
import { constants } from 'node:fs';
import { access, lstat, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ArchiveError, messageOf, ServiceError, UsageError } from '@steadfetch/core';
import { LRUCache } from 'lru-cache';
import { inBatches } from './batches.ts';
import type { ExportRow } from './result-fields.ts';

/** How many files are written at once. */
const MOST_WRITES = 16;

interface FileDetails {
  content_disposition: string | null;
  /** Streams a body that is too large to be in its result. */
  largeBody?: () => AsyncIterable<Buffer>;
}

export async function prepareFolder(root: string): Promise<void> {
  try {
    await mkdir(root, { recursive: true });
    await access(root, constants.W_OK);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === 'EEXIST' || code === 'ENOTDIR' ? 'a file is in the way' : messageOf(error);
    throw new UsageError(`--files ${root} cannot be used as a folder: ${cause}; choose another`, { cause: error });
  }
}

/** Makes a folder. Returns false where a file or a symbolic link has its name: a link could lead anywhere. */
async function makeFolder(path: string): Promise<boolean> {
  await mkdir(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST') throw error;
  });
  return (await lstat(path)).isDirectory();
}

/** Renaming replaces a link at `name`, where a write would follow it. It also leaves no half-written body. */
async function replaceFile(folder: string, name: string, body: string | Buffer | AsyncIterable<Buffer>): Promise<void> {
  const temporary = join(folder, `.steadfetch-${randomBytes(6).toString('hex')}.part`);
  try {
    await writeFile(temporary, body, { flag: 'wx' });
    await rename(temporary, join(folder, name));
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** Writes each stored body as a file within `root`, and gives its row with the file's path from there as `file`. */
export async function* withFiles(
  rows: AsyncIterable<ExportRow>,
  root: string,
  detailsOf: (keys: string[]) => Promise<Map<string, FileDetails>>,
  warn?: (message: string) => void,
): AsyncGenerator<ExportRow> {
  // The table of media types is loaded only where it is needed.
  const [{ pathOf }, { default: pLimit }] = await Promise.all([import('./file-names.ts'), import('p-limit')]);
  let bodiless = 0;
  // Each stream has megabytes in flight.
  const oneAtATime = pLimit(1);
  const folders = new LRUCache<string, Promise<boolean>>({ max: 10_000, memoMethod: (path) => makeFolder(path) });

  async function save(row: ExportRow, details: FileDetails | undefined): Promise<ExportRow> {
    const whole = row.body_base64 === undefined ? row.body : Buffer.from(row.body_base64, 'base64');
    const body = whole ?? (row.change === 'gone' ? null : (details?.largeBody?.() ?? null));
    if (body === null) {
      if (row.state === 'ok' && row.change !== 'gone' && row.change !== 'unlisted') bodiless++;
      return { ...row, file: null };
    }
    const { folders: wanted, name } = pathOf(row, details?.content_disposition ?? undefined);
    // A name is unique in the whole export, so a file whose folder cannot be made can stand higher up.
    const made: string[] = [];
    try {
      for (const folder of wanted) {
        if (!(await folders.memo(join(root, ...made, folder)))) break;
        made.push(folder);
      }
      const write = (): Promise<void> => replaceFile(join(root, ...made), name, body);
      await (whole === null ? oneAtATime(write) : write());
    } catch (error) {
      if (error instanceof ArchiveError) throw error;
      throw new ServiceError(`--files ${root} cannot be written: ${messageOf(error)}`, { cause: error });
    }
    return { ...row, file: [...made, name].join('/') };
  }

  async function saveAll(batch: ExportRow[]): Promise<ExportRow[]> {
    const found = await detailsOf(batch.flatMap((row) => row.idem_key ?? []));
    const saving = batch.map((row) => save(row, found.get(row.idem_key ?? '')));
    // A failure is thrown only when no write is under way any more.
    await Promise.allSettled(saving);
    return Promise.all(saving);
  }

  for await (const batch of inBatches(rows, MOST_WRITES)) yield* await saveAll(batch);
  if (bodiless > 0) warn?.(`--files wrote no file for ${bodiless} of the pages, since only "store: body" keeps a body`);
}

import { createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { ArchiveError } from '@steadfetch/core';
import { MISSING_FILE, type Storage, type Streamed } from './storage.ts';

async function withFile<T>(file: string, flags: string, use: (handle: fs.FileHandle) => Promise<T>): Promise<T> {
  const handle = await fs.open(file, flags);
  try {
    return await use(handle);
  } finally {
    await handle.close();
  }
}

/** An archive in a folder, which every worker and reader must have at the same path. */
export class Folder implements Storage {
  constructor(private readonly folder: string) {}

  async write(name: string, content: Buffer | Streamed, signal?: AbortSignal): Promise<void> {
    const file = path.join(this.folder, name);
    const draft = `${file}.part`;
    try {
      await fs.mkdir(this.folder, { recursive: true });
      await withFile(draft, 'wx', async (handle) => {
        await fs.writeFile(handle, Buffer.isBuffer(content) ? content : content.chunks, { signal });
        await handle.sync();
      });
      await fs.rename(draft, file);
      // The new name outlasts a power cut only once the folder is on disk too. Windows cannot sync a folder.
      if (process.platform !== 'win32') await withFile(this.folder, 'r', (handle) => handle.sync());
    } catch (error) {
      await fs.rm(draft, { force: true }).catch(() => {});
      throw this.#failure('write to', error);
    }
  }

  async *read(name: string, offset: number, length: number): AsyncGenerator<Buffer> {
    try {
      const range = { start: offset, end: offset + length - 1, highWaterMark: Math.min(length, 1 << 20) };
      yield* createReadStream(path.join(this.folder, name), range);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw this.#failure('read', error);
      throw new ArchiveError(`the archive ${this.folder} has no file ${name} on this machine. ${MISSING_FILE}`);
    }
  }

  async remove(name: string): Promise<void> {
    try {
      // A folder that this machine lacks may still hold the file on another.
      await fs.access(this.folder);
      for (const file of [name, `${name}.part`]) await fs.rm(path.join(this.folder, file), { force: true });
    } catch (error) {
      throw this.#failure('remove files from', error);
    }
  }

  #failure(action: string, error: unknown): ArchiveError {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'EEXIST' || code === 'ENOTDIR' ? 'a file is in the way' : message.split(',', 1)[0];
    return new ArchiveError(
      `cannot ${action} the archive ${this.folder}: ${cause}. Check archive.to, and the folder's rights and free space.`,
    );
  }
}

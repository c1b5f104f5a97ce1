import fs from 'node:fs/promises';
import path from 'node:path';
import { ArchiveError } from '@steadfetch/core';
import { MISSING_FILE, type Storage } from './storage.ts';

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

  async write(name: string, bytes: Buffer, signal?: AbortSignal): Promise<void> {
    const file = path.join(this.folder, name);
    const draft = `${file}.part`;
    try {
      await fs.mkdir(this.folder, { recursive: true });
      await withFile(draft, 'wx', async (handle) => {
        await handle.writeFile(bytes, { signal });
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

  async read(name: string, offset: number, length: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafe(length);
    try {
      const file = path.join(this.folder, name);
      const { bytesRead } = await withFile(file, 'r', (handle) => handle.read(bytes, 0, length, offset));
      return bytes.subarray(0, bytesRead);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw this.#failure('read', error);
      throw new ArchiveError(`the archive ${this.folder} has no file ${name} on this machine. ${MISSING_FILE}`);
    }
  }

  async remove(name: string): Promise<void> {
    await fs.rm(path.join(this.folder, name)).catch((error: unknown) => {
      throw this.#failure('write to', error);
    });
  }

  #failure(action: string, error: unknown): ArchiveError {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'EEXIST' || code === 'ENOTDIR' ? 'a file is in the way' : message.split(',', 1)[0];
    return new ArchiveError(
      `cannot ${action} the archive ${this.folder}: ${cause}. Check archive.to, and the folder's rights and free space.`,
    );
  }
}

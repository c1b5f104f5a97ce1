import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { type Environment, messageOf, ServiceError } from '@steadfetch/core';
import envPaths from 'env-paths';
import { isRoot } from './account.ts';

/** A socket's path holds 103 bytes on macOS, and the longest name inside the folder takes 23 of them. */
const MAX_FOLDER_BYTES = 80;

const userDataDir = (): string => envPaths('steadfetch', { suffix: '' }).data;

export const dataDirOf = (env: Environment): string => path.resolve(env.STEADFETCH_DATA_DIR || userDataDir());

/** Holds the servers' data and sockets. Its mode is what closes them to other users. */
export const serversDirOf = (env: Environment): string => path.join(dataDirOf(env), 'servers');

/** Where `setup` puts conda environments. Root's are outside its home, which the account of Postgres cannot enter. */
export const programsDirOf = (env: Environment): string =>
  path.resolve(env.STEADFETCH_PROGRAMS_DIR || (isRoot() ? '/opt/steadfetch' : path.join(userDataDir(), 'programs')));

export function makePrivateFolder(folder: string): void {
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const stats = fs.lstatSync(folder);
    if (!stats.isDirectory()) throw new Error('it is a link');
    if (stats.uid !== process.getuid?.()) throw new Error('it belongs to another user');
    if (stats.mode & 0o077) fs.chmodSync(folder, 0o700);
  } catch (cause) {
    throw new ServiceError(
      `cannot use ${folder} (${messageOf(cause)}); set STEADFETCH_DATA_DIR to a folder of your own, with a short path`,
      { cause },
    );
  }
}

/** A path to the folder that leaves room for a socket's name, the same for every command. */
export function shortPathTo(folder: string): string {
  if (Buffer.byteLength(folder) <= MAX_FOLDER_BYTES) return folder;
  const links = `/tmp/steadfetch-${process.getuid?.()}`;
  makePrivateFolder(links);
  const link = path.join(links, createHash('sha256').update(folder).digest('hex').slice(0, 24));
  try {
    fs.symlinkSync(folder, link);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
  return link;
}

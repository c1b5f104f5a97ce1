import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { type Environment, messageOf, ServiceError } from '@steadfetch/core';
import { dataDirOf } from './folders.ts';

function createOnce(file: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${process.pid}`;
  fs.writeFileSync(draft, randomBytes(32).toString('base64url'), { mode: 0o600, flag: 'wx' });
  try {
    // Of two dashboards that start together, only one can make the link, and neither sees a half-written file.
    fs.linkSync(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    fs.rmSync(draft);
  }
}

/** The token of a dashboard that was given none. It is made once, and kept in the data folder for its owner alone. */
export function storedToken(env: Environment): string {
  const file = path.join(dataDirOf(env), 'dashboard-token');
  try {
    if (!fs.existsSync(file)) createOnce(file);
    const { uid, mode } = fs.statSync(file);
    // Windows has neither owners' ids nor these modes.
    if (process.getuid && (uid !== process.getuid() || mode & 0o077)) throw new Error('other users can read it');
    const token = fs.readFileSync(file, 'utf8').trim();
    if (token === '') throw new Error('it is empty');
    return token;
  } catch (cause) {
    throw new ServiceError(
      `cannot keep the dashboard's token in ${file} (${messageOf(cause)}); remove that file if it exists, or set STEADFETCH_TOKEN`,
      { cause },
    );
  }
}

// One keeper serves a folder. The lock is a link, `keeper.N`, to the socket of its holder: the highest N counts, and it
// is held for as long as that socket answers. A dead holder's link is never replaced, which two processes could both
// do. It is outbid with N + 1, which only one of them can create.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';

const LINK = /^keeper\.(\d+)$/;
const NOBODY_LISTENS = new Set(['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'ENOTSOCK']);

const generations = (folder: string): number[] =>
  fs.readdirSync(folder).flatMap((name) => (LINK.test(name) ? [Number(LINK.exec(name)?.[1])] : []));

const newest = (folder: string): number => Math.max(0, ...generations(folder));

/** null: nobody listens there. */
export async function dial(socketPath: string): Promise<net.Socket | null> {
  const socket = net.connect({ path: socketPath }).on('error', () => socket.destroy());
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (NOBODY_LISTENS.has((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
}

export async function answers(socketPath: string): Promise<boolean> {
  const socket = await dial(socketPath);
  socket?.destroy();
  return socket !== null;
}

export const dialKeeper = (folder: string): Promise<net.Socket | null> =>
  dial(path.join(folder, `keeper.${newest(folder)}`));

/** Makes `listener` the keeper of the current folder. Returns its socket's name, or null if there is a keeper. */
export async function takeLock(listener: net.Server): Promise<string | null> {
  const last = newest('.');
  if (await answers(`keeper.${last}`)) return null;
  const socket = `${randomBytes(6).toString('hex')}.sock`;
  await once(listener.listen({ path: socket }), 'listening');
  const lock = `keeper.${last + 1}`;
  try {
    fs.symlinkSync(socket, lock);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return null;
    throw error;
  }
  // A process that slept through two keepers can create a link that the second one had already cleared away.
  if (newest('.') !== last + 1) return null;
  for (const old of generations('.').filter((generation) => generation <= last)) {
    fs.rmSync(fs.readlinkSync(`keeper.${old}`), { force: true });
    fs.rmSync(`keeper.${old}`);
  }
  return socket;
}

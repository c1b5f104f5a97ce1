import { randomBytes } from 'node:crypto';
import { constants, createWriteStream, rmSync } from 'node:fs';
import { access, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PassThrough, pipeline as pipe, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { messageOf, ServiceError, UsageError } from '@steadfetch/core';

export type Chunks = AsyncIterable<string | Uint8Array>;

const CLOSED = new Set(['EPIPE', 'ECONNRESET', 'ERR_STREAM_DESTROYED']);
const isClosedPipe = (error: unknown): boolean => CLOSED.has((error as NodeJS.ErrnoException).code ?? '');

/** Writes at the reader's pace and leaves the stream open. Stops when the reader has gone. */
export async function toStream(chunks: Chunks, stream: Writable): Promise<void> {
  // A failed write reports to its callback and, later, as an event, so the listener stays after a failure.
  const ignore = (): void => {};
  stream.on('error', ignore);
  try {
    for await (const chunk of chunks) {
      const failure = await new Promise<Error | 'closed' | null | undefined>((resolve) => {
        const closed = (): void => resolve('closed');
        stream.once('close', closed).write(chunk, (error) => {
          stream.off('close', closed);
          resolve(error);
        });
      });
      if (failure === 'closed' || (failure && isClosedPipe(failure))) return;
      if (failure) throw new ServiceError(`the output cannot be written: ${failure.message}`, { cause: failure });
    }
  } finally {
    if (!stream.errored && !stream.destroyed) stream.off('error', ignore);
  }
}

interface Target {
  path: string;
  /** False for a FIFO or a device, which is written to where it is. */
  replace: boolean;
  mode?: number;
}

export async function targetOf(out: string): Promise<Target> {
  const stats = await stat(out).catch(() => undefined);
  if (stats?.isDirectory() || /(?:^|\/)$/.test(out)) {
    throw new UsageError(`--out "${out}" is a folder; name a file, such as ${join(out, 'results.csv')}`);
  }
  const replace = !stats || (stats.isFile() && !/^\/(?:dev\/(?:fd\/|std)|proc\/)/.test(out));
  const path = stats && replace ? await realpath(out) : out;
  const refuse = (why: string) => (): never => {
    throw new UsageError(`--out ${out}: ${why}`);
  };
  if (stats) await access(path, constants.W_OK).catch(refuse('the file is read-only; choose another name'));
  if (replace) {
    await access(`${dirname(path)}/`).catch(refuse(`there is no folder ${dirname(path)}; create it first`));
    await access(dirname(path), constants.W_OK).catch(refuse('its folder cannot be written to; choose another'));
  }
  return { path, replace, mode: stats && stats.mode & 0o777 };
}

/** Whether `out` is a plain file or would become one, unlike stdout, a FIFO or a device. */
export const namesPlainFile = async (out: string): Promise<boolean> => out !== '-' && (await targetOf(out)).replace;

const isReplacedFile = async (out: string): Promise<boolean> =>
  (await stat(out).catch(() => undefined)) !== undefined && namesPlainFile(out);

/** The name for results that must not replace `out`: `pages.partial.csv`. Undefined if there is no such file. */
export async function partialNameOf(out: string, exists = isReplacedFile): Promise<string | undefined> {
  return (await exists(out)) ? out.replace(/(?:(?<=[^/])\.[^./]+(?:\.gz)?)?$/i, '.partial$&') : undefined;
}

/** zlib stops after each chunk until this thread is free, so with small ones the two would take turns. */
const GZIP = { chunkSize: 256 << 10, writableHighWaterMark: 4 << 20 };

const isGzipName = (out: string): boolean => /\.gz$/i.test(out);

/** The bytes of the file `out`. */
export async function* bytesOf(chunks: Chunks, out: string): AsyncGenerator<Uint8Array> {
  // An error of the source destroys the last stream, and so is thrown from here.
  yield* pipe(chunks, isGzipName(out) ? createGzip(GZIP) : new PassThrough(), () => {});
}

/** Writes under a temporary name and renames, so that `out` is whole or as it was. */
export async function toFile(chunks: Chunks, out: string): Promise<void> {
  const { path, replace, mode } = await targetOf(out);
  const written = replace ? join(dirname(path), `.steadfetch-${randomBytes(6).toString('hex')}.part`) : path;
  const discard = (): void => rmSync(written, { force: true });
  // A lost database connection has the same codes as a closed pipe, and must not pass for one.
  let sourceError: unknown;
  async function* source(): AsyncGenerator<string | Uint8Array> {
    try {
      yield* chunks;
    } catch (error) {
      sourceError = error;
      throw error;
    }
  }
  const file = createWriteStream(written, { mode });
  const closed = new Promise<void>((resolve) => file.once('close', resolve));
  if (replace) process.once('exit', discard);
  try {
    await (isGzipName(out) ? pipeline(source, createGzip(GZIP), file) : pipeline(source, file));
    if (replace) await rename(written, path);
  } catch (error) {
    await closed;
    if (replace) await rm(written, { force: true });
    if (sourceError) throw sourceError;
    if (!isClosedPipe(error)) throw new ServiceError(`${out} cannot be written: ${messageOf(error)}`, { cause: error });
  } finally {
    process.off('exit', discard);
  }
}

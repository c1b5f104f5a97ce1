// The archive's code is loaded only when a run has one.
import type { Archives } from '@steadfetch/archive';
import { ArchiveError, type Environment, type RecordLocation, UsageError } from '@steadfetch/core';
import type { ArchivedBody, Body } from '@steadfetch/store';

/** One process's use of archives. */
export class ArchiveAccess {
  #open?: Promise<Archives>;
  #readers?: Promise<[typeof import('@steadfetch/archive'), typeof import('@steadfetch/content')]>;

  constructor(private readonly env: Environment) {}

  open(): Promise<Archives> {
    this.#open ??= import('@steadfetch/archive').then(({ Archives }) => new Archives(this.env));
    return this.#open;
  }

  /** A body as Postgres would hold it: its text is worked out from its bytes, just as when it was fetched. */
  async read({ source, content_type, charset }: ArchivedBody): Promise<Body> {
    this.#readers ??= Promise.all([import('@steadfetch/archive'), import('@steadfetch/content')]);
    const [{ bodyOf }, { Page }] = await this.#readers;
    const body = await (Buffer.isBuffer(source) ? bodyOf(source) : (await this.open()).read(source));
    const headers = { 'content-type': content_type ?? undefined };
    return new Page('about:blank', { type: 'answer', status: 200, headers, body }, charset).stored();
  }

  async *readLarge(location: RecordLocation): AsyncGenerator<Buffer> {
    yield* (await this.open()).readLarge(location);
  }

  /**
   * Tries an archive before a run relies on it, and returns warnings. A wrong bucket, key or folder is an error. A store
   * that is down is one too, except for a run that has begun, which waits for it as it would have in mid-run.
   */
  async check(to: string, { begun, writesHere }: { begun: boolean; writesHere: boolean }): Promise<string[]> {
    try {
      await (await this.open()).check(to);
      return [];
    } catch (error) {
      if (!(error instanceof ArchiveError)) throw error;
      if (error.noCredentials && !writesHere)
        return [`the archive ${to} was not checked, as there are no AWS credentials here; the workers need them`];
      if (!error.transient) throw new UsageError(error.message);
      if (!begun) throw error;
      return [error.message];
    }
  }

  async close(): Promise<void> {
    await (await this.#open)?.close();
  }
}

/** A file's bytes as a stream. `size` is near enough to plan an upload by. */
export interface Streamed {
  chunks: AsyncIterable<Uint8Array>;
  size: number;
}

/** A place that keeps files which never change. Every method throws `ArchiveError`. */
export interface Storage {
  /** When this resolves the file is durable. Until then no reader sees a part of it. */
  write(name: string, content: Buffer | Streamed, signal?: AbortSignal): Promise<void>;
  /** Gives fewer bytes if the file ends sooner. */
  read(name: string, offset: number, length: number): AsyncIterable<Buffer>;
  /** Removes a file if it is there, and whatever an unfinished write of it has left. */
  remove(name: string): Promise<void>;
  close?(): void;
}

export const MISSING_FILE = 'Put it back, since results point into it.';

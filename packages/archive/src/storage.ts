/** A place that keeps files which never change. Every method throws `ArchiveError`. */
export interface Storage {
  /** When this resolves the file is durable. Until then no reader sees a part of it. */
  write(name: string, bytes: Buffer, signal?: AbortSignal): Promise<void>;
  /** Gives fewer bytes if the file ends sooner. */
  read(name: string, offset: number, length: number): Promise<Buffer>;
  remove(name: string): Promise<void>;
  close?(): void;
}

export const MISSING_FILE = 'Put it back, since results point into it.';

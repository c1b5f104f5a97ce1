import { Download } from '@steadfetch/transport';
import { LRUCache } from 'lru-cache';
import type { JobAttempt } from './attempt.ts';

const MOST_KEPT = 64;
const MOST_BYTES_IN_MEMORY = 64 << 20;
const KEPT_MS = 10 * 60_000;

const keyOf = ({ job }: JobAttempt): string => `${job.run} ${job.seq}`;

/** Keeps unfinished downloads while their URLs back off. A retry that comes to this worker goes on from there. */
export class Downloads {
  readonly #kept = new LRUCache<string, Download>({
    max: MOST_KEPT,
    maxSize: MOST_BYTES_IN_MEMORY,
    sizeCalculation: (download) => (download.isSpooled ? 1 : Math.min(download.size, MOST_BYTES_IN_MEMORY)),
    ttl: KEPT_MS,
    ttlAutopurge: true,
    dispose: (download, _, reason) => reason !== 'delete' && download.clear(),
  });

  /** `closed` says that the worker has stopped. */
  constructor(closed: AbortSignal) {
    closed.addEventListener('abort', () => {
      for (const download of this.#kept.values()) download.clear();
    });
  }

  /** Gives an attempt its download, if it reads a body. */
  open(attempt: JobAttempt): void {
    if (attempt.read !== 'whole') return;
    const kept = this.#kept.size > 0 ? this.#kept.get(keyOf(attempt)) : undefined;
    if (kept) this.#kept.delete(keyOf(attempt));
    attempt.download = kept ?? new Download();
  }

  /** Takes the download of an attempt whose URL will be tried again. */
  keep(attempt: JobAttempt): void {
    const { download } = attempt;
    if (!download?.size || !download.canResume || attempt.runtime.aborted.aborted) return;
    this.#kept.set(keyOf(attempt), download);
    attempt.download = undefined;
  }
}

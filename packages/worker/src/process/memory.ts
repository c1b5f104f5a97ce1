/** When one process holds more bytes of large bodies than this, its downloads pause. */
const MOST_BYTES = 64 << 20;
/** This much of every body passes regardless, so that large pages do not hold up small ones. */
const FREE_BYTES = 128 << 10;

/** One job's part of the memory. */
export interface BodyShare {
  /** Counts a piece of a body. The download pauses while the promise is pending. */
  hold(bytes: number): Promise<void> | undefined;
  /** How long its downloads have been paused in all. */
  pausedMs: number;
  /** Called when the job has been committed, and its bodies can be let go. */
  free(): void;
}

/**
 * Bounds a worker's memory by the bytes that are fetched and not yet stored. The oldest large body is never paused, so
 * that one always gets through. It stays the oldest until it is committed, so bodies cannot pile up behind Postgres.
 */
export class BodyMemory {
  #bytes = 0;
  /** The shares that hold large bodies, oldest first, with the functions that wake their paused downloads. */
  readonly #holders = new Map<BodyShare, (() => void)[]>();

  share(): BodyShare {
    let mine = -FREE_BYTES;
    const share: BodyShare = {
      pausedMs: 0,
      hold: (bytes) => {
        mine += bytes;
        if (mine <= 0) return;
        this.#bytes += Math.min(bytes, mine);
        const paused = this.#holders.get(share) ?? [];
        this.#holders.set(share, paused);
        if (this.#bytes <= MOST_BYTES || this.#holders.keys().next().value === share) return;
        const since = performance.now();
        return new Promise<void>((wake) => paused.push(wake)).then(() => {
          share.pausedMs += performance.now() - since;
        });
      },
      free: () => {
        if (mine <= 0) return;
        this.#bytes -= mine;
        mine = -FREE_BYTES;
        this.#holders.delete(share);
        this.#wake();
      },
    };
    return share;
  }

  #wake(): void {
    for (const paused of this.#holders.values()) {
      for (const wake of paused.splice(0)) wake();
      if (this.#bytes > MOST_BYTES) return;
    }
  }
}

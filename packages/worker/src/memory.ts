/** The bytes of large bodies that one process holds at once, beyond which all downloads but the oldest pause. */
const MOST_BYTES = 64 << 20;
/** This much of every body passes regardless, so that large pages do not hold up small ones. */
const FREE_BYTES = 128 << 10;

export interface BodyShare {
  /** Counts a piece of a body. The download pauses while the promise is pending. */
  hold(bytes: number): Promise<void> | undefined;
  /** A download has ended, though its bytes are still held. */
  rest(): void;
  free(): void;
}

/** Bounds a worker's memory by the bytes that are fetched and not yet stored. */
export class BodyMemory {
  #bytes = 0;
  /** Large downloads, oldest first, with the function that wakes each if it is paused. */
  readonly #downloads = new Map<BodyShare, (() => void) | null>();

  share(): BodyShare {
    let mine = -FREE_BYTES;
    const share: BodyShare = {
      hold: (bytes) => {
        mine += bytes;
        if (mine <= 0) return;
        this.#bytes += Math.min(bytes, mine);
        if (!this.#downloads.has(share)) this.#downloads.set(share, null);
        if (this.#bytes <= MOST_BYTES || this.#downloads.keys().next().value === share) return;
        // A rendered page has several downloads on one share.
        const others = this.#downloads.get(share);
        return new Promise((wake) =>
          this.#downloads.set(share, () => {
            others?.();
            wake();
          }),
        );
      },
      rest: () => {
        this.#downloads.get(share)?.();
        if (this.#downloads.delete(share)) this.#wake();
      },
      free: () => {
        if (mine <= 0) return;
        this.#bytes -= mine;
        mine = -FREE_BYTES;
        this.#downloads.delete(share);
        this.#wake();
      },
    };
    return share;
  }

  #wake(): void {
    for (const [share, wake] of this.#downloads) {
      wake?.();
      this.#downloads.set(share, null);
      if (this.#bytes > MOST_BYTES) return;
    }
  }
}

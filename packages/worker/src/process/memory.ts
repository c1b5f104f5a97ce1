/** When one process holds more bytes of large bodies than this, its downloads pause. */
const MOST_BYTES = 64 << 20;
/** This much of every body passes regardless, so that large pages do not hold up small ones. */
const FREE_BYTES = 64 << 10;

/** One job's part of the memory. */
export interface BodyShare {
  /** Asks for room for a piece of a body. The download pauses while the promise is pending. */
  hold(bytes: number): Promise<void> | undefined;
  /** How long its downloads have been paused in all. */
  pausedMs: number;
  /** Called when the job has been committed, and its bodies can be let go. */
  free(): void;
}

/** What one job holds beyond `FREE_BYTES`, and the pieces for which it waits. */
interface Holder {
  bytes: number;
  pieces: { bytes: number; wake(): void }[];
}

/**
 * Bounds a worker's memory by the bytes that are fetched and not yet stored. The oldest large body is never paused, so
 * that one always gets through. It stays the oldest until it is committed, so bodies cannot pile up behind Postgres.
 */
export class BodyMemory {
  #bytes = 0;
  #paused = 0;
  /** Oldest first. */
  readonly #holders = new Set<Holder>();

  /** How many downloads are paused. */
  get paused(): number {
    return this.#paused;
  }

  share(): BodyShare {
    const holder: Holder = { bytes: 0, pieces: [] };
    let free = FREE_BYTES;
    const share: BodyShare = {
      pausedMs: 0,
      hold: (size) => {
        const bytes = size - free;
        free = Math.max(0, -bytes);
        if (bytes <= 0) return;
        this.#holders.add(holder);
        if (this.#admit(holder, bytes)) return;
        const since = performance.now();
        this.#paused++;
        return new Promise<void>((wake) => holder.pieces.push({ bytes, wake })).then(() => {
          share.pausedMs += performance.now() - since;
        });
      },
      free: () => {
        free = FREE_BYTES;
        if (!this.#holders.delete(holder)) return;
        this.#bytes -= holder.bytes;
        this.#paused -= holder.pieces.splice(0).length;
        holder.bytes = 0;
        this.#wake();
      },
    };
    return share;
  }

  #admit(holder: Holder, bytes: number): boolean {
    if (this.#bytes + bytes > MOST_BYTES && this.#holders.values().next().value !== holder) return false;
    this.#bytes += bytes;
    holder.bytes += bytes;
    return true;
  }

  #wake(): void {
    for (const holder of this.#holders) {
      if (this.#paused === 0) return;
      for (let [piece] = holder.pieces; piece; [piece] = holder.pieces) {
        if (!this.#admit(holder, piece.bytes)) return;
        this.#paused--;
        holder.pieces.shift()?.wake();
      }
    }
  }
}

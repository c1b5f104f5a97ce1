interface Slots {
  taken: number;
  limit: number;
  waiters: Set<() => void>;
}

/** A semaphore for each key. The limit comes with each call, because a policy can change while requests wait. */
export class KeyedSemaphore {
  readonly #slots = new Map<string, Slots>();

  /** Resolves to false if no slot came free within `timeoutMs`. */
  acquire(key: string, limit: number, timeoutMs: number): true | Promise<boolean> {
    const slots = this.#slots.get(key) ?? { taken: 0, limit, waiters: new Set() };
    this.#slots.set(key, slots);
    slots.limit = limit;
    wakeWaiters(slots);
    if (slots.taken < limit) {
      slots.taken++;
      return true;
    }
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve(!slots.waiters.delete(wake)), timeoutMs);
      const wake = (): void => {
        clearTimeout(timer);
        resolve(true);
      };
      slots.waiters.add(wake);
    });
  }

  release(key: string): void {
    const slots = this.#slots.get(key) as Slots;
    slots.taken--;
    wakeWaiters(slots);
    if (slots.taken === 0) this.#slots.delete(key);
  }
}

function wakeWaiters(slots: Slots): void {
  for (const wake of slots.waiters) {
    if (slots.taken >= slots.limit) return;
    slots.waiters.delete(wake);
    slots.taken++;
    wake();
  }
}

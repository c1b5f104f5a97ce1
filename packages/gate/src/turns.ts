interface Queue {
  taken: number;
  limit: number;
  waiting: Set<() => void>;
}

/** Lets no more of this process's requests ask for a gate than it could admit, so the rest wait without a round trip. */
export class Turns {
  readonly #queues = new Map<string, Queue>();

  /** False if no turn came within `patienceMs`. */
  take(gate: string, limit: number, patienceMs: number): true | Promise<boolean> {
    const queue = this.#queues.get(gate) ?? { taken: 0, limit, waiting: new Set() };
    this.#queues.set(gate, queue);
    this.setLimit(gate, limit);
    if (queue.taken < queue.limit) {
      queue.taken++;
      return true;
    }
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        queue.waiting.delete(grant);
        resolve(false);
      }, patienceMs);
      const grant = (): void => {
        clearTimeout(timer);
        resolve(true);
      };
      queue.waiting.add(grant);
    });
  }

  give(gate: string): void {
    const queue = this.#queues.get(gate) as Queue;
    queue.taken--;
    this.setLimit(gate, queue.limit);
    if (queue.taken === 0) this.#queues.delete(gate);
  }

  private setLimit(gate: string, limit: number): void {
    const queue = this.#queues.get(gate) as Queue;
    queue.limit = limit;
    for (const grant of queue.waiting) {
      if (queue.taken >= limit) return;
      queue.waiting.delete(grant);
      queue.taken++;
      grant();
    }
  }
}

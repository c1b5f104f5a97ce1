import { within } from '@steadfetch/core';
import { LRUCache } from 'lru-cache';

export interface Answer<Value> {
  value: Value;
  /** Null where it is as good as live. */
  ageSeconds: number | null;
}

interface Entry {
  last?: { value: unknown; at: number; tookMs: number };
  working?: Promise<void>;
  /** Why the latest try failed, until a request has been told. */
  failure?: unknown;
}

const WAIT_MS = 600;
/** An answer that takes longer than this is kept for ten times as long as it took, to spare the database. */
const CHEAP_MS = 150;

/** Lets a page answer in time whatever its queries cost: a slow one goes on, and a later request gets its answer. */
export class Recent {
  readonly #entries = new LRUCache<string, Entry>({ max: 500, ttl: 600_000 });

  /** Null while the first answer is still being worked out. */
  async get<Value>(key: unknown[], work: () => Promise<Value>, waitMs = WAIT_MS): Promise<Answer<Value> | null> {
    const name = JSON.stringify(key);
    const entry = this.#entries.get(name) ?? {};
    this.#entries.set(name, entry);
    const asked = performance.now();
    const before = entry.last;
    if (!before || before.tookMs < CHEAP_MS || asked - before.at > 10 * before.tookMs) {
      entry.working ??= work()
        .then((value) => {
          entry.last = { value, at: performance.now(), tookMs: performance.now() - asked };
        })
        .catch((error) => {
          entry.failure = error;
        })
        .finally(() => (entry.working = undefined));
      await within(waitMs, entry.working);
    }
    const { failure } = entry;
    entry.failure = undefined;
    if (failure) throw failure;
    if (!entry.last) return null;
    const age = (performance.now() - entry.last.at) / 1000;
    return { value: entry.last.value as Value, ageSeconds: age > 2 ? age : null };
  }

  clear(): void {
    this.#entries.clear();
  }
}

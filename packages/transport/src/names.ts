import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { LRUCache } from 'lru-cache';

/** Cached and merged look-ups: `getaddrinfo` has few threads, and cannot be cancelled. */
export class Names {
  readonly #known = new LRUCache<string, Promise<LookupAddress[]>>({ max: 4096, ttl: 60_000 });

  /** IPv4 comes first, because a machine's IPv6 is the more likely to lead nowhere. */
  resolve(hostname: string): Promise<LookupAddress[]> {
    let addresses = this.#known.get(hostname);
    if (!addresses) {
      addresses = lookup(hostname, { all: true }).then((found) => found.sort((a, b) => a.family - b.family));
      addresses.catch(() => this.#known.delete(hostname));
      this.#known.set(hostname, addresses);
    }
    return addresses;
  }
}

/** Whether this machine can resolve the name right now. */
export const resolves = (hostname: string): Promise<boolean> =>
  lookup(hostname).then(
    () => true,
    () => false,
  );

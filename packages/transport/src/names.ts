import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { LRUCache } from 'lru-cache';

async function addressesOf(hostname: string): Promise<LookupAddress[]> {
  try {
    // IPv4 comes first, because a machine's IPv6 is the more likely to lead nowhere.
    return (await lookup(hostname, { all: true })).sort((a, b) => a.family - b.family);
  } catch (error) {
    // With no file descriptor left, `getaddrinfo` says that the name does not exist. This throws the real cause.
    closeSync(openSync(devNull, 'r'));
    throw error;
  }
}

/** Cached and merged look-ups: `getaddrinfo` has few threads, and cannot be cancelled. */
export class Names {
  readonly #known = new LRUCache<string, Promise<LookupAddress[]>>({ max: 4096, ttl: 60_000 });

  resolve(hostname: string): Promise<LookupAddress[]> {
    let addresses = this.#known.get(hostname);
    if (!addresses) {
      addresses = addressesOf(hostname);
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

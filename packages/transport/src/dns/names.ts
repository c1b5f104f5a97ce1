import type { LookupAddress } from 'node:dns';
import { lookup as systemLookup } from 'node:dns/promises';
import { UsageError } from '@steadfetch/core';
import { LRUCache } from 'lru-cache';
import { waitUpTo } from '../timing/clock.ts';
import { addressesOf } from './addresses.ts';
import { type Lookup, NameServers, parseServers, SILENT, systemServers } from './name-servers.ts';
import { candidatesFor, HOSTS_FILE, parseHosts, parseSearchList, RESOLV_CONF, watched } from './system-files.ts';

export interface NamesOptions {
  /** The value of `STEADFETCH_DNS`: name servers to ask in place of the system's. */
  servers?: string;
  hostsFile?: string;
  resolvConf?: string;
}

const MAX_NAMES = 20_000;
/** An answer is kept for its TTL within these bounds. The lower lets robots.txt and the page share one look-up. */
const [SHORTEST_TTL_SECONDS, LONGEST_TTL_SECONDS] = [2, 3600];
const LOOKUP_MS = 10_000;
/**
 * A request holds a worker's slot while it waits, so it waits less long than the look-up lasts, and only briefly for a
 * name that was silent before. An answer that comes later is cached for the next attempt.
 */
const [FIRST_WAIT_MS, LATER_WAIT_MS] = [5000, 1000];
const PROBE_MS = 2000;
const RECENT_NAMES = 3;

const found = (addresses: LookupAddress[]): Lookup => ({
  type: 'found',
  addresses: addresses.toSorted((a, b) => a.family - b.family),
  ttlSeconds: 60,
});

const LOOPBACK = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

/**
 * The system may know names that DNS does not: by multicast, or on macOS and Windows through a VPN's own servers. It may
 * also have a resolver where no name server listens.
 */
const systemMayKnow = (name: string, { type, code }: Exclude<Lookup, { type: 'found' }>): boolean =>
  type === 'failed' ? code === 'ECONNREFUSED' : process.platform !== 'linux' || /^[^.]+(\.local)?$/.test(name);

/** Resolves host names as the system does, but any number at once, with look-ups merged and answers cached. */
export class Names {
  /** The last few names that a name server gave addresses for, the newest first. */
  recent: string[] = [];
  /** How many look-ups have given addresses from a name server. */
  successes = 0;
  readonly #chosenServers: string[] | null;
  readonly #hosts;
  readonly #config;
  readonly #servers = new NameServers([]);
  readonly #answers = new LRUCache<string, Lookup>({ max: MAX_NAMES, ttl: 1000 });
  readonly #silent = new LRUCache<string, true>({ max: MAX_NAMES, ttl: 300_000 });
  readonly #pending = new Map<string, Promise<Lookup>>();

  constructor({ servers, hostsFile = HOSTS_FILE, resolvConf = RESOLV_CONF }: NamesOptions = {}) {
    this.#chosenServers = servers ? parseServers(servers) : null;
    if (servers && !this.#chosenServers)
      throw new UsageError(`STEADFETCH_DNS is "${servers}"; list IP addresses, such as 10.0.0.2,127.0.0.1:5353`);
    this.#hosts = watched(hostsFile, parseHosts);
    this.#config = watched(resolvConf, (text) => {
      const addresses = this.#chosenServers ?? systemServers();
      this.#servers.use(addresses);
      return { ...parseSearchList(text), addresses };
    });
  }

  async resolve(hostname: string): Promise<Lookup> {
    const name = hostname.toLowerCase();
    const bare = name.replace(/\.$/, '');
    const listed = this.#hosts().get(bare) ?? (/(^|\.)localhost$/.test(bare) ? LOOPBACK : undefined);
    const known = this.#answers.get(name) ?? (listed && found(listed));
    if (known) return known;

    const pending = this.#pending.get(name) ?? this.#begin(name);
    const lookup = await waitUpTo(this.#silent.has(name) ? LATER_WAIT_MS : FIRST_WAIT_MS, pending);
    if (!lookup) this.#silent.set(name, true);
    return lookup ?? SILENT;
  }

  /** Puts the address that took a connection first, so that the next connection does not wait for a dead one. */
  prefer(hostname: string, address: string | undefined): void {
    const known = this.#answers.peek(hostname);
    if (known?.type !== 'found' || known.addresses[0]?.address === address) return;
    known.addresses = known.addresses.toSorted((a, b) => Number(b.address === address) - Number(a.address === address));
  }

  /** Whether the name servers give addresses for any of these names right now. No cache is used. */
  async anyResolves(names: string[]): Promise<boolean> {
    const servers = new NameServers(this.#config().addresses);
    const probes = names.map(async (name) => {
      if ((await this.#search(servers, name, () => {})).type !== 'found') throw new Error(`${name} does not resolve`);
      return true;
    });
    const any = Promise.any(probes).catch(() => false);
    return (await waitUpTo(PROBE_MS, any).finally(() => servers.close())) ?? false;
  }

  close(): void {
    this.#servers.close();
  }

  #begin(name: string): Promise<Lookup> {
    const pending = waitUpTo(LOOKUP_MS, this.#lookUp(name))
      .then((lookup) => lookup ?? SILENT)
      .finally(() => this.#pending.delete(name));
    this.#pending.set(name, pending);
    return pending;
  }

  async #lookUp(name: string): Promise<Lookup> {
    let lookup = await this.#search(this.#servers, name, (all) => this.#keep(name, all));
    if (lookup.type === 'found') {
      this.successes++;
      this.recent = [...new Set([name, ...this.recent])].slice(0, RECENT_NAMES);
    } else if (!this.#chosenServers && systemMayKnow(name, lookup)) {
      const asking = systemLookup(name, { all: true }).then(found, () => undefined);
      lookup = (await waitUpTo(PROBE_MS, asking)) ?? lookup;
    }
    this.#keep(name, lookup);
    return lookup;
  }

  /** Tries the name under each search domain. It is missing only if the servers say so of every candidate. */
  async #search(servers: NameServers, name: string, onLate: (all: Lookup) => void): Promise<Lookup> {
    let verdict: Lookup | undefined;
    for (const candidate of candidatesFor(name, this.#config())) {
      const lookup = await addressesOf(servers, candidate, onLate);
      if (lookup.type === 'found' || (lookup.type === 'failed' && candidate === name)) return lookup;
      if (verdict?.type !== 'failed') verdict = lookup;
    }
    return verdict ?? SILENT;
  }

  #keep(name: string, lookup: Lookup): void {
    if (lookup.type !== 'found') return;
    // A late answer must last until the attempt that follows its request's backoff.
    const shortest = this.#silent.delete(name) ? 60 : SHORTEST_TTL_SECONDS;
    const seconds = Math.min(Math.max(lookup.ttlSeconds, shortest), LONGEST_TTL_SECONDS);
    this.#answers.set(name, lookup, { ttl: seconds * 1000 });
  }
}

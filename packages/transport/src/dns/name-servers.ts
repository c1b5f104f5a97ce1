import type { LookupAddress } from 'node:dns';
import { Resolver } from 'node:dns/promises';
import { waitUpTo } from '../timing/clock.ts';

/** What a look-up gives. `missing` is "no such name", and `failed` is the resolver's error, refusal or silence. */
export type Lookup =
  { type: 'found'; addresses: LookupAddress[]; ttlSeconds: number } | { type: 'missing' | 'failed'; code: string };

export const SILENT: Lookup = { type: 'failed', code: 'ETIMEOUT' };

const MISSING = new Set(['ENOTFOUND', 'ENODATA', 'EBADNAME']);
/** A server that has been silent for this long is still listened to, but the next one is asked too. */
const NEXT_SERVER_MS = 1000;
/**
 * A c-ares channel has one UDP socket, whose buffer holds about 250 answers, and in some Nodes a cache with no bound.
 * A new channel after this many queries keeps both small, and changes the source port.
 */
const QUERIES_PER_CHANNEL = 200;
/** c-ares doubles its wait with each try, from as little as 250 ms where the server is usually fast. */
const CHANNEL_OPTIONS = { timeout: 1000, tries: 6 };

interface Channel {
  resolver: Resolver;
  queries: number;
  pending: number;
}

/** Sends DNS queries through c-ares, which needs no thread, so any number may be under way at once. */
export class NameServers {
  /** The server that answered last comes first. */
  #servers: string[];
  readonly #channels = new Map<string, Channel>();
  readonly #busy = new Set<Channel>();
  #closed = false;

  constructor(servers: string[]) {
    this.#servers = servers;
  }

  use(servers: string[]): void {
    if (servers.toSorted().join() !== this.#servers.toSorted().join()) this.#servers = servers;
  }

  /** Asks the servers in turn, until one says what the name's addresses are, or that it has none. */
  async query(name: string, family: 4 | 6): Promise<Lookup> {
    let answer: (lookup: Lookup) => void = () => {};
    const answered = new Promise<Lookup>((resolve) => {
      answer = resolve;
    });
    const asked: Promise<Lookup>[] = [];
    for (const server of this.#servers) {
      const last = asked.at(-1);
      const early = last && (await waitUpTo(NEXT_SERVER_MS, Promise.race([answered, last])));
      if (early && early.type !== 'failed') return early;
      const asking = this.#ask(server, name, family);
      asked.push(asking);
      asking.then((lookup) => lookup.type !== 'failed' && answer(lookup));
    }
    return Promise.race([answered, Promise.all(asked).then((failures) => failures[0] ?? SILENT)]);
  }

  /** Ends the queries that are under way, which would keep the process alive. */
  close(): void {
    this.#closed = true;
    for (const { resolver } of this.#busy) resolver.cancel();
  }

  async #ask(server: string, name: string, family: 4 | 6): Promise<Lookup> {
    if (this.#closed) return SILENT;
    const channel = this.#channelTo(server);
    channel.queries++;
    channel.pending++;
    this.#busy.add(channel);
    try {
      const records = await channel.resolver[family === 4 ? 'resolve4' : 'resolve6'](name, { ttl: true });
      // An alias of a name that has no address of this family gives an empty list.
      if (records.length === 0) return { type: 'missing', code: 'ENODATA' };
      if (this.#servers.indexOf(server) > 0) this.#servers = [...new Set([server, ...this.#servers])];
      const addresses = records.map(({ address }) => ({ address, family }));
      return { type: 'found', addresses, ttlSeconds: Math.min(...records.map(({ ttl }) => ttl)) };
    } catch (error) {
      const { code = 'EBADRESP' } = error as NodeJS.ErrnoException;
      return { type: MISSING.has(code) ? 'missing' : 'failed', code };
    } finally {
      if (--channel.pending === 0) this.#busy.delete(channel);
    }
  }

  #channelTo(server: string): Channel {
    let channel = this.#channels.get(server);
    if (!channel || channel.queries >= QUERIES_PER_CHANNEL) {
      channel = { resolver: new Resolver(CHANNEL_OPTIONS), queries: 0, pending: 0 };
      channel.resolver.setServers([server]);
      this.#channels.set(server, channel);
    }
    return channel;
  }
}

export const systemServers = (): string[] => new Resolver().getServers();

/** Reads a list such as `10.0.0.2, [::1]:5353`. Null if an entry is not an IP address with an optional port. */
export function parseServers(list: string): string[] | null {
  const servers = list.match(/[^\s,]+/g) ?? [];
  // Node aborts on a port of 0, and does not throw.
  if (servers.length === 0 || servers.some((server) => /(\.\d+|\]):(0+|\d{6,})$/.test(server))) return null;
  try {
    new Resolver().setServers(servers);
    return servers;
  } catch {
    return null;
  }
}

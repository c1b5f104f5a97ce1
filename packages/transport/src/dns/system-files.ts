// c-ares answers DNS queries alone, so the hosts file and the search list, which `getaddrinfo` would apply, are read here.
import type { LookupAddress } from 'node:dns';
import { readFileSync, statSync } from 'node:fs';
import { isIP } from 'node:net';

const RECHECK_MS = 5000;

export const HOSTS_FILE =
  process.platform === 'win32' ? `${process.env.SystemRoot}\\System32\\drivers\\etc\\hosts` : '/etc/hosts';
export const RESOLV_CONF = '/etc/resolv.conf';

/** Gives a file's parsed contents, and parses it again once it has changed. A file that is missing counts as empty. */
export function watched<T>(path: string, parse: (text: string) => T): () => T {
  let current: { value: T; modifiedMs: number } | undefined;
  let checkedAt = -Infinity;
  return () => {
    if (current && performance.now() - checkedAt < RECHECK_MS) return current.value;
    checkedAt = performance.now();
    try {
      const modifiedMs = statSync(path).mtimeMs;
      if (modifiedMs !== current?.modifiedMs) current = { value: parse(readFileSync(path, 'utf8')), modifiedMs };
    } catch {
      current ??= { value: parse(''), modifiedMs: Number.NaN };
    }
    return current.value;
  };
}

const wordsOfLines = (text: string): string[][] =>
  text
    .toLowerCase()
    .split('\n')
    .map((line) => line.replace(/[#;].*/, '').match(/\S+/g) ?? []);

export function parseHosts(text: string): Map<string, LookupAddress[]> {
  const hosts = new Map<string, LookupAddress[]>();
  for (const [address = '', ...names] of wordsOfLines(text)) {
    const family = isIP(address);
    if (family) for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), { address, family }]);
  }
  return hosts;
}

export interface SearchList {
  domains: string[];
  /** A name with fewer dots than this is tried under the domains before it is tried as it stands. */
  ndots: number;
}

/** Reads resolv.conf. As in glibc, the last line of a kind counts, and two variables override the file. */
export function parseSearchList(text: string, { LOCALDOMAIN, RES_OPTIONS = '' } = process.env): SearchList {
  const overrides = `${LOCALDOMAIN === undefined ? '' : `search ${LOCALDOMAIN}`}\noptions ${RES_OPTIONS}`;
  const list: SearchList = { domains: [], ndots: 1 };
  for (const [keyword, ...values] of wordsOfLines(`${text}\n${overrides}`)) {
    if (keyword === 'search' || keyword === 'domain')
      list.domains = values.map((domain) => domain.replace(/\.$/, '')).filter(Boolean);
    if (keyword === 'options') list.ndots = Number(/.*\bndots:(\d+)/.exec(values.join(' '))?.[1] ?? list.ndots);
  }
  return list;
}

/** The names to ask for, in order. One that ends in a dot is complete. */
export function candidatesFor(name: string, { domains, ndots }: SearchList): string[] {
  if (name.endsWith('.')) return [name.slice(0, -1)];
  const searched = domains.map((domain) => `${name}.${domain}`);
  return name.split('.').length > ndots ? [name, ...searched] : [...searched, name];
}

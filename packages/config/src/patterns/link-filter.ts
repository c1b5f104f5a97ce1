import { type CrawlScope, hostOf, type RunOptions, withoutFragment } from '@steadfetch/core';
import { hostnameOf, registrableDomain, withoutWww } from './host-names.ts';
import { pathOf, urlMatcher, wildcardMatcher } from './url-patterns.ts';

/** A run's --include and --exclude. */
export class UrlFilter {
  readonly #include: [string, (url: string) => boolean][];
  readonly #exclude: ((url: string) => boolean)[];

  constructor({ include = [], exclude = [] }: RunOptions) {
    this.#include = include.map((pattern) => [pattern, urlMatcher(pattern)]);
    this.#exclude = exclude.map(urlMatcher);
  }

  /** Adds each include that the URL matches to `matched`. */
  allows(url: string, matched: Set<string>): boolean {
    let included = this.#include.length === 0;
    for (const [pattern, matches] of this.#include) {
      if ((included && matched.has(pattern)) || !matches(url)) continue;
      included = true;
      matched.add(pattern);
    }
    return included && !this.#exclude.some((matches) => matches(url));
  }
}

/** An input URL, and where its redirects ended. */
export interface Seed {
  url: string;
  finalUrl: string;
}

const pathnameOf = (url: string): string => pathOf(url).split('?', 1)[0] ?? '/';
const folderOf = (url: string): string => pathnameOf(url).slice(0, pathnameOf(url).lastIndexOf('/') + 1);

/** An address is its own domain. */
export const domainOf = (url: string): string => registrableDomain(hostOf(url)) ?? hostnameOf(hostOf(url));

/** Says whether a link on a page that descends from `seed`, is within the scope. */
export function scopeTest(scope: CrawlScope, seed: Seed): (url: string) => boolean {
  if (scope === 'any') return () => true;
  if (scope === 'domain') {
    const domains = [domainOf(seed.url), domainOf(seed.finalUrl)];
    return (url) => domains.includes(domainOf(url));
  }
  // A redirect from /docs to /docs/ says that the input named a folder, and not a file in the one above.
  const named = pathnameOf(seed.finalUrl) === `${pathnameOf(seed.url)}/` ? seed.finalUrl : seed.url;
  const prefixes = [
    [hostOf(seed.url), folderOf(named)],
    [hostOf(seed.finalUrl), folderOf(seed.finalUrl)],
  ].flatMap(([host = '', folder]) =>
    ['', 'www.'].map((www) => `${www}${withoutWww(host)}${scope === 'path' ? folder : '/'}`),
  );
  return (url) => prefixes.some((prefix) => url.startsWith(prefix, url.indexOf('//') + 2));
}

/** Whether a path has one segment three times, as a relative link that is served under every path makes it. Numbers may repeat. */
export function repeatsSegment(url: string): boolean {
  const segments = pathnameOf(url).split('/');
  if (segments.length < 4) return false;
  const counts = new Map<string, number>();
  for (const segment of segments) counts.set(segment, (counts.get(segment) ?? 0) + 1);
  return [...counts].some(([segment, count]) => count >= 3 && !/^\d*$/.test(segment));
}

const nameTests = new WeakMap<string[], ((name: string) => boolean)[]>();

/** A normalised URL without the parameters that `drop_params` names, in its query or after a ";". */
export function dropParams(url: string, names: string[]): string {
  if (names.length === 0 || !/[?;]/.test(url)) return url;
  const address = withoutFragment(url);
  if (address !== url) return dropParams(address, names) + url.slice(address.length);
  const tests = nameTests.get(names) ?? names.map((name) => wildcardMatcher(name.toLowerCase()));
  nameTests.set(names, tests);
  const isDropped = (pair: string): boolean => {
    const name = (pair.split('=', 1)[0] ?? '').toLowerCase();
    return tests.some((matches) => matches(name));
  };
  const mark = url.includes('?') ? url.indexOf('?') : url.length;
  const path = url.slice(0, mark).replace(/;([^;/]*)/g, (whole, pair: string) => (isDropped(pair) ? '' : whole));
  if (mark === url.length) return path;
  const pairs = url
    .slice(mark + 1)
    .replace(/;([^;&]*)/g, (whole, pair: string) => (isDropped(pair) ? '' : whole))
    .split('&')
    .flatMap((pair) => (!isDropped(pair) ? [pair] : pair.includes(';') ? [pair.slice(pair.indexOf(';') + 1)] : []));
  return pairs.length > 0 ? `${path}?${pairs.join('&')}` : path;
}

// The commonest shapes of a run's URLs, as patterns that --exclude takes.
import { UrlFilter, urlPatternProblem } from '@steadfetch/config';
import { hostOf, type UrlPattern } from '@steadfetch/core';

/** A folder with more names than this under it holds things, such as products, rather than sections. */
const MOST_SECTIONS = 12;
/** Segments past this many are one `*`, which bounds the work for a URL. */
const MOST_SEGMENTS = 8;
/** A number, a date or an id, but not an API's version. */
const ID = /^(?!v\d\d?$).*\d/;
/** The start of a name such as `item-17.html`. */
const STEM = /^[a-z]{2,}[-_](?=\d)/i;

interface Address {
  segments: string[];
  /** The name of its query's first parameter, if it has a query. */
  parameter?: string;
}

function addressOf(url: string): Address {
  const { pathname, search } = new URL(url);
  const parameter = search ? search.slice(1).split(/(?<==)|&/, 1)[0] : undefined;
  return { segments: pathname.slice(1).split('/'), parameter };
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Groups addresses by one segment. The names that vary share a `*`, but the first never does, since `/*` is every URL. */
function bySegment(addresses: Address[], depth: number): Map<string, Address[]> {
  const nameOf = ({ segments }: Address): string => segments[depth] ?? '';
  const named = groupBy(addresses, nameOf);
  const varies = (name: string, { length }: Address[]): boolean =>
    ID.test(name.replace(/%../g, '')) || length === 1 || (named.size > MOST_SECTIONS && length < addresses.length / 10);
  const varying = new Set([...named].flatMap(([name, group]) => (name !== '' && varies(name, group) ? [name] : [])));
  if (varying.size < 2) return named;
  return groupBy(addresses, (address) => {
    const name = nameOf(address);
    if (!varying.has(name)) return name;
    return depth > 0 ? '*' : (STEM.exec(name)?.[0].concat('*') ?? name);
  });
}

/** Yields the shape of each group of addresses under `prefix`, with its size. A shape may come more than once. */
function* shapesUnder(prefix: string, addresses: Address[], depth: number): Generator<[string, number]> {
  const ended = addresses.filter(({ segments }) => segments.length === depth);
  const parameters = ended.flatMap(({ parameter }) => parameter ?? []);
  if (ended.length > parameters.length) yield [prefix, ended.length - parameters.length];
  if (parameters.length > 0)
    yield [`${prefix}?${new Set(parameters).size === 1 ? parameters[0] : ''}*`, parameters.length];

  const deeper = addresses.filter(({ segments }) => segments.length > depth);
  if (deeper.length > 0 && depth === MOST_SEGMENTS) yield [`${prefix}/*`, deeper.length];
  else for (const [name, group] of bySegment(deeper, depth)) yield* shapesUnder(`${prefix}/${name}`, group, depth + 1);
}

function excludedBy(pattern: string, urls: string[]): number {
  const filter = new UrlFilter({ exclude: [pattern] });
  return urls.filter((url) => !filter.allows(url, new Set())).length;
}

/** The `most` commonest shapes, each with the number of `urls` that it matches. They name their host if there are several. */
export function commonPatterns(urls: string[], most: number): UrlPattern[] {
  const hosts = groupBy(urls, hostOf);
  const sizes = new Map<string, number>();
  for (const [host, own] of hosts) {
    for (const [shape, size] of shapesUnder(hosts.size > 1 ? host : '', own.map(addressOf), 0)) {
      // A `*` matches slashes too, so `/calendar/*` says all that `/calendar/*/*` does.
      const pattern = shape.replace(/\*(\/\*)+/g, '*');
      sizes.set(pattern, (sizes.get(pattern) ?? 0) + size);
    }
  }
  return [...sizes]
    .sort(([, a], [, b]) => b - a)
    .filter(([pattern]) => !urlPatternProblem(pattern))
    .slice(0, most)
    .map(([pattern]) => ({ pattern, urls: excludedBy(pattern, urls) }))
    .sort((a, b) => b.urls - a.urls);
}

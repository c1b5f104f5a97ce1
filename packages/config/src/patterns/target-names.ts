// A target's name is a host pattern, which may be followed by a path pattern: `shop.example/category/*`.
import { PathIndex } from './path-index.ts';
import { normalisePattern, patternProblem, patternsFor } from './patterns.ts';
import { escaped, pathMatcher, pathOf, urlPatternProblem } from './url-patterns.ts';

/** The keys that concern a page. Only these may stand in a target that has a path. */
export const PAGE_KEYS = [
  'extract',
  'expect',
  'store',
  'render',
  'browser',
  'links',
  'next',
  'parser',
  'idempotent',
  'max_age_seconds',
];

/** `path` is empty where the target is a whole host. */
export function splitTarget(name: string): { host: string; path: string } {
  const slash = name.includes('/') ? name.indexOf('/') : name.length;
  return { host: name.slice(0, slash), path: name.slice(slash) };
}

/** A target's name as URLs spell it, or null if it is none. */
export function normaliseTarget(name: string): string | null {
  const { host, path } = splitTarget(name);
  const normal = normalisePattern(host);
  return normal && normal + escaped(path);
}

export function targetProblem(name: string): string | undefined {
  if (/^[a-z]+:\/\//i.test(name)) return patternProblem(name);
  const { host, path } = splitTarget(name);
  if (path && (host === '' || host === '*')) return 'must begin with a host, as in "example.com/docs/*"';
  return patternProblem(host) ?? (path ? urlPatternProblem(path) : undefined);
}

interface PathTarget {
  name: string;
  path: string;
  /** Its place among the host's targets in the policy. */
  position: number;
  matches(path: string): boolean;
}

const stars = ({ path }: PathTarget): number => path.split('*').length;

function byHostPattern(names: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const name of names) {
    const { host } = splitTarget(name);
    const group = groups.get(host) ?? [];
    group.push(name);
    groups.set(host, group);
  }
  return groups;
}

/** The targets that have a path, by their host pattern. */
export class PathTargets {
  readonly #byHost = new Map<string, PathIndex<PathTarget>>();

  constructor(names: Iterable<string>) {
    for (const [host, ofHost] of byHostPattern([...names].filter((name) => splitTarget(name).path))) {
      const targets = ofHost.map((name, position) => {
        const { path } = splitTarget(name);
        return { name, path, position, matches: pathMatcher(path) };
      });
      this.#byHost.set(host, new PathIndex(targets));
    }
  }

  get any(): boolean {
    return this.#byHost.size > 0;
  }

  /** Those that match a URL, the least specific first: by the length of the path, and then by the host. */
  matching(host: string, url: string): string[] {
    const indexes = this.any ? patternsFor(host).flatMap((pattern) => this.#byHost.get(pattern) ?? []) : [];
    if (indexes.length === 0) return [];
    const path = escaped(pathOf(url));
    return indexes
      .flatMap((index) => index.candidates(path).sort((a, b) => a.position - b.position))
      .filter((target) => target.matches(path))
      .sort((a, b) => a.path.length - b.path.length || stars(b) - stars(a))
      .map(({ name }) => name);
  }
}

/** The targets that match none of the hosts seen so far, whatever their paths. */
export class UnmatchedTargets {
  readonly #byHost: Map<string, string[]>;

  constructor(names: Iterable<string>) {
    this.#byHost = byHostPattern(names);
  }

  see(host: string): void {
    if (this.#byHost.size > 0) for (const pattern of patternsFor(host)) this.#byHost.delete(pattern);
  }

  get names(): string[] {
    return [...this.#byHost.values()].flat();
  }
}

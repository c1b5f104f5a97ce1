// A target's name is a host pattern, which may be followed by a path pattern: `shop.example/category/*`.
import { normalisePattern, patternProblem, patternsFor } from './patterns.ts';
import { escaped, pathMatcher, pathOf, urlPatternProblem } from './url-patterns.ts';

/** The keys that concern a page. Only these may stand in a target that has a path. */
export const PAGE_KEYS = ['extract', 'expect', 'store', 'render', 'browser', 'links', 'next', 'parser'];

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
  matches(path: string): boolean;
}

const stars = ({ path }: PathTarget): number => path.split('*').length;

/** The targets that have a path, by their host pattern. */
export class PathTargets {
  readonly #byHost = new Map<string, PathTarget[]>();

  constructor(names: Iterable<string>) {
    for (const name of names) {
      const { host, path } = splitTarget(name);
      if (!path) continue;
      const targets = this.#byHost.get(host) ?? [];
      targets.push({ name, path, matches: pathMatcher(path) });
      this.#byHost.set(host, targets);
    }
  }

  get any(): boolean {
    return this.#byHost.size > 0;
  }

  /** Those of a host, whatever their path. */
  of(host: string): string[] {
    return this.#of(host).map(({ name }) => name);
  }

  /** Those that match a URL, the least specific first: by the length of the path, and then by the host. */
  matching(host: string, url: string): string[] {
    const targets = this.#of(host);
    if (targets.length === 0) return [];
    const path = escaped(pathOf(url));
    return targets
      .filter((target) => target.matches(path))
      .sort((a, b) => a.path.length - b.path.length || stars(b) - stars(a))
      .map(({ name }) => name);
  }

  #of(host: string): PathTarget[] {
    return this.#byHost.size === 0 ? [] : patternsFor(host).flatMap((pattern) => this.#byHost.get(pattern) ?? []);
  }
}

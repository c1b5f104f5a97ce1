import { PolicyError } from '@steadfetch/core';
import { levenshtein } from './libraries.ts';

export type Path = readonly PropertyKey[];

export interface Problem {
  path: Path;
  message: string;
  line?: number;
}

export const MAX_PROBLEMS = 50;
const MAX_SHOWN = 80;

/** A slip of the YAML can put a whole header or URL where a key belongs, so only what looks like a name is shown. */
const NAME = /^[\p{L}\p{N}_.*[\]-]{1,80}$|^[\w.*-]+:\d{1,5}$|^\[[\da-f:.]+\](:\d+)?$/iu;

const PATH_TARGET = /^([\p{L}\p{N}_.*-]{1,80}|\[[\da-f:.]+\])(:\d{1,5})?\/(?!\/)[^\s@]{0,80}$/iu;

export const showKey = (key: string): string =>
  NAME.test(key) || PATH_TARGET.test(key) ? key : `${/^[\w-]{0,30}/.exec(key)?.[0]}…`;

export const showPath = (path: Path): string =>
  path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index ? '.' : ''}${showKey(String(key))}`))
    .join('') || 'the policy';

export function showValue(value: unknown): string {
  if (value === null) return 'an empty value';
  if (Array.isArray(value)) return value.some((item) => item instanceof Object) ? 'a nested list' : cut(value);
  if (typeof value === 'object') return 'a map';
  return typeof value === 'string' ? cut(value) : String(value);
}

function cut(value: unknown): string {
  const text = JSON.stringify(value).replace(/\/\/.*@/, '//…@');
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text;
}

/** The known name that a misspelt one most likely stands for. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  const { closest, distance } = levenshtein();
  if (known.length === 0 || name.length > MAX_SHOWN) return undefined;
  const typed = name.toLowerCase();
  const best = closest(typed, known);
  const apart = distance(typed, best);
  if (apart <= 2) return best;
  const longer = typed.length > 3 ? known.filter((candidate) => candidate.includes(typed)) : [];
  if (longer.length > 0) return closest(typed, longer);
  return apart <= typed.length / 2 ? best : undefined;
}

export function refusal(name: string, problems: Problem[]): PolicyError {
  const lines = problems
    .toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0))
    .map(({ line, message }) => `${name}${line ? `:${line}` : ''}: ${message}`);
  const unique = [...new Set(lines)];
  const more = unique.length > MAX_PROBLEMS ? [`${name}: there are more problems than these ${MAX_PROBLEMS}`] : [];
  return new PolicyError([...unique.slice(0, MAX_PROBLEMS), ...more].join('\n'));
}

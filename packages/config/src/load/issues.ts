import { BUILT_IN } from '@steadfetch/core';
import type { z } from 'zod';
import { normalisePattern } from '../patterns/patterns.ts';
import { nearest, type Path, type Problem, showKey, showPath, showValue } from '../problems.ts';

const TOP_KEYS = ['allow_private', 'routes', 'defaults', 'targets', 'budget', 'deliver', 'notify'];
const TARGET_KEYS = Object.keys(BUILT_IN);
const NESTED_KEYS = {
  breaker: Object.keys(BUILT_IN.breaker),
  timeouts: Object.keys(BUILT_IN.timeouts),
  expect: ['contains', 'not_contains', 'min_bytes', 'content_type', 'selector', 'fields'],
};
const HARMLESS_KEYS = ['gateway', 'requests_per_connection', 'cost_per_gb', 'cost_per_request'];

/** Whether a value at this place might be a credential, or text that holds one. */
const isSensitive = (path: Path): boolean =>
  path.length < 2 ||
  path.includes('headers') ||
  path.includes('auth') ||
  (['routes', 'deliver', 'notify'].includes(String(path[0])) && !HARMLESS_KEYS.includes(String(path.at(-1))));

function adviceOn(key: string, parent: Path, known: string[]): string {
  if (parent.length === 0) {
    if (TARGET_KEYS.includes(key)) return 'it is a key of a target, so put it under "defaults" or a host in "targets"';
    if (key.includes('.') && normalisePattern(key)) return 'a host goes under "targets"';
  } else if (TOP_KEYS.includes(key)) {
    return 'it belongs at the top level, with no indent';
  }
  const [section] =
    Object.entries(NESTED_KEYS).find(([name, keys]) => known.includes(name) && keys.includes(key)) ?? [];
  if (section) return `it belongs under "${section}"`;
  const meant = nearest(key, known);
  if (meant) return `did you mean "${meant}"?`;
  const misplaced = parent.length === 0 && nearest(key, TARGET_KEYS);
  if (misplaced) return `did you mean "${misplaced}", under "defaults"?`;
  return `the keys of ${showPath(parent)} are ${known.join(', ')}`;
}

/** Puts what the schema found into words that name the value and the fix. */
export function problemsOf(issue: z.core.$ZodIssue): Problem[] {
  const { path, input, message } = issue;
  const say = (rest: string): Problem[] => [{ path, message: `${showPath(path)} ${rest}` }];
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => ({
        path: [...path, key],
        message: `unknown key "${showKey(key)}"; ${adviceOn(key, path, message.split(', '))}`,
      }));
    case 'invalid_key':
      return say(issue.issues[0]?.code === 'custom' ? issue.issues[0].message : 'must have a name');
    case 'custom':
      return say(message);
  }
  if (input === undefined) return say('is missing; add it');
  const hidden = isSensitive(path) && input !== null;
  return say(`must be ${message}${hidden ? '' : `, not ${showValue(input)}`}`);
}

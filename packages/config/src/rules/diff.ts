import type { Json, Policy } from '@steadfetch/core';
import { redactPolicy } from './redact.ts';

export interface PolicyChange {
  key: string;
  before: Json | undefined;
  after: Json | undefined;
}

/** Each value that is not a map, under its dotted key. */
export function leaves(value: unknown, key = ''): [string, Json][] {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return [[key, value as Json]];
  return Object.entries(value).flatMap(([name, item]) => leaves(item, key ? `${key}.${name}` : name));
}

export const isSame = (a: Json | undefined, b: Json | undefined): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The keys that differ. A credential that changed is listed, with both values hidden. */
export function diffPolicies(before: Policy, after: Policy): PolicyChange[] {
  const [was, is] = [new Map(leaves(before)), new Map(leaves(after))];
  const [shownWas, shownIs] = [new Map(leaves(redactPolicy(before))), new Map(leaves(redactPolicy(after)))];
  return [...new Set([...was.keys(), ...is.keys()])]
    .filter((key) => !isSame(was.get(key), is.get(key)))
    .map((key) => ({ key, before: shownWas.get(key), after: shownIs.get(key) }));
}

const shownValue = (value: Json | undefined): string => (value === undefined ? '(not set)' : JSON.stringify(value));

export const shownChange = ({ before, after }: PolicyChange): string => `${shownValue(before)} -> ${shownValue(after)}`;

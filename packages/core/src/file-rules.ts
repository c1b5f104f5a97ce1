// Finds the values that rules with `as: file` gave, by walking a rule and its value together.
import { isObject } from './is-object.ts';
import type { Json } from './records.ts';
import type { Extract, ExtractRule } from './settings.ts';

/** Whether the rule, or one within it, has `as: file`. */
export function takesFiles(rule: ExtractRule): boolean {
  if (typeof rule === 'string') return false;
  if (Array.isArray(rule)) return takesFiles(rule[0]);
  return 'each' in rule
    ? hasFileRule(rule.fields)
    : rule.as === 'file' || (!rule.as && !rule.match && takesFiles(rule.from));
}

export const hasFileRule = (rules: Extract): boolean => Object.values(rules).some(takesFiles);

/** A copy of the rule's `value` in which each file's URL is replaced. */
export function mapFiles(value: Json, rule: ExtractRule | undefined, replace: (url: string) => Json): Json {
  if (rule === undefined || typeof rule === 'string' || !takesFiles(rule)) return value;
  if (Array.isArray(rule)) return mapFiles(value, rule[0], replace);
  if (Array.isArray(value)) return value.map((item) => mapFiles(item, rule, replace));
  if (!('each' in rule)) return typeof value === 'string' ? replace(value) : value;
  if (!isObject(value)) return value;
  const ruleOf = (name: string): ExtractRule | undefined =>
    Object.hasOwn(rule.fields, name) ? rule.fields[name] : undefined;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [name, mapFiles(field, ruleOf(name), replace)]),
  );
}

/** The URLs of the files in the rule's `value`. */
export function filesIn(value: Json, rule: ExtractRule | undefined): string[] {
  const urls: string[] = [];
  mapFiles(value, rule, (url) => urls.push(url));
  return urls;
}

/** A file's URL as the run has it, or null if it cannot be fetched. */
export function fileUrlOf(value: string): string | null {
  const url = URL.parse(value);
  if (!url || !/^https?:$/.test(url.protocol)) return null;
  return Object.assign(url, { username: '', password: '', hash: '' }).href;
}

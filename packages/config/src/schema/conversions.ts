// The keys of a typed rule beside `from`: what they may be, and why one cannot work.
import { messageOf, VALUE_TYPES, type ValueType } from '@steadfetch/core';
import type { RE2JS } from 're2js';
import { re2js } from '../libraries.ts';
import { nearest, showValue } from '../problems.ts';

/** What a typed rule does with each value that it finds. */
export interface Conversion {
  match?: RE2JS;
  as?: ValueType;
  locale?: string;
}

const MAX_PATTERN_CHARS = 1000;
/** What other tools call the types. */
const OTHER_NAMES: [RegExp, ValueType][] = [
  [/^(int|integer|float|double|decimal|price|money|amount)$/i, 'number'],
  [/^(datetime|timestamp|time)$/i, 'date'],
  [/^(image|url|download)$/i, 'file'],
];

/** RE2 takes time in proportion to the text, whatever the pattern. */
export const compilePattern = (pattern: string): RE2JS => re2js().RE2JS.compile(pattern);

export function patternProblem(pattern: unknown): string | undefined {
  if (typeof pattern !== 'string' || pattern === '' || pattern.length > MAX_PATTERN_CHARS)
    return `must be a pattern of 1 to ${MAX_PATTERN_CHARS} characters in single quotes, such as 'SKU-(\\d+)', not ${showValue(pattern)}`;
  try {
    compilePattern(pattern);
    return undefined;
  } catch (error) {
    const fix = /\(\?<?[=!]|\\[1-9k]/.test(pattern)
      ? 'look-arounds and back-references cannot run in linear time, so put the part that you want in a group'
      : 'put a backslash before a sign that stands for itself, such as \\( or \\$';
    return `is a bad pattern, ${showValue(pattern)} (${messageOf(error)
      .replace(/^error parsing regexp: /, '')
      .slice(0, 80)}); ${fix}`;
  }
}

export function valueTypeProblem(type: unknown): string | undefined {
  if (VALUE_TYPES.includes(type as ValueType)) return undefined;
  const name = String(type);
  const meant = OTHER_NAMES.find(([names]) => names.test(name))?.[1] ?? nearest(name, VALUE_TYPES);
  const fix = /^(text|str|string)$/i.test(name) ? '; for text, remove "as"' : meant ? `; did you mean "${meant}"?` : '';
  return `must be one of ${VALUE_TYPES.join(', ')}, not ${showValue(type)}${fix}`;
}

/** `Intl` would take an unknown country for the language's main one, and read the dates of `en-UK` as American. */
function isLocale(tag: string): boolean {
  try {
    const { region } = new Intl.Locale(tag);
    if (Intl.NumberFormat.supportedLocalesOf(tag).length === 0) return false;
    return (
      !region ||
      (region !== 'ZZ' && new Intl.DisplayNames('en', { type: 'region', fallback: 'none' }).of(region) !== undefined)
    );
  } catch {
    return false;
  }
}

export function localeProblem(locale: unknown): string | undefined {
  if (typeof locale === 'string' && isLocale(locale)) return undefined;
  const meant = String(locale).replace(/\..*/s, '').replaceAll('_', '-');
  const fix = typeof locale === 'string' && isLocale(meant) ? `; did you mean "${meant}"?` : '';
  return `must be a known language with an optional country, such as de-DE, en-GB or fr, not ${showValue(locale)}${fix}`;
}

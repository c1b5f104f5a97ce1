import { type ParsedRule, parseRule, RuleError, type Source, showPath } from '@steadfetch/config';
import type { Extract, ExtractRule, Json, JsonObject } from '@steadfetch/core';
import { LRUCache } from 'lru-cache';
import { PastLimit } from '../html/tree.ts';
import { storable } from '../page/json.ts';
import type { Page } from '../page/page.ts';
import { elementsOf, type Item, jsonValuesOf, textsOf } from './matches.ts';

/** Nested matches each repeat the text within them, so a list can be 500 times the size of its page. */
const MAX_FIELD_CHARS = 64 * 1024 * 1024;
/** What any value counts for besides its text, so that a nested `each` cannot make millions of nulls either. */
const VALUE_CHARS = 16;
const parsedRules = new LRUCache<string, ParsedRule>({ max: 2000 });

/** The fields that the rules name. One that is missing is null, or an empty list. */
export function extract(page: Page, rules: Extract): JsonObject {
  return Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, select(page, rule)]));
}

/**
 * Applies one rule to a page. It throws for a rule that cannot work, and never for what the page holds: past a limit,
 * it gives what a rule with no match gives, and sets the page's `pastLimit`.
 */
export function select(page: Page, rule: ExtractRule): Json {
  const parsed = parseOnce(rule);
  try {
    return apply(page, parsed, undefined, { chars: MAX_FIELD_CHARS });
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    page.pastLimit ??= error.message;
    return parsed.take === 'first' ? null : [];
  }
}

function parseOnce(rule: ExtractRule): ParsedRule {
  const written = JSON.stringify(rule) ?? '';
  try {
    const parsed = parsedRules.get(written) ?? parseRule(rule);
    parsedRules.set(written, parsed);
    return parsed;
  } catch (error) {
    throw error instanceof RuleError ? new Error(`${showPath(['rule', ...error.path])} ${error.message}`) : error;
  }
}

function apply(page: Page, rule: ParsedRule, item: Item, room: { chars: number }): Json {
  const counted = (found: Json): Json => {
    const value = storable(found);
    room.chars -= VALUE_CHARS + (typeof value === 'string' ? value : JSON.stringify(value)).length;
    if (room.chars < 0) throw new PastLimit('the page is too large for its rules: a field would be over 64 MiB');
    return value;
  };
  if (rule.take === 'each') {
    return itemsOf(page, rule.source, item).map((match) =>
      Object.fromEntries(rule.fields.map(([name, field]) => [name, apply(page, field, match, room)])),
    );
  }
  const { source, take } = rule;
  if (take === 'first') {
    const [value = null] =
      'pointer' in source ? jsonValuesOf(page, source, item, false) : textsOf(page, source, item, 1);
    return counted(value);
  }
  counted([]);
  if (!('pointer' in source)) return Array.from(textsOf(page, source, item, Infinity), counted);
  const values = Array.from(jsonValuesOf(page, source, item, true), counted);
  // A list rule that points at an array, or at null, stands for that array's items.
  return source.pointer.split('/').includes('*') ? values : values.flatMap((value) => value ?? []);
}

/** What `each` goes through. An array stands for its items, unless a final `*` has already picked it as an item. */
function itemsOf(page: Page, source: Source, item: Item): Item[] {
  if (!('pointer' in source)) return elementsOf(page, source.selector, item).map((element) => ({ element }));
  const values = [...jsonValuesOf(page, source, item, true)];
  const items = source.pointer.endsWith('/*') ? values : values.flatMap((value) => value ?? []);
  const isJsonLd = source.kind === 'jsonld' || item?.isJsonLd === true;
  return items.map((json) => ({ json, isJsonLd }));
}

import { type ParsedRule, parseRule, RuleError, type Source, showPath } from '@steadfetch/config';
import type { Extract, ExtractRule, Json, JsonObject } from '@steadfetch/core';
import { LRUCache } from 'lru-cache';
import { PastLimit } from '../html/tree.ts';
import type { DocumentText } from '../page/document.ts';
import { storable, storableText } from '../page/json.ts';
import type { Page } from '../page/page.ts';
import { convert } from './convert.ts';
import { elementsOf, type Item, jsonValuesOf, textsOf } from './matches.ts';

/** Nested matches each repeat the text within them, so a list can be 500 times the size of its page. */
const MAX_FIELD_CHARS = 64 * 1024 * 1024;
/** What any value counts for besides its text, so that a nested `each` cannot make millions of nulls either. */
const VALUE_CHARS = 16;
const EXAMPLE_CHARS = 80;
const parsedRules = new LRUCache<string, ParsedRule>({ max: 2000 });

/** The fields that the rules name. One that is missing is null, or an empty list. */
export function extract(page: Page, rules: Extract): JsonObject {
  return Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, select(page, rule, name)]));
}

/**
 * Applies one rule to a page. It throws for a rule that cannot work, and never for what the page holds: past a limit,
 * it gives what a rule with no match gives, and sets the page's `pastLimit`. A value that cannot be read is noted in the
 * page's `unreadable`, under `field`.
 */
export function select(page: Page, rule: ExtractRule, field?: string): Json {
  const parsed = parseOnce(rule);
  try {
    return apply(page, parsed, undefined, { field, room: { chars: MAX_FIELD_CHARS } });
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

/** One field that is being read. `field` is its name, as in `items.price`, and `room` is shared with the fields around it. */
interface Place {
  field: string | undefined;
  room: { chars: number };
}

function apply(page: Page, rule: ParsedRule, item: Item, { field, room }: Place): Json {
  if (rule.take === 'each') {
    const fields = rule.fields.map(([name, inner]) => ({
      name,
      inner,
      place: { field: field && `${field}.${name}`, room },
    }));
    return itemsOf(page, rule.source, item).map((match) =>
      Object.fromEntries(fields.map(({ name, inner, place }) => [name, apply(page, inner, match, place)])),
    );
  }
  const counted = (found: Json): Json => {
    const value = storable(found);
    room.chars -= VALUE_CHARS + (typeof value === 'string' ? value : JSON.stringify(value)).length;
    if (room.chars < 0) throw new PastLimit('the page is too large for its rules: a field would be over 64 MiB');
    return value;
  };
  const { source, take, conversions } = rule;
  const typed = (found: Json): Json =>
    conversions.reduce((value, conversion) => {
      const converted = convert(page, value, conversion, isForPrograms(source, item));
      if (converted === undefined && field && !page.unreadable.has(field))
        page.unreadable.set(field, { example: exampleOf(value) });
      if (converted && conversion.as === 'date') page.dates?.add(converted);
      return storable(converted ?? null);
    }, found);
  const current = conversions.some(({ as }) => as === 'number' || as === 'currency');
  if (page.document && !item && isWholeProse(source)) {
    const markdown = documentText(page, page.document, field);
    if (take === 'first') return typed(counted(markdown));
    return markdown === null ? [] : [typed(counted(markdown))];
  }
  if (take === 'first') {
    const [value = null] =
      'pointer' in source ? jsonValuesOf(page, source, item, false, current) : textsOf(page, source, item, 1, current);
    return typed(counted(value));
  }
  counted([]);
  if (!('pointer' in source)) return Array.from(textsOf(page, source, item, Infinity, current), counted).map(typed);
  const values = Array.from(jsonValuesOf(page, source, item, true, current), counted);
  // A list rule that points at an array, or at null, stands for that array's items.
  return (source.pointer.split('/').includes('*') ? values : values.flatMap((value) => value ?? [])).map(typed);
}

const isWholeProse = (source: Source): boolean =>
  (source.kind === 'markdown' || source.kind === 'article') && source.selector === '';

function documentText(page: Page, document: DocumentText, field: string | undefined): string | null {
  if (document.type === 'failed') page.documentFault = document.why;
  else if (document.markdown === null && field) page.unreadable.set(field, { no_text: true });
  return document.type === 'read' ? document.markdown : null;
}

/** The standards for these values make a point a decimal point, in any language. */
const isForPrograms = (source: Source, item: Item): boolean =>
  source.kind === 'attribute'
    ? source.attribute.toLowerCase() === 'content'
    : source.kind === 'jsonld' || item?.isJsonLd === true;

const exampleOf = (value: Json): string =>
  storableText(
    (typeof value === 'string' ? value : JSON.stringify(value)).replace(/\s+/g, ' ').slice(0, EXAMPLE_CHARS),
  );

/** What `each` goes through. An array stands for its items, unless a final `*` has already picked it as an item. */
function itemsOf(page: Page, source: Source, item: Item): Item[] {
  if (!('pointer' in source)) return elementsOf(page, source.selector, item).map((element) => ({ element }));
  const values = [...jsonValuesOf(page, source, item, true)];
  const items = source.pointer.endsWith('/*') ? values : values.flatMap((value) => value ?? []);
  const isJsonLd = source.kind === 'jsonld' || item?.isJsonLd === true;
  return items.map((json) => ({ json, isJsonLd }));
}

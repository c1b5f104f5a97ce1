import type { Headers } from './outcome.ts';
import type { JsonObject, Result, UrlRecord } from './records.ts';
import type { EachRule, TypedRule, ValueType } from './settings.ts';

type TypedValue<Rule extends { as?: ValueType }> = Rule extends { as: 'boolean' }
  ? boolean
  : (Rule extends { as: 'number' } ? number : string) | null;

/** What a parser is given: the page's result, in which `data` is what the policy's `extract` found. */
export interface ParserPage extends Result {
  headers: Headers;
  /**
   * Applies an extraction rule. Name the type where the rule gives JSON and not text.
   * With `field`, the run counts a value that cannot be read under that key of the parser's data.
   */
  select<Value = string>(rule: string, field?: string): Value | null;
  select<Value = string>(rule: [string], field?: string): Value[];
  select<Item = JsonObject>(rule: EachRule | [EachRule], field?: string): Item[];
  select<Rule extends TypedRule>(
    rule: Rule,
    field?: string,
  ): Rule['from'] extends unknown[] ? TypedValue<Rule>[] : TypedValue<Rule>;
  select<Rule extends TypedRule>(rule: [Rule], field?: string): TypedValue<Rule>[];
  /** Adds a URL or a record to the run, when the page is stored. Null and links such as `mailto:` are ignored. */
  follow(target: string | URL | UrlRecord | null | undefined): void;
}

/** What an `extract` of a run's stored bodies came to. */
export interface Extraction {
  /** How many bodies were read. */
  pages: number;
  /** How many of those pages were failed and are now `ok`, and the reverse. */
  now_ok: number;
  now_failed: number;
  /** The `ok` pages that have no stored body, and so keep their data. */
  without_body: number;
  /** The pages that now have links which the run has not followed yet. */
  with_new_links: number;
}

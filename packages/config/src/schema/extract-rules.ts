// The grammar of extraction rules. The policy's schema and the code that applies a rule both read it here.
import { isObject, messageOf, type ValueType } from '@steadfetch/core';
import { nearest, type Path, showKey, showValue } from '../problems.ts';
import { type Conversion, compilePattern, localeProblem, patternProblem, valueTypeProblem } from './conversions.ts';
import { pointerProblem, selectorProblem } from './selectors.ts';

/** An empty `selector` stands for the item within `each`, and for the page elsewhere. An empty `pointer` is the whole value. */
export type Source =
  | { kind: 'pointer'; pointer: string }
  | { kind: 'text' | 'html' | 'markdown' | 'article' | 'image'; selector: string }
  | { kind: 'attribute'; selector: string; attribute: string }
  | { kind: 'json'; selector: string; attribute: string | undefined; pointer: string }
  | { kind: 'table'; selector: string; pointer: string }
  | { kind: 'jsonld'; selector: string; type: string | undefined; pointer: string };

export type ParsedRule =
  /** A typed rule has one conversion, or several if its `from` is typed too. The innermost is first. */
  | { take: 'first' | 'all'; source: Source; conversions: Conversion[] }
  | { take: 'each'; source: Source; fields: [name: string, rule: ParsedRule][] };

/** What a rule is read in: the page, or one match of an `each`. */
type Scope = 'page' | 'element' | 'json';

/** Its message completes a sentence that begins with the rule's name. `path` leads from the rule to the fault. */
export class RuleError extends Error {
  constructor(
    message: string,
    readonly path: Path,
  ) {
    super(message);
  }
}

const MAX_DEPTH = 5;
const MAX_FIELDS = 500;
const MAX_RULE_CHARS = 16_384;
const OUTPUTS = ['text', 'html', 'markdown', 'article', 'image', 'table', 'json', 'jsonld'];
const EACH_KEYS = ['each', 'fields'];
const TYPED_KEYS = ['from', 'as', 'match', 'locale'];
const ATTRIBUTE = /(?<!\\)@([A-Za-z_][\w:.-]*)$/;
/** The first `::` that is neither escaped nor within quotes. */
const OUTPUT = /^((?:\\.|"[^"]*"|'[^']*'|[^\\"':]|:(?!:))*?)::([\w-]*)(?:\(([^)]*)\))?(.*)$/s;
const SHAPES =
  'must be a selector or a JSON pointer in quotes, such as "#price", a list of exactly one, a map of "each" and "fields", or a map of "from" and "as"';

/** Takes apart one value of `extract`. Throws a `RuleError` if it cannot work. */
export const parseRule = (rule: unknown): ParsedRule => parse(rule, 'page', []);

/** For a key that takes one rule as text. */
export function extractRuleProblem(text: string): string | undefined {
  try {
    parseRule(text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function parse(rule: unknown, scope: Scope, path: Path): ParsedRule {
  const listed = Array.isArray(rule) && rule.length === 1;
  const [inner, at] = listed ? [rule[0], [...path, 0]] : [rule, path];
  if (isObject(inner)) {
    const isTyped = !('each' in inner) && TYPED_KEYS.some((key) => key in inner);
    if (!isTyped) return parseEach(inner, scope, at);
    const typed = parseTyped(inner, scope, at);
    return listed ? { ...typed, take: 'all' } : typed;
  }
  if (typeof inner !== 'string' || inner === '') throw new RuleError(`${SHAPES}, not ${showValue(rule)}`, path);
  return { take: listed ? 'all' : 'first', source: parseSource(inner, scope, at), conversions: [] };
}

function refuseUnknownKeys(rule: object, known: string[], path: Path): void {
  const unknown = Object.keys(rule).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const meant = nearest(unknown, known);
  let fix =
    known === TYPED_KEYS
      ? 'a typed rule has only "from", "as", "match" and "locale"'
      : 'a rule has only "each" and "fields", and names go under "fields"';
  if (TYPED_KEYS.includes(unknown))
    fix = 'put it in one of the "fields", as in { price: { from: .price, as: number } }';
  else if (meant) fix = `did you mean "${meant}"?`;
  throw new RuleError(`has the unknown key "${showKey(unknown)}"; ${fix}`, path);
}

function parseTyped(rule: Record<string, unknown>, scope: Scope, path: Path): Exclude<ParsedRule, { take: 'each' }> {
  refuseUnknownKeys(rule, TYPED_KEYS, path);
  const { from, as, match, locale } = rule;
  if (from === undefined)
    throw new RuleError('needs "from", the rule that finds its text, as in { from: .price, as: number }', path);
  if (path.filter((key) => key === 'from').length >= MAX_DEPTH)
    throw new RuleError(`nests "from" more than ${MAX_DEPTH} levels deep`, path);
  const checks = { as: valueTypeProblem, match: patternProblem, locale: localeProblem };
  for (const [key, problemOf] of Object.entries(checks)) {
    const problem = rule[key] === undefined ? undefined : problemOf(rule[key]);
    if (problem) throw new RuleError(problem, [...path, key]);
  }
  const inner = parse(from, scope, [...path, 'from']);
  if (inner.take === 'each' || (inner.source.kind === 'table' && inner.source.pointer === '')) {
    const fix = 'use it as "each", and put "as" or "match" in its "fields"';
    throw new RuleError(`gives objects, which have no type; ${fix}`, [...path, 'from']);
  }
  const conversion = {
    as: as as ValueType | undefined,
    match: match === undefined ? undefined : compilePattern(match as string),
    locale: locale as string | undefined,
  };
  return { ...inner, conversions: [...inner.conversions, conversion] };
}

function parseEach(rule: Record<string, unknown>, scope: Scope, path: Path): ParsedRule {
  const { each, fields } = rule;
  const fail = (message: string, ...keys: string[]): RuleError => new RuleError(message, [...path, ...keys]);
  refuseUnknownKeys(rule, EACH_KEYS, path);
  if (path.filter((key) => key === 'fields').length >= MAX_DEPTH) {
    throw fail(`nests "each" more than ${MAX_DEPTH} levels deep`);
  }
  if (typeof each !== 'string' || each === '') {
    throw fail('must be a selector or a JSON pointer in quotes, such as "li.item" or "/items"', 'each');
  }
  const source = parseSource(each, scope, [...path, 'each']);
  if (!('pointer' in source) && (source.kind !== 'text' || source.selector !== each.trim())) {
    throw fail(
      `must match elements or JSON values, and ${showValue(each)} gives text; move that rule into "fields"`,
      'each',
    );
  }
  const entries = isObject(fields) ? Object.entries(fields) : [];
  if (entries.length === 0 || entries.length > MAX_FIELDS) {
    throw fail(`must be a map of 1 to ${MAX_FIELDS} names to rules, such as { name: h3 }`, 'fields');
  }
  const within = 'pointer' in source ? 'json' : 'element';
  return {
    take: 'each',
    source,
    fields: entries.map(([name, rule]) => [name, parse(rule, within, [...path, 'fields', name])]),
  };
}

function parseSource(text: string, scope: Scope, path: Path): Source {
  const source = readSource(text, scope);
  if (typeof source === 'string') throw new RuleError(source, path);
  const problem =
    ('selector' in source && source.selector && selectorProblem(source.selector)) ||
    ('pointer' in source && source.pointer && pointerProblem(source.pointer));
  if (problem) throw new RuleError(problem, path);
  return source;
}

/** A string is the problem. */
function readSource(text: string, scope: Scope): Source | string {
  const shown = showValue(text);
  if (text.length > MAX_RULE_CHARS) return `is longer than ${MAX_RULE_CHARS} characters; shorten it`;
  if (/^\.?\/\/|^\/.*(\[@|\/text\(\))|^\$[.[]/.test(text)) {
    return `looks like XPath or JSONPath, ${shown}; write a CSS selector, or a JSON pointer such as /items/0/id`;
  }
  if (scope === 'json') {
    if (/^(\/|::json(\/|$))/.test(text)) return { kind: 'pointer', pointer: text.replace(/^::json/, '') };
    return `must be a JSON pointer such as /name, or "::json" for the whole item, since its "each" gives JSON; not ${shown}`;
  }
  if (text.startsWith('/')) {
    if (scope === 'page') return { kind: 'pointer', pointer: text };
    return `is a JSON pointer, ${shown}, but its "each" gives elements; write a selector, or "script::json/id"`;
  }
  const [, target = text, output, type, pointer = ''] = OUTPUT.exec(text.trimStart()) ?? [];
  const found = ATTRIBUTE.exec(target);
  const [selector, attribute] = [target.slice(0, found?.index).trim(), found?.[1]];
  if (selector === '' && (attribute ? scope === 'page' : output === undefined)) {
    return `has a bad CSS selector, ${shown}; it must end with the element to take`;
  }
  if (output === undefined) return attribute ? { kind: 'attribute', selector, attribute } : { kind: 'text', selector };
  if (output === 'attr') return `has a bad CSS selector, ${shown}; write "a@href" for an attribute`;
  if (!OUTPUTS.includes(output)) {
    const meant = nearest(output, OUTPUTS);
    const fix = meant ? `did you mean "::${meant}"?` : `write one of ${OUTPUTS.map((name) => `::${name}`).join(', ')}`;
    return `has the unknown ending ${showValue(`::${output}`)}; ${fix}`;
  }
  if (attribute && output !== 'json') return `takes an attribute, ${shown}, which only "::json" may follow`;
  if (output === 'jsonld') {
    if (type !== undefined && !/^\s*[^\s,|"']+\s*$/.test(type))
      return `must name one type, as in "::jsonld(Product)", not ${shown}`;
    return { kind: 'jsonld', selector, type: type?.trim(), pointer };
  }
  if (output === 'json' && type === undefined) return { kind: 'json', selector, attribute, pointer };
  if (output === 'table' && type === undefined) return { kind: 'table', selector, pointer };
  if (type !== undefined || pointer.trim() !== '') return `has something after "::${output}", ${shown}; remove it`;
  return { kind: output as 'text' | 'html' | 'markdown' | 'article' | 'image', selector };
}

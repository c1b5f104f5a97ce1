// What each kind of rule finds in a page. Values are made one at a time, so that a limit can stop a long list.
import type { Source } from '@steadfetch/config';
import type { Json } from '@steadfetch/core';
import { articleOf } from '../article/article.ts';
import { innerHtml } from '../html/adapter.ts';
import { imageOf } from '../html/image.ts';
import { findElements, type Search, selectAll, selectOne } from '../html/query.ts';
import { tableOf, withoutStruck } from '../html/table.ts';
import { isStruck, textOf } from '../html/text.ts';
import { ancestorsOf, attributeOf, type Element, type Parent } from '../html/tree.ts';
import { markdownOf } from '../markdown/markdown.ts';
import { pointAt } from '../page/json.ts';
import type { Page } from '../page/page.ts';
import { resolveOn } from '../urls.ts';
import { embeddedJson } from './embedded-json.ts';
import { jsonLdObjects, pointAtJsonLd } from './json-ld.ts';

/** The match of `each` that a rule is read in. Without one, it is read in the page. */
export type Item =
  { element: Element; json?: never; isJsonLd?: never } | { json: Json; isJsonLd: boolean; element?: never } | undefined;

type JsonSource = Extract<Source, { pointer: string }>;

const LINK_ATTRIBUTE = /^((data-|xlink:)?(href|src)|action|formaction|poster|cite)$/i;

export function elementsOf(page: Page, selector: string, item: Item, search: Search = {}): Element[] {
  if (selector === '') return item?.element ? [item.element] : [];
  return selectAll(page.tree, selector, { ...search, within: item?.element });
}

/** The parser takes the prefix off `xlink:href` in SVG, and puts HTML's names in lower case. */
const attributeAsTyped = (element: Element, name: string): string | undefined =>
  attributeOf(element, name) ??
  attributeOf(element, name.toLowerCase()) ??
  element.attrs.find((attribute) => attribute.prefix && `${attribute.prefix}:${attribute.name}` === name)?.value;

const isCurrent = (element: Element): boolean => !isStruck(element) && !ancestorsOf(element).some(isStruck);

/** With `current`, what is struck out is left out. */
export function* textsOf(
  page: Page,
  source: Exclude<Source, JsonSource>,
  item: Item,
  limit: number,
  current: boolean,
): Generator<string> {
  if (source.kind === 'image') {
    const where = (element: Element): boolean => imageOf(element) !== undefined;
    const elements =
      source.selector || item
        ? elementsOf(page, source.selector, item, { where, limit })
        : selectAll(page.tree, 'img', { where, limit });
    for (const address of elements.flatMap((element) => imageOf(element) ?? []))
      yield resolveOn(page, address)?.href ?? address;
    return;
  }
  if (source.kind === 'attribute') {
    const where = (element: Element): boolean =>
      attributeAsTyped(element, source.attribute) !== undefined && (!current || isCurrent(element));
    const isLink = LINK_ATTRIBUTE.test(source.attribute);
    for (const element of elementsOf(page, source.selector, item, { where, limit }).filter(where)) {
      const value = attributeAsTyped(element, source.attribute)?.trim() ?? '';
      // An empty `src` is a missing image, not a link to the page itself.
      yield value && isLink ? (resolveOn(page, value)?.href ?? value) : value;
    }
    return;
  }
  // A match that holds only a former price gives way to the next one.
  const where = current
    ? (element: Element) =>
        isCurrent(element) && (findElements(element, isStruck, 1).length === 0 || textOf(element, isStruck) !== '')
    : undefined;
  const roots = source.selector || item ? elementsOf(page, source.selector, item, { where, limit }) : bodyOf(page);
  for (const root of roots) {
    if (source.kind === 'text') yield textOf(root, current ? isStruck : undefined);
    else if (source.kind === 'html') yield innerHtml(root);
    else if (source.kind === 'markdown') yield markdownOf(root, page.base);
    else yield articleOf(root, page);
  }
}

function bodyOf(page: Page): Parent[] {
  if (page.utf8 === null) return [];
  return [(page.tree.xml ? undefined : selectOne(page.tree, 'body')) ?? page.tree.root];
}

export function* jsonValuesOf(
  page: Page,
  source: JsonSource,
  item: Item,
  all: boolean,
  current = false,
): Generator<Json> {
  const { pointer } = source;
  if (source.kind === 'pointer') {
    if (item?.isJsonLd) yield* pointAtJsonLd(page, item.json, pointer, all);
    else yield* pointAt(!item ? page.json : current ? withoutStruck(item.json) : item.json, pointer, all);
    return;
  }
  const wholePage = source.selector === '' && !item;
  const elements = elementsOf(page, source.selector, item);
  if (source.kind === 'table') {
    for (const root of wholePage ? bodyOf(page) : elements) {
      const rows = tableOf(root);
      if (rows) yield* pointAt(current ? rows.map(withoutStruck) : rows, pointer, all);
    }
    return;
  }
  if (source.kind === 'jsonld') {
    const objects = jsonLdObjects(page, wholePage ? [page.tree.root] : elements, source.type);
    // If the first product has no price, the next one's must not stand in for it.
    for (const object of objects.slice(0, all ? undefined : 1)) yield* pointAtJsonLd(page, object, pointer, all);
    return;
  }
  if (wholePage) for (const value of embeddedJson(page.text ?? '')) yield* pointAt(value, pointer, all);
  for (const element of elements) {
    const text = source.attribute ? attributeAsTyped(element, source.attribute) : textOf(element);
    for (const value of embeddedJson(text ?? '')) yield* pointAt(value, pointer, all);
  }
}

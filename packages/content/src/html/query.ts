// CSS selectors over a page's tree.
import type { Options } from 'css-select';
import { LRUCache } from 'lru-cache';
import { cssSelect } from '../libraries.ts';
import { attributeOf, childrenOf, type Element, isElement, isText, type Node, type Parent, type Tree } from './tree.ts';

type Test = (element: Element) => boolean;

const SIBLINGS = /(^|,|:scope)\s*[+~]/;
/** Compiling a selector costs more than trying it on a small page, so the result is kept between pages. */
const compiled = new LRUCache<string, Test>({ max: 2000 });
/** The element that `:scope` stands for. Compiled selectors read it at each match, so they serve every item of a list. */
const scope: Node[] = [];
const rawText = (node: Node): string => (isText(node) ? node.value : childrenOf(node).map(rawText).join(''));
const siblingsOf = (node: Node): Node[] => (node.parentNode ? childrenOf(node.parentNode) : [node]);

const adapter: Options<Node, Element>['adapter'] = {
  isTag: isElement,
  getAttributeValue: attributeOf,
  hasAttrib: (element, name) => attributeOf(element, name) !== undefined,
  getName: (element) => element.tagName,
  getChildren: childrenOf,
  getParent: (element) => element.parentNode,
  getSiblings: siblingsOf,
  getText: rawText,
  prevElementSibling: (node) => {
    for (let sibling = (node as Element).previousSibling; sibling; sibling = sibling.previousSibling)
      if (isElement(sibling)) return sibling;
    return null;
  },
  removeSubsets: (nodes) => nodes,
};

function compile(selector: string, xmlMode: boolean, within: Element | undefined): Test {
  const scoped = within !== undefined;
  // css-select does not confine a selector to a scope that is the root element, so that form is kept apart.
  const key = `${xmlMode} ${within?.parentNode && isElement(within.parentNode)} ${selector}`;
  let test = compiled.get(key);
  if (!test) {
    // What css-select remembers about an element holds for one scope only.
    test = cssSelect().compile(selector, { adapter, xmlMode, cacheResults: !scoped }, scoped ? scope : undefined);
    compiled.set(key, test);
  }
  return test;
}

/** The first `limit` elements below `parent` that pass a test, in document order. */
export function findElements(parent: Parent, test: Test, limit = Infinity, found: Element[] = []): Element[] {
  for (let child = parent.firstChild; child && found.length < limit; child = child.nextSibling) {
    if (!isElement(child)) continue;
    if (test(child)) found.push(child);
    if (child.firstChild) findElements(child, test, limit, found);
  }
  return found;
}

export interface Search {
  /** Only below this element, or after it if the selector begins with `+` or `~`. */
  within?: Element | undefined;
  where?: Test | undefined;
  limit?: number;
}

export function selectAll(tree: Tree, selector: string, { within, where, limit = Infinity }: Search = {}): Element[] {
  if (within) scope[0] = within;
  try {
    const matches = compile(selector, tree.xml, within);
    const test: Test = where ? (element) => matches(element) && where(element) : matches;
    const found = findElements(within ?? tree.root, test, limit);
    if (!within || !SIBLINGS.test(selector)) return found;
    // Each `+` reaches one element further, and a `~` reaches them all.
    let reach = selector.includes('~') ? Infinity : selector.split('+').length - 1;
    for (
      let sibling = within.nextSibling;
      sibling && reach > 0 && found.length < limit;
      sibling = sibling.nextSibling
    ) {
      if (!isElement(sibling)) continue;
      reach--;
      if (test(sibling)) found.push(sibling);
      findElements(sibling, test, limit, found);
    }
    return found;
  } finally {
    // The scope would otherwise keep its whole page in memory.
    scope.length = 0;
  }
}

export const selectOne = (tree: Tree, selector: string): Element | undefined =>
  selectAll(tree, selector, { limit: 1 })[0];

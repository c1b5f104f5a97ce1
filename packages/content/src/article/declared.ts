// What a page says about itself in its title, its JSON-LD, its microdata and its Open Graph tags.

import { findElements } from '../html/query.ts';
import { textOf } from '../html/text.ts';
import { attributeOf, type Element, type Tree } from '../html/tree.ts';

export interface Declared {
  title: string;
  type: 'thread' | 'story' | 'product' | undefined;
  /** Open Graph calls it an article, as many sites call every page. */
  mayBeStory: boolean;
}

/** The first that the page has wins, since a thread is often declared an article too, and a review names a product. */
const TYPES = [
  ['thread', /DiscussionForumPosting|QAPage/],
  ['story', /Article|BlogPosting/],
  ['product', /Product|og:product/],
] as const;
const JSON_LD_TYPE = /"@type"\s*:\s*(?:\[\s*)?"\w+/g;

/** A rule that is read in each item of a list must not search the whole page for each. */
const known = new WeakMap<Tree, Declared>();

function typesOf(element: Element): string | undefined {
  if (element.tagName === 'script') {
    const isJsonLd = attributeOf(element, 'type') === 'application/ld+json';
    return isJsonLd ? textOf(element).match(JSON_LD_TYPE)?.join(' ') : undefined;
  }
  const isOpenGraph = element.tagName === 'meta' && attributeOf(element, 'property') === 'og:type';
  return isOpenGraph ? `og:${attributeOf(element, 'content')}` : attributeOf(element, 'itemtype');
}

export function declaredBy(tree: Tree): Declared {
  let declared = known.get(tree);
  if (declared) return declared;
  const [title] = findElements(tree.root, ({ tagName }) => tagName === 'title', 1);
  const types = findElements(tree.root, (element) => typesOf(element) !== undefined)
    .map(typesOf)
    .join(' ');
  declared = {
    title: title ? textOf(title) : '',
    type: TYPES.find(([, pattern]) => pattern.test(types))?.[0],
    mayBeStory: types.includes('og:article'),
  };
  known.set(tree, declared);
  return declared;
}

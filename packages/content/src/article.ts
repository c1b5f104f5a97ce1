import { linkedom, parse5, readability } from './libraries.ts';
import { assertConvertible, markdownOf } from './markdown.ts';
import type { Page } from './page.ts';
import { type Parent, parseTree } from './tree.ts';

/** The main content below `root`, as Markdown. */
export function articleOf(root: Parent, page: Page): string {
  assertConvertible(root);
  const { document } = linkedom().parseHTML(`<html><body>${parse5().serialize(root)}</body></html>`);
  const html = new (readability().Readability)(document, { keepClasses: true }).parse()?.content ?? '';
  return markdownOf(parseTree(html, 'html').root, page.base);
}

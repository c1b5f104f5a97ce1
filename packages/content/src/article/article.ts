import { selectOne } from '../html/query.ts';
import { textOf } from '../html/text.ts';
import type { Parent } from '../html/tree.ts';
import type { Page } from '../page/page.ts';
import { findManual } from './manual.ts';
import { assertConvertible, markdownOf } from './markdown.ts';
import { outsideStory } from './story.ts';

/** The main content below `root`, as Markdown. */
export function articleOf(root: Parent, page: Page): string {
  assertConvertible(root);
  const manual = findManual(root);
  if (manual) return markdownOf(manual.content, page.base, manual.skip);
  const title = selectOne(page.tree, 'title');
  return markdownOf(root, page.base, outsideStory(root, title ? textOf(title) : ''));
}

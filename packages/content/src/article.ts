import { findManual } from './manual.ts';
import { assertConvertible, markdownOf } from './markdown.ts';
import type { Page } from './page.ts';
import { selectOne } from './query.ts';
import { outsideStory } from './story.ts';
import { textOf } from './text.ts';
import type { Parent } from './tree.ts';

/** The main content below `root`, as Markdown. */
export function articleOf(root: Parent, page: Page): string {
  assertConvertible(root);
  const manual = findManual(root);
  if (manual) return markdownOf(manual.content, page.base, manual.skip);
  const title = selectOne(page.tree, 'title');
  return markdownOf(root, page.base, outsideStory(root, title ? textOf(title) : ''));
}

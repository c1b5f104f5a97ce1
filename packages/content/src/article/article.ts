// The main content of a page. Clutter is dropped, the kind of page is told from what is left, and the element with
// the most content for that kind is trimmed and converted. Every step is a pass over the outline's flat lists.

import type { Node, Parent } from '../html/tree.ts';
import { markdownOf } from '../markdown/markdown.ts';
import type { Page } from '../page/page.ts';
import { findCards } from './cards.ts';
import {
  dropClutter,
  dropFootersAndDialogs,
  dropSiteParts,
  isBoilerplate,
  isHidden,
  isNamed,
  isNote,
  isQuotedPost,
} from './clutter.ts';
import { findContainer, withTitle } from './container.ts';
import { type Declared, declaredBy } from './declared.ts';
import { isComment, isListing, isManual, isOneText, isThread, type PageKind, sellsOneProduct } from './kind.ts';
import { Mark } from './marks.ts';
import { type Box, Outline, type Paragraph } from './outline.ts';
import { isAdvertLabel, withoutEdges, withoutRepeats, withoutTeasers } from './paragraphs.ts';

/** How far each mark is believed. It is overruled where it would drop this many times the prose that it leaves. */
const TRUST = { boilerplate: 9, hidden: 9, site: 3, aside: 3, story: 1, reviews: 20 };

/** The main content below `root`, as Markdown. */
export function articleOf(root: Parent, page: Page): string {
  const declared = declaredBy(page.tree);
  const outline = new Outline(root);
  let kind = dropSurroundings(outline, declared);
  let container = findContainer(outline, kind);
  if (kind === 'other' && isOneText(outline, container)) {
    kind = 'story';
    container = findContainer(outline, kind);
  }
  if (kind === 'manual' || kind === 'listing' || kind === 'product') container = withTitle(outline, container);
  outline.drop((box) => !container.holds(box) && !box.holds(container));
  const kept = new Set(trim(outline, container, kind, declared));

  const leftOut = new Set<Node>();
  for (const box of outline.boxes) if (box.isDropped && !box.parent?.isDropped) leftOut.add(box.node);
  for (const paragraph of outline.kept) {
    if (!kept.has(paragraph)) for (const { node } of paragraph.texts) leftOut.add(node);
  }
  return markdownOf(container.node, page.base, (node) => leftOut.has(node));
}

/** Drops what surrounds the content, and returns the kind of page. Each of the two depends on the other. */
function dropSurroundings(outline: Outline, declared: Declared): PageKind {
  dropFootersAndDialogs(outline);
  dropClutter(outline, isBoilerplate, TRUST.boilerplate);
  dropClutter(outline, isHidden, TRUST.hidden);
  const thread = isThread(outline, declared);
  if (!thread) outline.drop(isComment);
  dropSiteParts(outline, TRUST.site);
  const manual = isManual(outline);
  const isAside = (box: Box): boolean =>
    isNamed(box, Mark.related) || (isNamed(box, Mark.aside) && !(manual && isNote(box)));
  dropClutter(outline, isAside, TRUST.aside);
  if (thread) return 'thread';
  findCards(outline);
  if (manual) return 'manual';
  if (declared.type !== 'story' && !declared.mayBeStory && sellsOneProduct(outline)) return 'product';
  if (isListing(outline, declared)) return 'listing';
  return declared.type ?? (declared.mayBeStory ? 'story' : 'other');
}

/** The paragraphs of the container that are content in this kind of page. */
function trim(outline: Outline, container: Box, kind: PageKind, { title }: Declared): Paragraph[] {
  const dropWithin = (test: (box: Box) => boolean, trust: number): void =>
    dropClutter(outline, (box) => !box.holds(container) && test(box), trust);
  if (kind === 'story') dropWithin((box) => isNamed(box, Mark.story) || box.card === box, TRUST.story);
  if (kind === 'thread') dropWithin((box) => isNamed(box, Mark.story) || isQuotedPost(box), TRUST.story);
  if (kind === 'product') dropWithin((box) => isNamed(box, Mark.reviews) || box.card === box, TRUST.reviews);
  const paragraphs = outline.kept.filter((paragraph) => container.holds(paragraph.block) && !isAdvertLabel(paragraph));
  if (kind === 'story') return withoutEdges(withoutTeasers(paragraphs), title);
  if (kind === 'product') return withoutRepeats(withoutTeasers(paragraphs));
  return kind === 'manual' ? paragraphs : withoutRepeats(paragraphs);
}

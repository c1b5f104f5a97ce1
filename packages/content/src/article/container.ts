// Finds the one element that holds the content.

import type { PageKind } from './kind.ts';
import { type Box, isKept, type Outline, type Paragraph } from './outline.ts';

/** These are parts of a text, and what stands beside them belongs to it too. */
const PARTS = new Set('p pre code ul ol dl li table tbody tr blockquote'.split(' '));

/** What a character is worth, where one of prose is worth 1. */
const WORTH = { dropped: -0.2, teaser: -0.3, menu: -0.5, listedLink: 0.4 };
/** An inner element is preferred if it has this share of the best one's worth. A story has the sharpest edges. */
const INNER_SHARE = { story: 0.8, other: 0.9 };

function worthOf(paragraph: Paragraph, kind: PageKind): number {
  const { block, chars, linkChars, prose } = paragraph;
  if (!isKept(paragraph)) return WORTH.dropped * chars;
  if (kind === 'listing') return block.card ? chars : prose + WORTH.listedLink * linkChars;
  if (block.card) return WORTH.teaser * chars;
  return linkChars > chars / 2 ? prose + WORTH.menu * linkChars : prose;
}

export function findContainer(outline: Outline, kind: PageKind): Box {
  const worth = outline.totals((paragraph) => worthOf(paragraph, kind), outline.paragraphs);
  const candidates = outline.boxes.filter(
    (box) => !box.isDropped && box.end > box.index + 1 && (!PARTS.has(box.name) || box.hasTitle),
  );
  const best = candidates.reduce((one, other) => (worth(other) > worth(one) ? other : one), outline.root);
  if (worth(best) <= 0) return outline.root;

  const least = worth(best) * (kind === 'story' ? INNER_SHARE.story : INNER_SHARE.other);
  let container = best;
  for (const box of candidates) {
    const losesCode = kind === 'manual' && box.codeBlocks < best.codeBlocks;
    if (container.holds(box) && worth(box) >= least && !losesCode) container = box;
  }
  return container;
}

/** Widens a container to the page's `<h1>`. Beside that stand a product's price, or a listing's introduction. */
export function withTitle(outline: Outline, container: Box): Box {
  const title = outline.boxes.find((box) => box.name === 'h1' && box.hasTitle && !box.isDropped);
  let box = container;
  while (title && box.parent && !container.hasTitle && !box.holds(title)) box = box.parent;
  return box;
}

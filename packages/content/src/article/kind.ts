// Kinds of page differ in what their content is. Comments are a thread's content, and links are a listing's.

import { textOf } from '../html/text.ts';
import { isElement } from '../html/tree.ts';
import type { Declared } from './declared.ts';
import { Mark } from './marks.ts';
import { type Box, type Outline, proseOf, sum } from './outline.ts';

export type PageKind = 'story' | 'manual' | 'thread' | 'listing' | 'product' | 'other';

/** A page with no code block is a manual if it has this many pieces of inline code. */
const MIN_INLINE_CODE = 5;
/** Comments are the content of a page that has less prose than this beside them. */
const MAX_OPENING_PROSE = { story: 300, other: 1000 };
/** A page is a listing if its links have this many times the characters of its prose. Cards need only equal it. */
const LINKS_PER_PROSE = 4;
/** A product's page repeats its button for other sizes of screen. A page with more of them sells several things. */
const MAX_BUY_BUTTONS = 3;
const MAX_BUTTON_CHARS = 40;
const BUY = /add.?to.?(cart|bag|basket)/i;

export const isComment = (box: Box): boolean => (box.marks & Mark.comments) !== 0 && !box.hasTitle && !box.hasMain;

export function isThread(outline: Outline, { type }: Declared): boolean {
  if (type === 'thread') return true;
  const prose = outline.totals(proseOf);
  const isForum = (box: Box): boolean => (box.marks & Mark.forum) !== 0 && box.hasTitle;
  if (outline.boxes.some((box) => isForum(box) && prose(box) > prose(outline.root) / 2)) return true;
  let [comments, end] = [0, 0];
  for (const box of outline.boxes) {
    if (box.index < end || !isComment(box)) continue;
    comments += prose(box);
    end = box.end;
  }
  const rest = prose(outline.root) - comments;
  return comments > rest / 2 && rest < (type === 'story' ? MAX_OPENING_PROSE.story : MAX_OPENING_PROSE.other);
}

export function isManual({ boxes }: Outline): boolean {
  const code = boxes.filter(({ name, chars, isDropped }) => (name === 'pre' || name === 'code') && chars && !isDropped);
  return code.length >= MIN_INLINE_CODE || code.some(({ name }) => name === 'pre');
}

/** A page is about one product if it has one button to buy with, outside its cards. A label or an attribute names it. */
export function sellsOneProduct({ boxes }: Outline): boolean {
  const buttons = boxes.filter(({ name, node, chars }) => {
    if ((name !== 'button' && name !== 'input') || !isElement(node)) return false;
    return node.attrs.some(({ value }) => BUY.test(value)) || (chars < MAX_BUTTON_CHARS && BUY.test(textOf(node)));
  });
  return buttons.length <= MAX_BUY_BUTTONS && buttons.some(({ card }) => !card);
}

export function isListing({ kept }: Outline, { type }: Declared): boolean {
  const cards = sum(kept, ({ block, chars }) => (block.card ? chars : 0));
  const prose = sum(kept, ({ block, prose }) => (block.card ? 0 : prose));
  const links = sum(kept, ({ linkChars }) => linkChars);
  return (type !== 'story' && cards > prose) || links > LINKS_PER_PROSE * prose;
}

/** A page that declares nothing is a story if most of its prose is one run of paragraphs. */
export function isOneText({ kept }: Outline, container: Box): boolean {
  const inside = kept.filter(({ block }) => container.holds(block));
  const runs = new Map<Box | undefined, number>();
  for (const { block, prose } of inside) {
    const parent = block.name === 'p' ? block.parent : block;
    runs.set(parent, (runs.get(parent) ?? 0) + prose);
  }
  const half = sum(inside, proseOf) / 2;
  return [...runs.values()].some((prose) => prose > half);
}

// Cards are the repeated records that lead to other pages: the content of a listing, and teasers anywhere else.

import { type Box, type Outline, proseOf } from './outline.ts';

const MIN_CARDS = 3;
const MIN_CHARS = 15;
const MIN_LINK_CHARS = 10;
/** With more prose than this, it is a section of the page that happens to have a link. */
const MAX_PROSE = { article: 600, other: 200 };

/** Siblings are alike if their names and their first classes are, whatever numbers those have. */
const shapeOf = (box: Box): string =>
  `${box.parent?.index} ${box.name} ${/\S+/.exec(box.className)?.[0].replace(/\d+/g, '')}`;

/** Sets `card` on every box that is a card or lies in one. */
export function findCards(outline: Outline): void {
  const prose = outline.totals(proseOf);
  const mayBeCard = (box: Box): boolean =>
    (box.linkedHeadings > 0 || (box.images > 0 && box.linkChars > MIN_LINK_CHARS)) &&
    !box.isDropped &&
    box.name !== 'p' &&
    box.name !== 'tr' &&
    box.chars > MIN_CHARS &&
    prose(box) < (box.name === 'article' ? MAX_PROSE.article : MAX_PROSE.other);
  const candidates = outline.boxes.filter(mayBeCard).map((box) => ({ box, shape: shapeOf(box) }));
  const counts = new Map<string, number>();
  for (const { shape } of candidates) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  for (const { box, shape } of candidates) if ((counts.get(shape) ?? 0) >= MIN_CARDS) box.card = box;
  for (const box of outline.boxes) box.card ??= box.parent?.card;
}

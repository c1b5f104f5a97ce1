// Drops what a page marks as something other than its content, unless the mark proves to be misleading.

import { Mark } from './marks.ts';
import { type Box, type Outline, proseOf } from './outline.ts';

/** Marked elements with less prose than this are never the content. */
const MIN_CONTENT_PROSE = 100;
/**
 * An element with an `<h1>` and this share of the prose is the content, whatever its marks. A hidden one needs more,
 * since some pages hide a copy of their story for search engines.
 */
const MIN_TITLED_SHARE = { shown: 0.1, hidden: 0.5 };
/** An `<aside>` in a manual is a note if it has this many plain characters for each link. */
const NOTE_CHARS_PER_LINK = 40;
/** A passage has this many characters of prose, and they are this share of its text. */
const PASSAGE = { minProse: 300, minShare: 0.7 };

export const isNote = (box: Box): boolean => box.links * NOTE_CHARS_PER_LINK <= box.chars - box.linkChars;

/** Forums give a class to the quote of an earlier post, and none to a quote from elsewhere. */
export const isQuotedPost = (box: Box): boolean => box.name === 'blockquote' && /quote/i.test(box.className);

/** A closed tab or fold is content, and so is the button that opens it. A hidden example is one of a set of tabs. */
export const isHidden = ({ marks, codeBlocks }: Box): boolean =>
  (marks & Mark.hidden) !== 0 && !(marks & Mark.panel) && codeBlocks === 0;
/** A whole card may have the role of a button, and its link tells it from a control. */
const isControl = ({ marks, name, links }: Box): boolean =>
  (marks & Mark.button) !== 0 && (name === 'button' ? !(marks & Mark.panel) : links === 0);
export const isBoilerplate = (box: Box): boolean =>
  (box.marks & (Mark.boilerplate | Mark.apart)) !== 0 || isControl(box);

/** Terms and cookie notices may be far longer than the content. They are doubted only if nothing else looks like it. */
export function dropFootersAndDialogs(outline: Outline): void {
  const isApart = (box: Box): boolean => (box.marks & Mark.apart) !== 0 && !box.hasMain;
  const landmark = outline.boxes.find((box) => box.marks & Mark.main || (box.name === 'h1' && box.hasTitle));
  if (landmark) outline.drop((box) => isApart(box) && !box.holds(landmark));
}

/** Within `<main>`, a passage of sentences is content, though its class has a word such as "menu" or "filter". */
export function dropSiteParts(outline: Outline, trust: number): void {
  const prose = outline.totals(proseOf);
  const isPassage = (box: Box): boolean =>
    box.isInMain && prose(box) > Math.max(PASSAGE.minProse, PASSAGE.minShare * box.chars);
  dropClutter(outline, (box) => isNamed(box, Mark.site) && !isPassage(box), trust);
}

/** A date or an author within a sentence or a table's row is part of it. */
export const isNamed = (box: Box, marks: number): boolean => (box.marks & marks) !== 0 && !box.isInSentence;

/**
 * Drops the boxes that pass a test. A wrapper such as `<div class="sidebar-layout">` passes too, so the boxes of one
 * class stay if they hold `trust` times as much prose as would be left without any of them.
 */
export function dropClutter(outline: Outline, test: (box: Box) => boolean, trust: number): void {
  const { root, boxes } = outline;
  const prose = outline.totals(proseOf);
  const isContent = (box: Box): boolean =>
    box.hasMain || (box.hasTitle && prose(box) > MIN_TITLED_SHARE[isHidden(box) ? 'hidden' : 'shown'] * prose(root));
  const suspects = boxes.filter((box) => !box.isDropped && box !== root && test(box) && !isContent(box));
  if (suspects.length === 0) return;

  // The prose of a suspect does not count for the suspects around it.
  const classOf = (box: Box): string => `${box.name}.${box.className}`;
  const byClass = new Map<string, number>();
  const add = (box: Box, amount: number): void => {
    byClass.set(classOf(box), (byClass.get(classOf(box)) ?? 0) + amount);
  };
  let left = prose(root);
  const around: Box[] = [];
  const withProse = suspects.filter((box) => prose(box) > 0);
  for (const box of withProse) {
    while (around.at(-1)?.holds(box) === false) around.pop();
    const outer = around.at(-1);
    if (outer) add(outer, -prose(box));
    else left -= prose(box);
    add(box, prose(box));
    around.push(box);
  }

  const least = Math.max(MIN_CONTENT_PROSE, trust * left);
  const spared = new Set<Box>();
  for (const suspect of withProse.filter((box) => (byClass.get(classOf(box)) ?? 0) > least)) {
    for (let box: Box | undefined = suspect; box && !spared.has(box); box = box.parent) spared.add(box);
  }
  const dropped = new Set(suspects.filter((box) => !spared.has(box)));
  outline.drop((box) => dropped.has(box));
}

// One pass over the tree measures it. All later steps read the two flat lists that it makes.

import { BLOCKS } from '../html/text.ts';
import { attributeOf, childrenOf, type Element, type Node, type Parent } from '../html/tree.ts';
import { walk } from '../html/walk.ts';
import { headingLevel, isUnseen } from '../markdown/markdown.ts';
import { Mark, MarkReader } from './marks.ts';

/** An element, with totals for all that is within it. */
export class Box {
  /** The boxes from `index` up to `end` are this one and those within it. */
  end = 0;
  chars = 0;
  linkChars = 0;
  images = 0;
  /** Links that lead to other pages, and the headings that are such links. */
  links = 0;
  linkedHeadings = 0;
  codeBlocks = 0;
  hasTitle = false;
  hasMain = false;
  readonly isInMain: boolean;
  /** It is a small part of a paragraph, of a list's item or of a table's row. */
  isInSentence = false;
  isDropped = false;
  /** The card that it is or lies in. */
  card: Box | undefined;

  constructor(
    readonly node: Parent,
    readonly name: string,
    readonly parent: Box | undefined,
    readonly index: number,
    readonly marks: number,
  ) {
    this.isInMain = !!parent && (parent.isInMain || (parent.marks & Mark.main) !== 0);
  }

  get className(): string {
    return ('attrs' in this.node && attributeOf(this.node, 'class')) || '';
  }

  holds(box: Box): boolean {
    return this.index <= box.index && box.index < this.end;
  }
}

/** Text that follows on in one block. A table's row is one paragraph. */
export interface Paragraph {
  block: Box;
  texts: { node: Node; value: string; box: Box }[];
  chars: number;
  linkChars: number;
  /** The characters of sentences, as opposed to those of labels and links. */
  prose: number;
  isQuoted: boolean;
}

/** A paragraph with fewer characters than this outside its links counts as prose only in part. */
const SENTENCE_CHARS = 80;
/** The share of code and of a table's rows that counts as prose, however short their lines are. */
const DATA_WEIGHT = 0.7;

export class Outline {
  readonly root: Box;
  /** In document order, the root first. */
  readonly boxes: Box[];
  readonly paragraphs: Paragraph[] = [];
  /** The paragraphs that have not been dropped. */
  kept: Paragraph[];

  constructor(root: Parent) {
    this.root = new Box(root, root.nodeName, undefined, 0, 0);
    this.boxes = [this.root];
    measure(this);
    this.kept = this.paragraphs;
  }

  /** For each box, by its index, the sum over the paragraphs within it. */
  totals(worth: (paragraph: Paragraph) => number, paragraphs = this.kept): (box: Box) => number {
    const sums = new Float64Array(this.boxes.length);
    const add = ({ index }: Box, amount: number): void => {
      sums[index] = (sums[index] as number) + amount;
    };
    for (const paragraph of paragraphs) add(paragraph.block, worth(paragraph));
    for (let index = this.boxes.length - 1; index > 0; index--) {
      add(this.boxes[index]?.parent as Box, sums[index] as number);
    }
    return ({ index }) => sums[index] as number;
  }

  /** Drops the boxes that pass a test, with all that is within them. */
  drop(test: (box: Box) => boolean): void {
    for (const box of this.boxes) {
      if (box.parent && !box.isDropped) box.isDropped = box.parent.isDropped || test(box);
    }
    this.kept = this.kept.filter(isKept);
  }
}

export const isKept = ({ texts }: Paragraph): boolean => texts.some(({ box }) => !box.isDropped);
export const sum = (paragraphs: Paragraph[], worth: (paragraph: Paragraph) => number): number =>
  paragraphs.reduce((total, paragraph) => total + worth(paragraph), 0);
export const proseOf = ({ prose }: Paragraph): number => prose;
export const charsOf = ({ chars }: Paragraph): number => chars;

const leadsAway = (link: Element): boolean => /^[^#]/.test(attributeOf(link, 'href') ?? '');

function measure({ root, boxes, paragraphs }: Outline): void {
  const reader = new MarkReader();
  const blocks = [root];
  let box = root;
  let paragraph: Paragraph | undefined;
  // These are the outermost of their kinds that are open.
  let [link, code, quote]: (Box | undefined)[] = [];

  walk(childrenOf(root.node), {
    text(value, node) {
      const chars = value.trim().length;
      if (chars === 0) return;
      if (!paragraph) {
        paragraph = { block: blocks.at(-1) as Box, texts: [], chars: 0, linkChars: 0, prose: 0, isQuoted: !!quote };
        paragraphs.push(paragraph);
      }
      paragraph.texts.push({ node, value, box });
      paragraph.chars += chars;
      box.chars += chars;
      if (!link || code) return;
      paragraph.linkChars += chars;
      box.linkChars += chars;
    },
    enter(element) {
      if (isUnseen(element)) return false;
      const name = element.tagName;
      // Highlighters give the parts of code any class.
      const marks = reader.of(element) & (code ? Mark.hidden | Mark.boilerplate | Mark.button : -1);
      box = new Box(element, name, box, boxes.length, marks);
      boxes.push(box);
      if (BLOCKS.has(name)) {
        paragraph = undefined;
        blocks.push(box);
      }
      if (name === 'a' && leadsAway(element)) {
        link ??= box;
        box.links = 1;
      } else if (name === 'pre' || name === 'code') code ??= box;
      else if (name === 'blockquote') quote ??= box;
      else if (name === 'img') box.images = 1;
      return true;
    },
    leave() {
      if (box === blocks[blocks.length - 1]) {
        paragraph = undefined;
        blocks.pop();
      }
      if (box === link) link = undefined;
      if (box === code) code = undefined;
      if (box === quote) quote = undefined;
      box.end = boxes.length;
      box = close(box);
    },
  });
  root.end = boxes.length;
  paragraphs.forEach(weigh);
}

/** Completes a box's totals, adds them to its parent's, and returns the parent. */
function close(box: Box): Box {
  if (box.name === 'pre' && box.chars > 0) box.codeBlocks++;
  if (box.name === 'h1' && box.chars > box.linkChars) box.hasTitle = true;
  if (headingLevel(box.name) > 0 && box.linkChars > box.chars / 2) box.linkedHeadings++;
  if (box.marks & Mark.main) box.hasMain = true;
  const parent = box.parent as Box;
  parent.chars += box.chars;
  parent.linkChars += box.linkChars;
  parent.images += box.images;
  parent.links += box.links;
  parent.linkedHeadings += box.linkedHeadings;
  parent.codeBlocks += box.codeBlocks;
  parent.hasTitle ||= box.hasTitle;
  parent.hasMain ||= box.hasMain;
  return parent;
}

function weigh(paragraph: Paragraph): void {
  const { block, chars, linkChars, texts } = paragraph;
  const plain = chars - linkChars;
  const isData = block.name === 'pre' || block.name === 'tr';
  paragraph.prose = plain * (isData ? DATA_WEIGHT : Math.min(1, plain / SENTENCE_CHARS));
  if (block.name !== 'p' && block.name !== 'li' && block.name !== 'tr') return;
  for (const text of texts) {
    for (let box = text.box; box !== block && !box.isInSentence; box = box.parent as Box) {
      if (block.name !== 'tr' && 2 * box.chars >= chars) break;
      box.isInSentence = true;
    }
  }
}

// What each element of a page becomes in Markdown.

import { DigitMarks } from '../html/digit-marks.ts';
import { findElements } from '../html/query.ts';
import { BLOCKS, NOT_SHOWN } from '../html/text.ts';
import {
  attributeOf,
  type Child,
  childrenOf,
  type Element,
  isElement,
  isText,
  type Node,
  type Parent,
} from '../html/tree.ts';
import { type Visitor, walk } from '../html/walk.ts';
import { resolve } from '../urls.ts';
import { codeBlock, codeOf } from './code.ts';
import { isCell, isDataTable, tableLines } from './table.ts';
import { escapeText, type Gap, MarkdownWriter, oneLine, type Span } from './writer.ts';

export type Skip = (node: Node) => boolean;

const NO_TEXT = new Set([
  ...NOT_SHOWN,
  ...'head title svg canvas iframe object embed audio video select textarea'.split(' '),
]);
const [ITALIC, BOLD, DELETED] = ['*', '**', '~~'].map((mark): Span => ({ open: mark, close: mark }));
const STYLES = new Map(Object.entries({ em: ITALIC, i: ITALIC, strong: BOLD, b: BOLD, del: DELETED, s: DELETED }));
const CODE = new Set(['code', 'kbd', 'samp', 'tt']);
/** A selector that names one of these means the element itself. Of any other, it means the content. */
const WRITTEN_WHOLE = /^(pre|table|[uo]l|h\d|blockquote|a|img|code)$/;
const PERMALINK_SIGN = /^[\s\u200b#¶§🔗]*$/u;

export const headingLevel = (name: string): number => (name.length === 2 && name[0] === 'h' && Number(name[1])) || 0;

/** Whether an element has no text for a reader. */
export const isUnseen = (element: Element): boolean => NO_TEXT.has(element.tagName);

/** An element as GitHub's Markdown, with absolute links, and without the nodes that `skip` names. */
export function markdownOf(root: Parent, base: string, skip: Skip = () => false): string {
  const nodes = isElement(root) && WRITTEN_WHOLE.test(root.tagName) ? [root] : childrenOf(root);
  return new Converter(new MarkdownWriter(), base, skip).convert(nodes);
}

class Converter implements Visitor {
  readonly #marks = new DigitMarks();
  /** For each open element, what must be done at its end. */
  readonly #endings: ((() => void) | undefined)[] = [];
  /** For each open list, the number of its next item, or null if it has bullets. */
  readonly #lists: (number | null)[] = [];
  /** The open styles, links and code. None of them nests within its own kind. */
  readonly #within = new Set<Span | 'link' | 'code'>();

  constructor(
    readonly writer: MarkdownWriter,
    readonly base: string,
    readonly skip: Skip,
  ) {}

  convert(nodes: Child[]): string {
    walk(nodes, this);
    return this.writer.end();
  }

  text(value: string, node: Node): void {
    if (!this.skip(node)) this.writer.text(this.#marks.text(value));
  }

  enter(element: Element): boolean {
    if (this.#isLeftOut(element)) {
      if (BLOCKS.has(element.tagName)) this.#separate(element.tagName === 'li' ? 'line' : 'block');
      return false;
    }
    if (this.#writeWhole(element)) return false;
    this.#marks.open(element.tagName);
    this.#endings.push(this.#open(element));
    return true;
  }

  leave(element: Element): void {
    this.#marks.close(element.tagName);
    this.#endings.pop()?.();
  }

  readonly #isLeftOut = (element: Element): boolean => isUnseen(element) || this.skip(element);
  readonly #endBlock = (): void => this.#separate('block');

  /** A table within a link is a card's layout. */
  get #mayHoldTable(): boolean {
    return !this.writer.isSingleLine && !this.#within.has('link');
  }

  #separate(gap: Gap): void {
    this.#marks.forget();
    this.writer.separate(gap);
  }

  /** Writes an element whose children are not converted one by one, and says whether it is one. */
  #writeWhole(element: Element): boolean {
    const name = element.tagName;
    if (name === 'br') this.#separate('break');
    else if (name === 'hr') this.#lines(this.writer.isSingleLine ? [] : ['---']);
    else if (name === 'img') this.#image(element);
    else if (name === 'a') return isPermalink(element);
    else if (name === 'table' && this.#mayHoldTable && isDataTable(element)) this.#table(element);
    else if (name === 'pre' && !this.writer.isSingleLine) {
      this.#lines(codeBlock(element, codeOf(element, this.#isLeftOut)));
    } else if ((name === 'pre' || CODE.has(name)) && !this.#within.has('code') && isPlainCode(element)) {
      this.#marks.forget();
      this.writer.code(codeOf(element, this.#isLeftOut));
    } else return false;
    return true;
  }

  /** Begins an element, and returns what ends it. */
  #open(element: Element): (() => void) | undefined {
    const name = element.tagName;
    if (name === 'a') return this.#link(element);
    if (name === 'li') return this.#item();
    if (name === 'ul' || name === 'ol') return this.#list(element);
    if (name === 'blockquote') return this.#container('block', '> ', '> ');
    if (headingLevel(name) > 0) return this.#heading(Math.min(6, headingLevel(name)));
    if (BLOCKS.has(name) || isCell(element)) {
      this.#endBlock();
      return this.#endBlock;
    }
    if (CODE.has(name) && !this.#within.has('code')) {
      this.#within.add('code');
      return () => this.#within.delete('code');
    }
    const style = STYLES.get(name);
    return style && this.#span(style, style);
  }

  #span(kind: Span | 'link', span: Span): (() => void) | undefined {
    if (this.#within.has(kind)) return undefined;
    this.#within.add(kind);
    this.writer.openSpan(span);
    return () => {
      this.#within.delete(kind);
      this.writer.closeSpan();
    };
  }

  #link(element: Element): (() => void) | undefined {
    // Manuals link each heading to itself.
    if (leadsWithinPage(element) && headingLevel(element.parentNode?.nodeName ?? '') > 0) return undefined;
    const address = this.#address(element, 'href');
    return address ? this.#span('link', { open: '[', close: `](${address})` }) : undefined;
  }

  #heading(level: number): () => void {
    this.#marks.forget();
    this.writer.openHeading(level);
    return () => {
      this.#marks.forget();
      this.writer.closeHeading();
    };
  }

  #list(element: Element): () => void {
    const start = Number.parseInt(attributeOf(element, 'start') ?? '', 10);
    const isNested = element.parentNode?.nodeName === 'li';
    this.#lists.push(element.tagName === 'ul' ? null : start >= 0 && start < 1e9 ? start : 1);
    // Only a list that begins with a bullet or a 1 may interrupt a paragraph.
    this.#separate(isNested && (this.#lists.at(-1) ?? 1) === 1 ? 'line' : 'block');
    return () => {
      this.#lists.pop();
      this.#separate(isNested ? 'sublist' : 'block');
    };
  }

  #item(): () => void {
    const number = this.#lists.at(-1) ?? null;
    if (number !== null) this.#lists[this.#lists.length - 1] = number + 1;
    const marker = number === null ? '-   ' : `${number}.  `;
    return this.#container('line', marker, ' '.repeat(marker.length));
  }

  #container(gap: 'line' | 'block', first: string, rest: string): () => void {
    this.#separate(gap);
    this.writer.openContainer(first, rest);
    return () => {
      this.writer.closeContainer();
      this.#separate(this.#lists.length > 0 ? gap : 'block');
    };
  }

  #lines(lines: string[]): void {
    this.#marks.forget();
    this.writer.lines(lines);
  }

  #image(element: Element): void {
    // Where images load lazily, `src` is a placeholder.
    const source = this.#address(element, 'data-src') ?? this.#address(element, 'src');
    if (source) this.writer.markup(`![${escapeText(oneLine(attributeOf(element, 'alt') ?? '').trim())}](${source})`);
  }

  /** A data table holds no other, so this goes one level deep. */
  #table(table: Element): void {
    walk(
      childrenOf(table).filter(({ nodeName }) => nodeName === 'caption'),
      this,
    );
    const rows = findElements(table, ({ tagName }) => tagName === 'tr').filter((row) => !this.skip(row));
    const contentOf = (cell: Element): string =>
      new Converter(new MarkdownWriter(true), this.base, this.skip).convert(childrenOf(cell));
    this.#lines(tableLines(rows, contentOf));
  }

  #address(element: Element, attribute: string): string | undefined {
    const written = attributeOf(element, attribute)?.trim();
    const url = written ? resolve(written, this.base)?.href : undefined;
    if (!url || /^(javascript|vbscript|data):/.test(url)) return undefined;
    return url.replace(/[()<>\\ ]/g, (character) => (character === ' ' ? '%20' : `\\${character}`));
  }
}

const leadsWithinPage = (link: Element): boolean => attributeOf(link, 'href')?.startsWith('#') ?? false;

/** A link to a place in the page whose only text is a sign such as ¶. */
function isPermalink(link: Element): boolean {
  if (!leadsWithinPage(link)) return false;
  const shows = (element: Element): boolean =>
    element.tagName === 'img' ||
    (element.tagName !== 'title' &&
      childrenOf(element).some((node) => isText(node) && !PERMALINK_SIGN.test(node.value)));
  return !shows(link) && findElements(link, (inner) => inner.tagName === 'a' || shows(inner), 1).length === 0;
}

/** Backticks can hold neither a link nor a block of code. */
const isPlainCode = (code: Element): boolean =>
  findElements(code, ({ tagName }) => tagName === 'pre' || tagName === 'a', 1).length === 0;

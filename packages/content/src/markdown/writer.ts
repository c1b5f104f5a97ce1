// Markdown's syntax: white space, escapes, the markers of lists and quotes, and the delimiters of emphasis and links.

import { PastLimit } from '../html/tree.ts';

/** Emphasis or a link. */
export interface Span {
  open: string;
  close: string;
}

/**
 * What stands between two lines: a `<br>`, the line break between items, or a blank line. After a sublist, text needs
 * a blank line and the next item does not.
 */
export type Gap = 'break' | 'line' | 'block' | 'sublist';

/** A quote or a list item. `first` begins its first line, and `rest` the others. */
interface Container {
  first: string;
  rest: string;
}

/** Every line repeats the markers of its containers, so deeper ones are flattened to keep the output linear. */
const MAX_NESTING = 20;
/** Each block within a link repeats its address, so a small page can have a great deal of Markdown. */
const MAX_CHARS = 64 * 1024 * 1024;
const LOOSE_SPACE = /[\t\n\f\r][ \t\n\f\r]*| [ \t\n\f\r]+/g;
/** Markdown may hold HTML, so "<script>" and "&lt;" are escaped too. The next text may complete what ends this one. */
const SYNTAX = /[\\*`[\]_]|~(?=~|$)|<(?=[a-z/!?]|$)|&(?=#?\w{1,32};|#?\w{0,32}$)/gi;
const MAY_HAVE_SYNTAX = /[\\*`[\]_~<&]/;
const BLOCK_SYNTAX = /^(?:[->=|]|:-|\+(?= |$)|#{1,6}(?= |$))/;
const ITEM_NUMBER = /^(\d{1,9})([.)](?: |$))/;

export const oneLine = (text: string): string => text.replace(LOOSE_SPACE, ' ');
export const escapeText = (text: string): string => (MAY_HAVE_SYNTAX.test(text) ? text.replace(SYNTAX, '\\$&') : text);

/** A run of backticks that is longer than any in the code. */
export const fenceFor = (code: string, least: number): string =>
  '`'.repeat((code.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), least));

/**
 * Writes Markdown from left to right. Markers, delimiters and gaps wait until text follows them, so an empty element
 * leaves nothing behind. A span cannot cross blocks, so it is closed with each line and opened again on the next.
 */
export class MarkdownWriter {
  #written = '';
  #line: string[] = [];
  /** Inline code that is not yet on the line, since two pieces that touch must share their backticks. */
  #code = '';
  #hasSpace = false;
  #gap: Gap = 'line';
  #heading = '';
  /** Above 0 within a heading or a cell, where the end of a block is only a space. */
  #singleLine: number;
  readonly #containers: Container[] = [];
  /** How many of the containers have had their first line. */
  #begun = 0;
  readonly #spans: Span[] = [];
  readonly #opened: Span[] = [];

  constructor(readonly isCell = false) {
    this.#singleLine = Number(isCell);
  }

  text(text: string): void {
    this.#inline(text, (words) => this.markup(escapeText(words)));
  }

  code(text: string): void {
    this.#inline(text, (words) => {
      this.#prepare();
      this.#code += words;
    });
  }

  /** Inline Markdown that needs no escaping. */
  markup(markdown: string): void {
    this.#prepare();
    this.#endCode();
    this.#line.push(markdown);
  }

  /** A block whose lines are Markdown already. */
  lines(lines: string[]): void {
    this.separate('block');
    for (const line of lines) {
      if (this.#singleLine > 0) this.text(`${line} `);
      else this.#write(line);
    }
    this.separate('block');
  }

  separate(gap: Gap): void {
    if (this.#singleLine > 0) {
      this.#hasSpace = true;
      return;
    }
    const hadText = this.#endLine();
    // A list item's first block stands directly after its marker.
    if (this.#begun < this.#containers.length && gap !== 'line') return;
    if (gap === 'break' && !hadText) this.#gap = this.#gap === 'line' ? 'line' : 'block';
    else if (this.#gap !== 'block') this.#gap = gap;
  }

  get isSingleLine(): boolean {
    return this.#singleLine > 0;
  }

  openSpan(span: Span): void {
    this.#spans.push(span);
  }

  closeSpan(): void {
    this.#spans.pop();
  }

  openContainer(first: string, rest: string): void {
    const isFlat = this.#containers.length >= MAX_NESTING;
    this.#containers.push(isFlat ? { first: '', rest: '' } : { first, rest });
  }

  closeContainer(): void {
    if (this.#singleLine === 0) this.#endLine();
    this.#containers.pop();
    this.#begun = Math.min(this.#begun, this.#containers.length);
  }

  openHeading(level: number): void {
    this.separate('block');
    if (this.#singleLine++ === 0) this.#heading = `${'#'.repeat(level)} `;
  }

  closeHeading(): void {
    this.#singleLine--;
    this.separate('block');
    if (this.#singleLine === 0) this.#heading = '';
  }

  end(): string {
    this.#endLine();
    return this.#written;
  }

  #inline(text: string, add: (words: string) => void): void {
    const words = text.trim();
    if (text !== '' && text[0] !== words[0]) this.#hasSpace = true;
    if (words === '') return;
    add(oneLine(words));
    this.#hasSpace = text[text.length - 1] !== words[words.length - 1];
  }

  /** Closes the spans that have ended, and opens those that have begun, with the space between the two. */
  #prepare(): void {
    const [spans, opened, line] = [this.#spans, this.#opened, this.#line];
    let shared = 0;
    while (shared < opened.length && opened[shared] === spans[shared]) shared++;
    if (shared < opened.length || shared < spans.length) this.#closeSpans(shared);
    if (this.#hasSpace) this.#endCode();
    if (this.#hasSpace && line.length > 0) line.push(' ');
    this.#hasSpace = false;
    while (opened.length < spans.length) {
      const span = spans[opened.length] as Span;
      // An exclamation mark would turn the link after it into an image.
      if (span.open === '[' && line.at(-1)?.endsWith('!')) line.push(`${line.pop()?.slice(0, -1)}\\!`);
      line.push(span.open);
      opened.push(span);
    }
  }

  #closeSpans(kept: number): void {
    this.#endCode();
    while (this.#opened.length > kept) this.#line.push((this.#opened.pop() as Span).close);
  }

  #endCode(): void {
    const code = this.#code;
    if (code === '') return;
    const [fence, padding] = [fenceFor(code, 1), code.startsWith('`') || code.endsWith('`') ? ' ' : ''];
    this.#line.push(fence + padding + code + padding + fence);
    this.#code = '';
  }

  #endLine(): boolean {
    this.#closeSpans(0);
    if (this.#line.length === 0) return false;
    const line = this.#line.join('');
    this.#line = [];
    if (this.isCell) this.#written = line.replaceAll('|', '\\|');
    else if (this.#heading) this.#write(this.#heading + line.replace(/ (#+)$/, ' \\$1'));
    else this.#write(BLOCK_SYNTAX.test(line) ? `\\${line}` : line.replace(ITEM_NUMBER, '$1\\$2'));
    return true;
  }

  #write(line: string): void {
    let [indent, markers] = ['', ''];
    for (let depth = 0; depth < this.#containers.length && depth < MAX_NESTING; depth++) {
      const { first, rest } = this.#containers[depth] as Container;
      if (depth < this.#begun) indent += rest;
      else markers += first;
    }
    if (this.#written !== '') {
      this.#written += this.#gap === 'line' ? '\n' : this.#gap === 'break' ? '  \n' : `\n${indent.trimEnd()}\n`;
    }
    this.#written += line === '' ? (indent + markers).trimEnd() : indent + markers + line;
    if (this.#written.length > MAX_CHARS) throw new PastLimit('the page is too large: its Markdown is over 64 MiB');
    this.#begun = this.#containers.length;
    this.#gap = 'line';
  }
}

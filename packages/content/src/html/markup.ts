// Most of a page's text and attributes are never asked for, so a tree holds only their places in the page.
import type { Token } from 'parse5';
import { entities } from '../libraries.ts';

const [TAB, LINE_FEED, FORM_FEED, RETURN, SPACE] = [9, 10, 12, 13, 32];
const [QUOTE, APOSTROPHE, SLASH, EQUALS, GREATER] = [34, 39, 47, 61, 62];
/** The search for a repeated name is quadratic in this. */
const MAX_ATTRIBUTES = 100;
const NOT_AS_WRITTEN = /[\r&\x80-\xff]/;
const NOT_ASCII = /[\x80-\xff]/;
const NOT_LOWER_CASE_ASCII = /[A-Z\x80-\xff]/;

export const isSpace = (code: number): boolean =>
  code <= SPACE && (code === SPACE || code === LINE_FEED || code === TAB || code === FORM_FEED || code === RETURN);

/** Which character references a stretch of a page has: those of a text, those of an attribute's value, or none. */
export type References = 'text' | 'attribute' | 'none';

/** A page's HTML in UTF-8. Every place in it is counted in bytes. */
export class Markup {
  /** One character for each byte. Such a string is made, searched and cut several times as fast as the decoded one. */
  readonly chars: string;
  /** Whether the tag that was last read ends in `/>`. */
  selfClosing = false;

  constructor(readonly bytes: Buffer) {
    this.chars = bytes.toString('latin1');
  }

  /** The byte at a place. Past the end it is `>`, which ends every name and tag. */
  at(place: number): number {
    return place < this.bytes.length ? (this.bytes[place] as number) : GREATER;
  }

  text(from: number, to: number, references: References): string {
    const written = this.chars.slice(from, to);
    if (!NOT_AS_WRITTEN.test(written)) return written;
    let text = NOT_ASCII.test(written) ? this.bytes.toString('utf8', from, to) : written;
    if (text.includes('\r')) text = text.replace(/\r\n?/g, '\n');
    if (references === 'none' || !text.includes('&')) return text;
    return references === 'text' ? entities().decodeHTML(text) : entities().decodeHTMLAttribute(text);
  }

  /** HTML changes the case of ASCII letters only. */
  name(from: number, to: number): string {
    const written = this.chars.slice(from, to);
    if (!NOT_LOWER_CASE_ASCII.test(written)) return written;
    return this.text(from, to, 'none').replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  }

  /** A name ends at white space, a slash, a `>` or the character `also`. */
  endsName(place: number, also = GREATER): boolean {
    const code = this.at(place);
    return code <= GREATER && (code === GREATER || code === also || code === SLASH || isSpace(code));
  }

  endOfName(from: number, also = GREATER): number {
    let at = from;
    while (!this.endsName(at, also)) at++;
    return at;
  }

  #endOfSpace(from: number): number {
    let at = from;
    while (isSpace(this.at(at))) at++;
    return at;
  }

  /**
   * Reads the rest of a tag, from the end of its name, and adds its attributes to `attributes` if that is given.
   * Returns the place after the tag, or -1 for one that never ends or has too many attributes.
   */
  readTag(from: number, attributes: Token.Attribute[] | null): number {
    let at = from;
    let count = 0;
    let selfClosing = false;
    for (let code = this.at(at); code !== GREATER; code = this.at(at)) {
      selfClosing = code === SLASH;
      if (selfClosing || isSpace(code)) at++;
      else if (++count > MAX_ATTRIBUTES) return -1;
      else at = this.#readAttribute(at, attributes);
    }
    this.selfClosing = selfClosing;
    return at < this.bytes.length ? at + 1 : -1;
  }

  #readAttribute(start: number, attributes: Token.Attribute[] | null): number {
    const endOfName = this.endOfName(start + 1, EQUALS);
    let at = this.#endOfSpace(endOfName);
    let from = at;
    let to = at;
    if (this.at(at) === EQUALS) {
      from = at = this.#endOfSpace(at + 1);
      const first = this.at(at);
      if (first === QUOTE || first === APOSTROPHE) {
        to = this.chars.indexOf(first === QUOTE ? '"' : "'", ++from);
        if (to < 0) return this.bytes.length;
        at = to + 1;
      } else {
        while (this.at(at) !== GREATER && !isSpace(this.at(at))) at++;
        to = at;
      }
    }
    if (attributes) this.#add(attributes, this.name(start, endOfName), from, to);
    return at;
  }

  /** Of two attributes with one name, the first counts. */
  #add(attributes: Token.Attribute[], name: string, from: number, to: number): void {
    for (const earlier of attributes) if (earlier.name === name) return;
    attributes.push({ name, value: this.text(from, to, 'attribute') });
  }
}

// parse5's tokenizer steps through the HTML standard's states for every character, which is most of the cost of a tree.
// This one cuts out whole tags and texts, and gives them to parse5's tree builder. It knows only regular markup: at
// anything else, such as CDATA or a tag that never ends, parse5's own tokenizer takes over for the rest of the page.
// parse5 does not document the builder's interface, so its version is pinned, and tokenizer.test.ts compares the trees.
import type { Token } from 'parse5';
import { parse5 } from '../libraries.ts';
import type { Builder } from './adapter.ts';
import { isSpace, Markup } from './markup.ts';
import { tagAt } from './tags.ts';
import { Comment, insert, type Parent, Text } from './tree.ts';
import { WellNested } from './well-nested.ts';

const [BANG, SLASH, LESS, QUESTION] = [33, 47, 60, 63];
const COMMENT = /<!--(?:-?>|(.*?)--!?>)|<(?:!(?!--|\[CDATA\[|doctype)|(?=\?))([^>]*)>/disy;
const DOCTYPE = /<!doctype[^>]*>/iy;
/** After these two, a `</script>` may not be the script's end. */
const mayHideItsEnd = (script: string): boolean => script.includes('<!--') && /<script[\t\n\f\r />]/i.test(script);

const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;

export function tokenize(utf8: Buffer, builder: Builder): void {
  const reached = utf8.includes(0) ? 0 : new Tokenizer(new Markup(utf8), builder).run();
  builder.tokenizer.write(utf8.toString('utf8', reached), true);
}

/** Each step emits one thing and moves past it, or returns false having emitted nothing. */
class Tokenizer {
  readonly #parse5 = parse5();
  readonly #nested: WellNested;
  #at = 0;

  constructor(
    private readonly markup: Markup,
    private readonly builder: Builder,
  ) {
    this.#nested = new WellNested(markup, builder);
  }

  /** Returns how many bytes it read. */
  run(): number {
    const { DATA } = this.#parse5.TokenizerMode;
    const { tokenizer } = this.builder;
    // The builder changes the state after a tag such as <script> or <title>.
    while (tokenizer.state === DATA ? this.#text() && this.#markup() : this.#rawText());
    this.#nested.end();
    return this.#at;
  }

  #text(): boolean {
    const { markup } = this;
    const from = this.#at;
    let end = markup.at(from) === LESS ? from : markup.chars.indexOf('<', from);
    for (; end >= 0; end = markup.chars.indexOf('<', end + 1)) {
      const next = markup.at(end + 1);
      if (next === SLASH || isLetter(next) || next === BANG || next === QUESTION) break;
    }
    if (end <= from) return end >= 0;
    const text = new Text(markup, from, end, 'text');
    if (!this.#nested.add(text) && !this.#characters(text.value)) return false;
    this.#at = end;
    return true;
  }

  /** The builder must be told of leading white space apart. Once a word has come, it treats all characters alike. */
  #characters(text: string): boolean {
    const { Token, InsertionMode } = this.#parse5;
    const { builder } = this;
    let spaces = 0;
    while (spaces < text.length && isSpace(text.charCodeAt(spaces))) spaces++;
    // Within <colgroup> it may instead drop words, and keep the spaces between them.
    if (spaces < text.length && builder.insertionMode === InsertionMode.IN_COLUMN_GROUP) return false;
    if (spaces > 0) {
      const chars = text.slice(0, spaces);
      builder.onWhitespaceCharacter({ type: Token.TokenType.WHITESPACE_CHARACTER, chars, location: null });
    }
    if (spaces < text.length) {
      builder.onCharacter({ type: Token.TokenType.CHARACTER, chars: text.slice(spaces), location: null });
    }
    return true;
  }

  #rawText(): boolean {
    const { DATA, RCDATA, SCRIPT_DATA, PLAINTEXT } = this.#parse5.TokenizerMode;
    const { markup, builder } = this;
    const { state, lastStartTagName: name } = builder.tokenizer;
    const from = this.#at;
    const end = state === PLAINTEXT ? -1 : this.#endTag(name);
    if (end < 0) return false;
    if (state === SCRIPT_DATA && mayHideItsEnd(markup.chars.slice(from, end))) return false;
    // A <textarea> loses its first line break.
    if (state === RCDATA) this.#characters(markup.text(from, end, 'text'));
    else if (end > from) insert(builder.openElements.current as Parent, new Text(markup, from, end));
    this.#at = end;
    builder.tokenizer.state = DATA;
    return true;
  }

  /** The place of the next end tag with this name, or -1. */
  #endTag(name: string): number {
    const { markup } = this;
    for (let at = markup.chars.indexOf('</', this.#at); at >= 0; at = markup.chars.indexOf('</', at + 2)) {
      const end = at + 2 + name.length;
      if (end >= markup.bytes.length) break;
      if (markup.endsName(end) && markup.name(at + 2, end) === name) return at;
    }
    return -1;
  }

  #markup(): boolean {
    const { markup } = this;
    const next = markup.at(this.#at + 1);
    if (isLetter(next)) return this.#tag(this.#at + 1, true);
    if (next === SLASH) return isLetter(markup.at(this.#at + 2)) && this.#tag(this.#at + 2, false);
    return this.#comment() || this.#doctype();
  }

  #comment(): boolean {
    COMMENT.lastIndex = this.#at;
    const found = COMMENT.exec(this.markup.chars)?.indices;
    if (!found) return false;
    const [from, to] = found[1] ?? found[2] ?? [0, 0];
    const data = this.markup.text(from, to, 'none');
    if (!this.#nested.add(new Comment(data)))
      this.builder.onComment({ type: this.#parse5.Token.TokenType.COMMENT, data, location: null });
    this.#at = COMMENT.lastIndex;
    return true;
  }

  #doctype(): boolean {
    DOCTYPE.lastIndex = this.#at;
    if (!DOCTYPE.test(this.markup.chars)) return false;
    const doctype = this.markup.text(this.#at, DOCTYPE.lastIndex, 'none');
    new this.#parse5.Tokenizer({}, this.#nested.end()).write(doctype, false);
    this.#at = DOCTYPE.lastIndex;
    return true;
  }

  #tag(start: number, opens: boolean): boolean {
    const { markup } = this;
    const endOfName = markup.endOfName(start + 1);
    const end = markup.readTag(endOfName, null);
    if (end < 0) return false;
    const isBuilt = opens
      ? this.#nested.open(tagAt(markup, start, endOfName), endOfName)
      : this.#nested.close(start, endOfName);
    if (!isBuilt && !this.#tagToBuilder(start, endOfName, opens)) return false;
    this.#at = end;
    return true;
  }

  #tagToBuilder(start: number, endOfName: number, opens: boolean): boolean {
    const { markup } = this;
    const { name: tagName, id: tagID } = tagAt(markup, start, endOfName);
    // From <frameset> on, the builder drops words and keeps the spaces between them.
    if (tagName === 'frameset') return false;
    const attrs: Token.Attribute[] = [];
    markup.readTag(endOfName, attrs);
    const { selfClosing } = markup;
    const { START_TAG, END_TAG } = this.#parse5.Token.TokenType;
    const type = opens ? START_TAG : END_TAG;
    const token: Token.TagToken = { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null };
    const builder = this.#nested.end();
    if (opens) {
      builder.tokenizer.lastStartTagName = tagName;
      builder.onStartTag(token);
    } else {
      builder.onEndTag(token);
    }
    return true;
  }
}

// parse5's tokenizer steps through the HTML standard's states for every character, which is most of the cost of a tree.
// This one cuts out whole tags and texts, and gives them to parse5's tree builder. It knows only regular markup: at
// anything else, such as CDATA or a tag that never ends, parse5's own tokenizer takes over for the rest of the page.
// parse5 does not document the builder's interface, so its version is pinned, and tokenizer.test.ts compares the trees.
import type { DefaultTreeAdapterMap, Parser, Token } from 'parse5';
import { entities, parse5 } from '../libraries.ts';

type Builder = Parser<DefaultTreeAdapterMap>;

const [TAB, LINE_FEED, FORM_FEED, RETURN, SPACE] = [9, 10, 12, 13, 32];
const [BANG, QUOTE, APOSTROPHE, SLASH, EQUALS, GREATER, QUESTION] = [33, 34, 39, 47, 61, 62, 63];
/** The search for a repeated name is quadratic in this. */
const MAX_ATTRIBUTES = 100;
const COMMENT = /<!--(?:-?>|(.*?)--!?>)|<(?:!(?!--|\[CDATA\[|doctype)|(?=\?))([^>]*)>/isy;
const DOCTYPE = /<!doctype[^>]*>/iy;
/** After these two, a `</script>` may not be the script's end. */
const SCRIPT_IN_COMMENT = /<script[\t\n\f />]/i;
const endTags = new Map<string, RegExp>();

const isSpace = (code: number): boolean =>
  code <= SPACE && (code === SPACE || code === LINE_FEED || code === TAB || code === FORM_FEED || code === RETURN);
const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;

export function tokenize(source: string, builder: Builder): void {
  const html = source.includes('\r') ? source.replace(/\r\n?/g, '\n') : source;
  const reached = html.includes('\0') ? 0 : new Tokenizer(html, builder).run();
  builder.tokenizer.write(html.slice(reached), true);
}

/** Each step emits one thing and moves past it, or returns false having emitted nothing. */
class Tokenizer {
  readonly #parse5 = parse5();
  readonly #entities = entities();
  readonly #html: string;
  readonly #builder: Builder;
  /** The current tag's attributes are the first `#count` here. A copy of them is smaller than an array that grew. */
  readonly #attrs: Token.Attribute[] = [];
  #count = 0;
  #at = 0;

  constructor(html: string, builder: Builder) {
    this.#html = html;
    this.#builder = builder;
  }

  /** Returns how many characters it read. */
  run(): number {
    const { DATA } = this.#parse5.TokenizerMode;
    const { tokenizer } = this.#builder;
    for (;;) {
      // The builder changes the state after a tag such as <script> or <title>.
      if (!(tokenizer.state === DATA ? this.#text() && this.#markup() : this.#rawText())) return this.#at;
    }
  }

  #text(): boolean {
    const html = this.#html;
    let end = html.indexOf('<', this.#at);
    for (; end >= 0; end = html.indexOf('<', end + 1)) {
      const next = html.charCodeAt(end + 1);
      if (next === SLASH || isLetter(next) || next === BANG || next === QUESTION) break;
    }
    if (end <= this.#at) return end >= 0;
    const text = html.slice(this.#at, end);
    if (!this.#characters(text.includes('&') ? this.#entities.decodeHTML(text) : text)) return false;
    this.#at = end;
    return true;
  }

  /** The builder must be told of leading white space apart. Once a word has come, it treats all characters alike. */
  #characters(text: string): boolean {
    const { Token, InsertionMode } = this.#parse5;
    const builder = this.#builder;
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
    const { tokenizer } = this.#builder;
    const { state, lastStartTagName: name } = tokenizer;
    if (state === PLAINTEXT) return false;
    const endTag = endTags.get(name) ?? new RegExp(`</${name}[\\t\\n\\f />]`, 'gi');
    endTags.set(name, endTag);
    endTag.lastIndex = this.#at;
    const end = endTag.exec(this.#html)?.index;
    if (end === undefined) return false;
    const text = this.#html.slice(this.#at, end);
    if (state === SCRIPT_DATA && text.includes('<!--') && SCRIPT_IN_COMMENT.test(text)) return false;
    this.#characters(state === RCDATA ? this.#entities.decodeHTML(text) : text);
    this.#at = end;
    tokenizer.state = DATA;
    return true;
  }

  #markup(): boolean {
    const html = this.#html;
    const next = html.charCodeAt(this.#at + 1);
    if (isLetter(next)) return this.#tag(this.#at + 1, true);
    if (next === SLASH) return isLetter(html.charCodeAt(this.#at + 2)) && this.#tag(this.#at + 2, false);
    COMMENT.lastIndex = DOCTYPE.lastIndex = this.#at;
    const found = COMMENT.exec(html) ?? DOCTYPE.exec(html);
    if (!found) return false;
    const type = this.#parse5.Token.TokenType.COMMENT;
    if (found.length > 1) this.#builder.onComment({ type, data: found[1] ?? found[2] ?? '', location: null });
    else new this.#parse5.Tokenizer({}, this.#builder).write(found[0], false);
    this.#at += found[0].length;
    return true;
  }

  #tag(start: number, opens: boolean): boolean {
    const html = this.#html;
    let at = endOfName(html, start + 1, GREATER);
    const tagName = lowerCase(html.slice(start, at));
    // From <frameset> on, the builder drops words and keeps the spaces between them.
    if (tagName === 'frameset') return false;
    this.#count = 0;
    let selfClosing = false;
    for (let code = html.charCodeAt(at); code !== GREATER; code = html.charCodeAt(at)) {
      if (at >= html.length || this.#count > MAX_ATTRIBUTES) return false;
      selfClosing = code === SLASH;
      at = selfClosing || isSpace(code) ? at + 1 : this.#attribute(at);
    }
    this.#at = at + 1;
    const attrs = this.#attrs.slice(0, this.#count);
    const { START_TAG, END_TAG } = this.#parse5.Token.TokenType;
    const [type, tagID] = [opens ? START_TAG : END_TAG, this.#parse5.html.getTagID(tagName)] as const;
    const token: Token.TagToken = { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null };
    if (opens) {
      this.#builder.tokenizer.lastStartTagName = tagName;
      this.#builder.onStartTag(token);
    } else {
      this.#builder.onEndTag(token);
    }
    return true;
  }

  /** Adds the attribute that begins at `start`, unless its name is a repeat, and returns where it ends. */
  #attribute(start: number): number {
    const html = this.#html;
    let at = endOfName(html, start + 1, EQUALS);
    const name = lowerCase(html.slice(start, at));
    let value = '';
    while (isSpace(html.charCodeAt(at))) at++;
    if (html.charCodeAt(at) === EQUALS) {
      do at++;
      while (isSpace(html.charCodeAt(at)));
      const [from, first] = [at, html.charCodeAt(at)];
      if (first === QUOTE || first === APOSTROPHE) {
        at = html.indexOf(first === QUOTE ? '"' : "'", from + 1) + 1 || html.length;
        value = html.slice(from + 1, at - 1);
      } else {
        while (at < html.length && html.charCodeAt(at) !== GREATER && !isSpace(html.charCodeAt(at))) at++;
        value = html.slice(from, at);
      }
    }
    for (let index = 0; index < this.#count; index++) if (this.#attrs[index]?.name === name) return at;
    this.#attrs[this.#count++] = {
      name,
      value: value.includes('&') ? this.#entities.decodeHTMLAttribute(value) : value,
    };
    return at;
  }
}

/** A name ends at white space, a slash, a `>` or the character `also`. */
function endOfName(html: string, from: number, also: number): number {
  let at = from;
  for (; at < html.length; at++) {
    const code = html.charCodeAt(at);
    if (code <= GREATER && (code === GREATER || code === also || code === SLASH || isSpace(code))) break;
  }
  return at;
}

/** HTML changes the case of ASCII letters only. */
function lowerCase(name: string): string {
  for (let at = 0; at < name.length; at++) {
    const code = name.charCodeAt(at);
    if (code >= 65 && code <= 90) return name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  }
  return name;
}

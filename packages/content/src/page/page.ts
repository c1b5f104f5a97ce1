import { isUtf8 } from 'node:buffer';
import type { Answer, Json } from '@steadfetch/core';
import { decodeBuffer, getEncoding } from 'encoding-sniffer';
import { charsetOf, type Format, formatOf } from '../html/media.ts';
import { parseTree, scanTags } from '../html/parse.ts';
import { findElements } from '../html/query.ts';
import { attributeOf, type Element, MAX_ELEMENTS, type Tree } from '../html/tree.ts';
import { baseOf } from '../urls.ts';
import type { DocumentText } from './document.ts';
import { parseJson } from './json.ts';

export interface StoredBody {
  /** UTF-8 that Postgres accepts as text. */
  text: Buffer | null;
  /** The bytes, where the text does not give them back. */
  raw: Buffer | null;
}

/** Why a field is null although the page has something for it. `example` is a value that its typed rule cannot read. */
export type Unreadable = { example: string } | { no_text: true };

const BOM_BYTES = 3;
/**
 * How far into a body its encoding may be declared. Browsers obey a `<meta>` that comes long after the standard's
 * 1,024 bytes. In JSON or plain text, a `<meta>` is only text.
 */
const DECLARED_WITHIN: Record<Format, number> = {
  html: 65_536,
  xhtml: 65_536,
  unknown: 65_536,
  xml: 1024,
  text: BOM_BYTES,
  binary: 0,
};

/** A response and its meanings. Each is worked out once, when it is first asked for, and none throws. */
export class Page {
  readonly contentType: string | null;
  readonly format: Format;
  /** Set, in words, once the page has proved too large for a rule to read it whole. */
  pastLimit: string | null = null;
  /** By the field's name, as in `items.price`. */
  readonly unreadable = new Map<string, Unreadable>();
  /** Where this is set, it collects the values that rules with `as: date` give. */
  dates?: Set<Json>;
  /** A document is read in another process, so its text is set here before any rule is applied. */
  document?: DocumentText;
  /** Set, in words, once a rule has asked for the text of a document that could not be read. */
  documentFault: string | null = null;
  readonly #charset: string;
  #base?: string;
  #encoding?: string;
  #text?: string | null;
  #utf8?: Buffer | null;
  #tree?: Tree;
  #json?: { value: Json | undefined };

  /** `url` is the final URL, and `charset` the encoding of a page that declares none. Typed rules go by `locale`. */
  constructor(
    readonly url: string,
    readonly answer: Answer,
    charset: string,
    readonly locale: string | null = null,
  ) {
    // Of repeated Content-Type headers, browsers take the last.
    const types = answer.headers['content-type'];
    this.contentType = (Array.isArray(types) ? types.at(-1) : types) || null;
    this.format = formatOf(this.contentType, answer.body);
    this.#charset = charset;
  }

  /** The Encoding standard's name for it, such as `UTF-8`. */
  get encoding(): string {
    if (this.#encoding) return this.#encoding;
    const label = charsetOf(this.contentType);
    // The sniffer reads all that it may, at 10 µs a kilobyte, though only a BOM outranks the header.
    const maxBytes = /^utf-?8$/i.test(label ?? '') ? BOM_BYTES : DECLARED_WITHIN[this.format];
    this.#encoding = getEncoding(this.answer.body, {
      transportLayerEncodingLabel: label,
      defaultEncoding: this.#charset,
      maxBytes,
    });
    return this.#encoding;
  }

  /** Null where the body is not text. */
  get text(): string | null {
    if (this.#text !== undefined) return this.#text;
    try {
      this.#text =
        this.format === 'binary' ? null : decodeBuffer(this.answer.body, { userEncoding: this.encoding, maxBytes: 0 });
    } catch {
      // The Encoding standard has no decoder for a few labels, such as iso-2022-kr. The bytes are kept.
      this.#text = null;
    }
    return this.#text;
  }

  /** The text in UTF-8. For most pages that is the body itself, which then need not be decoded. */
  get utf8(): Buffer | null {
    if (this.#utf8 !== undefined) return this.#utf8;
    const { body } = this.answer;
    // A BOM begins with 0xef.
    const isText = this.format !== 'binary' && body[0] !== 0xef && isUtf8(body) && this.encoding === 'UTF-8';
    this.#utf8 = isText ? body : this.text === null ? null : Buffer.from(this.text);
    return this.#utf8;
  }

  get tree(): Tree {
    this.#tree ??= parseTree(this.utf8 ?? Buffer.alloc(0), this.format);
    if (this.#tree.cutShort)
      this.pastLimit ??= `the page is too large for selectors: it has over ${MAX_ELEMENTS} elements`;
    return this.#tree;
  }

  /** The elements that have one of these names, in document order. */
  elements(names: ReadonlySet<string>): Element[] {
    return findElements(this.tree.root, (element) => names.has(element.tagName));
  }

  /** As `elements`, but where the tree holds only a part of the page it finds them all, without their content. */
  tags(names: ReadonlySet<string>): Element[] {
    return this.tree.cutShort ? scanTags(this.text ?? '', this.format, names) : this.elements(names);
  }

  /** The URL that the page's links are relative to. */
  get base(): string {
    if (this.#base !== undefined) return this.#base;
    const isBase = (element: Element): boolean =>
      element.tagName === 'base' && attributeOf(element, 'href') !== undefined;
    const [base] = findElements(this.tree.root, isBase, 1);
    this.#base = baseOf(base && attributeOf(base, 'href'), this.url);
    return this.#base;
  }

  /** The body as JSON, whatever its Content-Type says; undefined where it is not JSON. */
  get json(): Json | undefined {
    this.#json ??= { value: parseJson(this.text ?? this.answer.body.toString()) };
    return this.#json.value;
  }

  stored(): StoredBody {
    const { body } = this.answer;
    const { utf8 } = this;
    if (utf8 === null) return { text: null, raw: body };
    const text = utf8.includes(0) ? Buffer.from(utf8.toString().replaceAll('\0', '\ufffd')) : utf8;
    return { text, raw: text === body || text.equals(body) ? null : body };
  }
}

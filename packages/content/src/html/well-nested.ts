// Nearly all of a page is well nested, and there the tree is just what is written. parse5's tree builder would still search
// its open elements at every tag. So such a stretch is built here, and the builder is told only of what is still open
// when a tag comes that needs its rules. tokenizer.test.ts compares the trees with those of parse5 alone.
import type { html } from 'parse5';
import { parse5 } from '../libraries.ts';
import type { Builder } from './adapter.ts';
import type { Markup } from './markup.ts';
import { MAX_DEPTH } from './scan.ts';
import { hasName, type Tag } from './tags.ts';
import { type Child, Element, insert, MAX_ELEMENTS, type Parent } from './tree.ts';

/** The builder forgets the first of four equal formatting elements, so a fourth of any kind is left to it. */
const MAX_FORMATTING = 3;
const HTML = 'http://www.w3.org/1999/xhtml' as html.NS;

/** Each method that returns false has changed nothing, and its token must go to the builder after `end`. */
export class WellNested {
  readonly #parse5 = parse5();
  /** The tags of the open elements that the builder does not know of, the outermost first. */
  readonly #open: Tag[] = [];
  /** Where nodes are added. It is null outside a stretch. */
  #current: Parent | null = null;
  #formatting = 0;
  #inLink = false;
  #inParagraph = false;

  constructor(
    private readonly markup: Markup,
    private readonly builder: Builder,
  ) {}

  /** Adds a text or a comment. */
  add(node: Child): boolean {
    const parent = this.#current ?? this.#begin();
    if (parent) insert(parent, node);
    return parent !== null;
  }

  /** `attributesAt` is the place after the tag's name. */
  open(tag: Tag, attributesAt: number): boolean {
    if (tag.kind === 'other') return false;
    const parent = this.#current ?? this.#begin();
    const counts = this.builder.treeAdapter;
    if (!parent || !this.#nests(tag, parent)) return false;
    if (counts.depth + this.#open.length >= MAX_DEPTH || counts.elements >= MAX_ELEMENTS) return false;
    counts.elements++;
    const element = new Element(tag.name, HTML, this.markup, attributesAt);
    insert(parent, element);
    if (tag.kind === 'void') return true;
    this.#current = element;
    this.#open.push(tag);
    this.#note(tag, true);
    return true;
  }

  /** Closes the innermost element, if its name is the one between these places. */
  close(from: number, to: number): boolean {
    const tag = this.#open.length > 0 ? this.#open[this.#open.length - 1] : undefined;
    if (!tag || !hasName(this.markup, from, to, tag.name)) return false;
    this.#open.pop();
    this.#current = (this.#current as Element).parentNode;
    this.#note(tag, false);
    return true;
  }

  /** Ends the stretch, and leaves the builder as it would be had it built that itself. */
  end(): Builder {
    if (this.#open.length > 0) this.#handOver(this.#current as Element);
    this.#current = null;
    return this.builder;
  }

  #handOver(element: Element): void {
    const { name: tagName, id: tagID, kind } = this.#open.pop() as Tag;
    if (this.#open.length > 0) this.#handOver(element.parentNode as Element);
    this.builder.openElements.push(element, tagID);
    if (kind !== 'formatting') return;
    this.builder.activeFormattingElements.pushElement(element, {
      type: this.#parse5.Token.TokenType.START_TAG,
      tagName,
      tagID,
      selfClosing: false,
      ackSelfClosing: false,
      attrs: element.attrs,
      location: null,
    });
  }

  /** A stretch can begin in a body or a cell, once that has content, unless a formatting element must be opened again. */
  #begin(): Parent | null {
    const { InsertionMode, html } = this.#parse5;
    const { insertionMode: mode, openElements, activeFormattingElements } = this.builder;
    if (mode !== InsertionMode.IN_BODY && mode !== InsertionMode.IN_CELL) return null;
    if ((openElements.current as Element).namespaceURI !== HTML) return null;
    if (this.builder.skipNextNewLine || this.builder.framesetOk) return null;
    this.#formatting = 0;
    this.#inLink = false;
    for (let entry = activeFormattingElements.newest; entry && 'element' in entry; entry = entry.older) {
      if (++this.#formatting > MAX_FORMATTING || !openElements.contains(entry.element)) return null;
      this.#inLink ||= entry.token.tagID === html.TAG_ID.A;
    }
    this.#inParagraph = openElements.hasInButtonScope(html.TAG_ID.P);
    this.#current = openElements.currentTmplContentOrNode;
    return this.#current;
  }

  /** Whether a start tag closes no element that is open. */
  #nests({ name, kind }: Tag, parent: Parent): boolean {
    if (kind === 'ordinary' || kind === 'void') return true;
    if (kind === 'formatting') return this.#formatting < MAX_FORMATTING && !(this.#inLink && name === 'a');
    if (this.#inParagraph) return false;
    const around = parent.nodeName;
    if (kind === 'item') return around === 'ul' || around === 'ol' || around === 'dl';
    return kind === 'block' || !/^h[1-6]$/.test(around);
  }

  #note({ name, kind }: Tag, isOpen: boolean): void {
    if (kind === 'formatting') this.#formatting += isOpen ? 1 : -1;
    if (name === 'a') this.#inLink = isOpen;
    else if (name === 'p') this.#inParagraph = isOpen;
  }
}

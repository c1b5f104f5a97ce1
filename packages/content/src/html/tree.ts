// The nodes of a page's tree. Their fields have the names that parse5 gives them.
import type { html, Token } from 'parse5';
import type { Markup, References } from './markup.ts';

export type Child = Element | Text | Comment;
export type Parent = Element | Root;
export type Node = Child | Root;

/** Every rule of a page reads the same tree, so none may change it. */
export interface Tree {
  readonly root: Root;
  readonly xml: boolean;
  /** It holds only the first `MAX_ELEMENTS`. */
  readonly cutShort: boolean;
}

/** A tree takes some hundreds of bytes for each, and workers hold several at once. */
export const MAX_ELEMENTS = 500_000;

/** Stops the reading of a page that is too large. Its message says which limit the page is past. */
export class PastLimit extends Error {}

/** A document, or the content of a `<template>`. */
export class Root {
  readonly nodeName = '#document';
  readonly parentNode = null;
  firstChild: Child | null = null;
  lastChild: Child | null = null;
  /** Set by `childrenOf`. */
  children: Child[] | null = null;
  mode = 'no-quirks' as html.DOCUMENT_MODE;
}

export class Element {
  parentNode: Parent | null = null;
  previousSibling: Child | null = null;
  nextSibling: Child | null = null;
  firstChild: Child | null = null;
  lastChild: Child | null = null;
  /** Set by `childrenOf`. */
  children: Child[] | null = null;
  /** Of a `<template>`. */
  content: Root | null = null;

  /** `attributes` is their list, or else the page in which they are written from the place `from` on. */
  constructor(
    readonly tagName: string,
    readonly namespaceURI: html.NS,
    private attributes: Token.Attribute[] | Markup,
    private readonly from = 0,
  ) {}

  get nodeName(): string {
    return this.tagName;
  }

  get attrs(): Token.Attribute[] {
    if (Array.isArray(this.attributes)) return this.attributes;
    const read: Token.Attribute[] = [];
    this.attributes.readTag(this.from, read);
    this.attributes = read;
    return read;
  }
}

export class Text {
  parentNode: Parent | null = null;
  previousSibling: Child | null = null;
  nextSibling: Child | null = null;

  /** `text` is the text, or else the page in which it is written between the places `from` and `to`. */
  constructor(
    private text: string | Markup,
    private readonly from = 0,
    private readonly to = 0,
    private readonly references: References = 'none',
  ) {}

  get nodeName(): string {
    return '#text';
  }

  get value(): string {
    if (typeof this.text !== 'string') this.text = this.text.text(this.from, this.to, this.references);
    return this.text;
  }

  add(more: string): void {
    this.text = this.value + more;
  }
}

export class Comment {
  readonly nodeName = '#comment';
  parentNode: Parent | null = null;
  previousSibling: Child | null = null;
  nextSibling: Child | null = null;

  constructor(readonly data: string) {}
}

export const isElement = (node: Node): node is Element => node instanceof Element;
export const isText = (node: Node): node is Text => node instanceof Text;

/** A new list of a parent's children as they are now, for a tree that is still being built. */
export function listChildren(parent: Parent): Child[] {
  const children: Child[] = [];
  for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** The list is kept, since a selector such as `ul:has(> li) > li` asks for it once for each child. */
export function childrenOf(node: Node): Child[] {
  if (!('firstChild' in node)) return [];
  node.children ??= listChildren(node);
  return node.children;
}

export function attributeOf(element: Element, name: string): string | undefined {
  for (const attribute of element.attrs) if (attribute.name === name) return attribute.value;
  return undefined;
}

/** The elements around a node, the nearest first. */
export function ancestorsOf(node: Node): Element[] {
  const ancestors: Element[] = [];
  for (let at = node.parentNode; at && isElement(at); at = at.parentNode) ancestors.push(at);
  return ancestors;
}

/** Adds a node before a parent's child `next`, or else after its last. A text that follows a text becomes part of it. */
export function insert(parent: Parent, child: Child, next: Child | null = null): void {
  const previous = next ? next.previousSibling : parent.lastChild;
  if (isText(child) && previous && isText(previous)) {
    previous.add(child.value);
    return;
  }
  child.parentNode = parent;
  child.previousSibling = previous;
  child.nextSibling = next;
  if (previous) previous.nextSibling = child;
  else parent.firstChild = child;
  if (next) next.previousSibling = child;
  else parent.lastChild = child;
}

export function detach(child: Child): void {
  const { parentNode: parent, previousSibling: previous, nextSibling: next } = child;
  if (!parent) return;
  if (previous) previous.nextSibling = next;
  else parent.firstChild = next;
  if (next) next.previousSibling = previous;
  else parent.lastChild = previous;
  child.parentNode = null;
}

// How parse5 builds and reads a tree of our nodes.
import type { Parser, TreeAdapter, TreeAdapterTypeMap } from 'parse5';
import { lazy, parse5 } from '../libraries.ts';
import { MAX_DEPTH } from './scan.ts';
import {
  type Child,
  Comment,
  detach,
  Element,
  insert,
  isElement,
  listChildren,
  MAX_ELEMENTS,
  type Node,
  type Parent,
  PastLimit,
  Root,
  Text,
} from './tree.ts';

type Nodes = TreeAdapterTypeMap<Node, Parent, Child, Root, Root, Element, Comment, Text, Element, never>;

/** It counts the elements of one page, and how many of them are open. */
type Adapter = TreeAdapter<Nodes> & { elements: number; depth: number };
export type Builder = Parser<Nodes> & { treeAdapter: Adapter };

const OWN: Partial<Adapter> & ThisType<Adapter> = {
  createDocument: () => new Root(),
  createDocumentFragment: () => new Root(),
  createCommentNode: (data) => new Comment(data),
  createElement(name, namespace, attributes) {
    if (this.depth >= MAX_DEPTH || ++this.elements > MAX_ELEMENTS) throw new PastLimit();
    return new Element(name, namespace, attributes);
  },
  onItemPush() {
    this.depth++;
  },
  onItemPop() {
    this.depth--;
  },
  appendChild: insert,
  insertBefore: insert,
  insertText: (parent, value) => insert(parent, new Text(value)),
  insertTextBefore: (parent, value, next) => insert(parent, new Text(value), next),
  detachNode: detach,
  // No rule reads the doctype. What it means for the tree is in the root's `mode`.
  setDocumentType: () => {},
  getFirstChild: (parent) => parent.firstChild,
  getChildNodes: listChildren,
  isElementNode: isElement,
};

const shared = lazy(() => ({ ...parse5().defaultTreeAdapter, ...OWN }));
const newAdapter = (): Adapter => Object.assign(Object.create(shared()), { elements: 0, depth: 0 });

/** With scripting off, what is in `<noscript>` is elements, not text. */
export const newBuilder = (): Builder =>
  new (parse5().Parser)<Nodes>({ treeAdapter: newAdapter(), scriptingEnabled: false }) as Builder;

export const innerHtml = (parent: Parent): string =>
  parse5().serialize<Nodes>(parent, { treeAdapter: newAdapter(), scriptingEnabled: false });

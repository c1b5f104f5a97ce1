import type { DefaultTreeAdapterTypes } from 'parse5';
import { parse5 } from '../libraries.ts';
import type { Format } from './media.ts';
import { MAX_DEPTH, scan } from './scan.ts';
import { tokenize } from './tokenizer.ts';

export type Node = DefaultTreeAdapterTypes.Node;
export type Parent = DefaultTreeAdapterTypes.ParentNode;
export type Element = DefaultTreeAdapterTypes.Element;

/** Every rule of a page reads the same tree, so none may change it. */
export interface Tree {
  readonly root: DefaultTreeAdapterTypes.Document;
  readonly xml: boolean;
  /** It holds only the first `MAX_ELEMENTS`. */
  readonly cutShort: boolean;
}

/** A tree takes some hundreds of bytes for each, and workers hold several at once. */
export const MAX_ELEMENTS = 500_000;

/** Stops the reading of a page that is too large. Its message says which limit the page is past. */
export class PastLimit extends Error {}

export const isElement = (node: Node): node is Element => (node as Element).tagName !== undefined;
export const isText = (node: Node): node is DefaultTreeAdapterTypes.TextNode => node.nodeName === '#text';

export function attributeOf(element: Element, name: string): string | undefined {
  for (const attribute of element.attrs) if (attribute.name === name) return attribute.value;
  return undefined;
}

/** The elements around a node, the nearest first. */
export function ancestorsOf(node: Node): Element[] {
  const ancestors: Element[] = [];
  for (let at = (node as Element).parentNode; at && isElement(at); at = at.parentNode) ancestors.push(at);
  return ancestors;
}

/** HTML gets the tree that a browser builds. XML, and HTML past that algorithm's limits, is taken as it is written. */
export function parseTree(text: string, format: Format): Tree {
  const markup = format === 'unknown' && /^<\?xml(?!.{0,500}<html)/s.test(text) ? 'xml' : format;
  const root = markup === 'xml' || markup === 'xhtml' ? null : asInBrowser(text);
  return root ? { root, xml: false, cutShort: false } : asWritten(text, markup);
}

/** Most elements have one child, and V8 answers a push onto an empty array by making room for 17. */
function appendChild(parent: Parent, child: DefaultTreeAdapterTypes.ChildNode): void {
  if (parent.childNodes.length > 0) parent.childNodes.push(child);
  else parent.childNodes = [child];
  child.parentNode = parent;
}

function asInBrowser(text: string): Tree['root'] | null {
  const { Parser, defaultTreeAdapter } = parse5();
  let [depth, elements] = [0, 0];
  const treeAdapter: typeof defaultTreeAdapter = {
    ...defaultTreeAdapter,
    createElement: (name, namespace, attributes) => {
      if (depth >= MAX_DEPTH || ++elements > MAX_ELEMENTS) throw new PastLimit();
      return defaultTreeAdapter.createElement(name, namespace, attributes);
    },
    appendChild,
    insertText: (parent, value) => {
      if (parent.childNodes.length > 0) defaultTreeAdapter.insertText(parent, value);
      else appendChild(parent, defaultTreeAdapter.createTextNode(value));
    },
    onItemPush: () => depth++,
    onItemPop: () => depth--,
  };
  // With scripting off, what is in <noscript> is elements, not text.
  const builder = new Parser({ treeAdapter, scriptingEnabled: false });
  try {
    tokenize(text, builder);
    return builder.document;
  } catch {
    return null;
  }
}

function asWritten(text: string, format: Format): Tree {
  const { defaultTreeAdapter: adapter, html } = parse5();
  const [root, xml] = [adapter.createDocument(), format === 'xml'];
  const open: Parent[] = [root];
  let elements = 0;
  try {
    scan(text, format, {
      onopentag: (tagName, attributes) => {
        if (++elements > MAX_ELEMENTS) throw new PastLimit();
        const attrs = Object.entries(attributes).map(([name, value]) => ({ name, value }));
        // Outside HTML's namespace, an element such as a feed's <link> is written out with its content.
        const element = adapter.createElement(tagName, xml ? html.NS.XML : html.NS.HTML, attrs);
        adapter.appendChild(open.at(-1) ?? root, element);
        const content = !xml && tagName === 'template' ? adapter.createDocumentFragment() : undefined;
        if (content) Object.assign(element, { content });
        open.push(content ?? element);
      },
      ontext: (data) => adapter.insertText(open.at(-1) ?? root, data),
      onclosetag: () => open.pop(),
    });
    return { root, xml, cutShort: false };
  } catch {
    return { root, xml, cutShort: true };
  }
}

import type { AnyNode, Document, Element } from 'domhandler';
import { cssSelect, htmlparser2, parse5, treeAdapter } from './libraries.ts';
import type { Format } from './media.ts';
import { MAX_DEPTH, scan } from './scan.ts';

export interface Tree {
  root: Document;
  xml: boolean;
  /** It holds only the first `MAX_ELEMENTS`. */
  cutShort: boolean;
}

/** A tree takes some hundreds of bytes for each, and workers hold several at once. */
export const MAX_ELEMENTS = 500_000;
/** The standard's algorithm takes about 0.3 s for each million characters, three times as long as a scan. */
const MAX_STANDARD_CHARS = 4_000_000;
const NOT_SHOWN = new Set(['script', 'style', 'template']);

class PastLimit extends Error {}

/** HTML gets the tree that a browser builds. XML, and HTML past that algorithm's limits, is taken as it is written. */
export function parseTree(text: string, format: Format): Tree {
  const markup = format === 'unknown' && /^<\?xml(?!.{0,500}<html)/s.test(text) ? 'xml' : format;
  const standard = markup !== 'xml' && markup !== 'xhtml' && text.length <= MAX_STANDARD_CHARS;
  const root = standard ? asInBrowser(text) : null;
  return root ? { root, xml: false, cutShort: false } : asWritten(text, markup);
}

function asInBrowser(text: string): Document | null {
  const { adapter } = treeAdapter();
  let [depth, elements] = [0, 0];
  const bounded: typeof adapter = {
    ...adapter,
    createElement: (name, namespace, attributes) => {
      if (depth >= MAX_DEPTH || ++elements > MAX_ELEMENTS) throw new PastLimit();
      return adapter.createElement(name, namespace, attributes);
    },
    onItemPush: () => depth++,
    onItemPop: () => depth--,
  };
  try {
    // With scripting off, what is in <noscript> is elements, not text.
    return parse5().parse(text, { treeAdapter: bounded, scriptingEnabled: false });
  } catch {
    return null;
  }
}

function asWritten(text: string, format: Format): Tree {
  const xml = format === 'xml';
  const builder = new (htmlparser2().DomHandler)(null, { xmlMode: xml });
  let elements = 0;
  try {
    scan(text, format, {
      onopentag: (name, attributes) => {
        if (++elements > MAX_ELEMENTS) throw new PastLimit();
        builder.onopentag(name, attributes);
      },
      ontext: (data) => builder.ontext(data),
      onclosetag: () => builder.onclosetag(),
    });
    return { root: builder.root, xml, cutShort: false };
  } catch {
    return { root: builder.root, xml, cutShort: true };
  }
}

export const selectAll = ({ root, xml }: Tree, selector: string): Element[] =>
  cssSelect().selectAll<AnyNode, Element>(selector, root, { xmlMode: xml });

export const selectOne = ({ root, xml }: Tree, selector: string): Element | null =>
  cssSelect().selectOne<AnyNode, Element>(selector, root, { xmlMode: xml });

/** An element's text without the scripts and styles within it. A `<br>` is a line break. */
export function textOf(element: Element): string {
  let text = '';
  for (const child of element.children) {
    if (child.nodeType === 3) text += child.data;
    else if ('attribs' in child && !NOT_SHOWN.has(child.name)) text += child.name === 'br' ? '\n' : textOf(child);
  }
  return text;
}

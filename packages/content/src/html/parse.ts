import { parse5 } from '../libraries.ts';
import { newBuilder } from './adapter.ts';
import type { Format } from './media.ts';
import { scan } from './scan.ts';
import { tokenize } from './tokenizer.ts';
import { Element, insert, MAX_ELEMENTS, type Parent, PastLimit, Root, Text, type Tree } from './tree.ts';

/** Enough for 500 characters after `<?xml`. */
const PROLOGUE_BYTES = 2048;

/** HTML gets the tree that a browser builds. XML, and HTML past that algorithm's limits, is taken as it is written. */
export function parseTree(utf8: Buffer, format: Format): Tree {
  const isXml = format === 'unknown' && /^<\?xml(?!.{0,500}<html)/s.test(utf8.toString('utf8', 0, PROLOGUE_BYTES));
  const markup = isXml ? 'xml' : format;
  const root = markup === 'xml' || markup === 'xhtml' ? null : asInBrowser(utf8);
  return root ? { root, xml: false, cutShort: false } : asWritten(utf8.toString(), markup);
}

function asInBrowser(utf8: Buffer): Root | null {
  const builder = newBuilder();
  try {
    tokenize(utf8, builder);
    return builder.document;
  } catch {
    return null;
  }
}

const listOf = (attributes: Record<string, string>): Element['attrs'] =>
  Object.entries(attributes).map(([name, value]) => ({ name, value }));

function asWritten(text: string, format: Format): Tree {
  const { NS } = parse5().html;
  const [root, xml] = [new Root(), format === 'xml'];
  const open: Parent[] = [root];
  let elements = 0;
  try {
    scan(text, format, {
      onopentag: (tagName, attributes) => {
        if (++elements > MAX_ELEMENTS) throw new PastLimit();
        // Outside HTML's namespace, an element such as a feed's <link> is written out with its content.
        const element = new Element(tagName, xml ? NS.XML : NS.HTML, listOf(attributes));
        insert(open.at(-1) ?? root, element);
        if (!xml && tagName === 'template') element.content = new Root();
        open.push(element.content ?? element);
      },
      ontext: (data) => insert(open.at(-1) ?? root, new Text(data)),
      onclosetag: () => open.pop(),
    });
    return { root, xml, cutShort: false };
  } catch {
    return { root, xml, cutShort: true };
  }
}

/** The tags with these names in a page that is too large for a tree. They have no content, and equal ones are given once. */
export function scanTags(text: string, format: Format, names: ReadonlySet<string>): Element[] {
  const tags = new Map<string, Element>();
  scan(text, format, {
    onopentag: (name, attributes) => {
      if (names.has(name) && tags.size < MAX_ELEMENTS)
        tags.set(name + JSON.stringify(attributes), new Element(name, parse5().html.NS.HTML, listOf(attributes)));
    },
  });
  return [...tags.values()];
}

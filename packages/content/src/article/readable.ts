// Asks Readability which of a page's texts and images are its article. Its own output is not used, because it rewrites
// headings and code and drops the classes by which clutter is known.

import { textOf } from '../html/text.ts';
import { isElement, isText, type Node, type Parent } from '../html/tree.ts';
import { linkedom, readability } from '../libraries.ts';
import { escapeHtml, isUnseen, type Skip } from './simple-html.ts';

const READ_ATTRIBUTES = new Set(['class', 'id', 'role', 'href', 'rel', 'itemprop', 'colspan', 'rowspan', 'summary']);
const EMPTY = /^(area|base|br|col|hr|img|input|link|meta|param|source|track|wbr)$/;
/** Readability's time grows with the cube of the depth, so what lies deeper is flattened. */
const MAX_DEPTH = 48;
/** It also grows with the square of a table's length, so a longer table is kept or dropped as one cell. */
const MAX_ROWS = 500;

function textNodes(node: Node, skip: Skip): Node[] {
  if (isText(node)) return [node];
  return isElement(node) && !skip(node) ? node.childNodes.flatMap((child) => textNodes(child, skip)) : [];
}

/** The text nodes and images that it keeps, in document order. */
export function readableNodes(root: Parent, skip: Skip): Node[] {
  const numbered: Node[][] = [];
  const number = (nodes: Node[]): string => `data-n="${numbered.push(nodes) - 1}"`;
  const inner = (parent: Parent, depth: number): string => parent.childNodes.map((node) => outer(node, depth)).join('');
  const outer = (node: Node, depth: number): string => {
    if (isText(node)) return node.value.trim() ? `<span ${number([node])}>${escapeHtml(node.value)}</span>` : ' ';
    if (!isElement(node) || isUnseen(node) || skip(node)) return '';
    if (node.tagName === 'img') return `<img src="image" ${number([node])}>`;
    if (node.tagName === 'tbody' && node.childNodes.length > MAX_ROWS) {
      return `<tr><th></th><td><span ${number(textNodes(node, skip))}>${escapeHtml(textOf(node))}</span></td></tr>`;
    }
    if (depth > MAX_DEPTH) return inner(node, depth);
    const name = /^[a-z][a-z\d-]*$/.test(node.tagName) && !/^(html|body)$/.test(node.tagName) ? node.tagName : 'div';
    const attributes = node.attrs
      .filter((attribute) => READ_ATTRIBUTES.has(attribute.name))
      .map((attribute) => ` ${attribute.name}="${escapeHtml(attribute.value)}"`);
    return `<${name}${attributes.join('')}>${EMPTY.test(name) ? '' : `${inner(node, depth + 1)}</${name}>`}`;
  };
  const { document } = linkedom().parseHTML(`<html><head></head><body>${inner(root, 0)}</body></html>`);
  const html = new (readability().Readability)(document).parse()?.content ?? '';
  const kept = new Set(Array.from(html.matchAll(/ data-n="(\d+)"/g), ([, index]) => Number(index)));
  return numbered.filter((_, index) => kept.has(index)).flat();
}

// Reduces a part of a page to the few elements that Markdown has a form for.

import { DigitMarks } from '../html/digit-marks.ts';
import { findElements } from '../html/query.ts';
import { BLOCKS, NOT_SHOWN } from '../html/text.ts';
import { attributeOf, type Element, isElement, isText, type Node, type Parent } from '../html/tree.ts';
import { resolve } from '../urls.ts';

export type Skip = (node: Node) => boolean;

const NO_TEXT = new Set([
  ...NOT_SHOWN,
  ...'head title svg canvas iframe object embed audio video select textarea'.split(' '),
]);
const KEPT = new Set('p h1 h2 h3 h4 h5 h6 blockquote ul li'.split(' '));
const STYLES = new Map(Object.entries({ em: 'i', i: 'i', strong: 'b', b: 'b', del: 's', s: 's' }));
const CODE = new Set(['code', 'kbd', 'samp', 'tt']);
const CELLS = new Set(['td', 'th']);
/** A Markdown table's cell holds one line. A table with these in it is there for layout. */
const NOT_IN_CELL = /^(table|pre|h[1-6])$/;
const LANGUAGE = /(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-)?|brush:\s*)([\w+#-]+)/;
const MAX_COLUMNS = 100;

/** It also shortens a very long run of white space, on which both libraries take quadratic time. */
export const escapeHtml = (text: string): string =>
  text.replace(/(\s{256})\s+/g, '$1').replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Whether an element has no text for a reader. */
export const isUnseen = (element: Element): boolean => NO_TEXT.has(element.tagName);

export function simpleHtml(root: Parent, base: string, skip: Skip): string {
  const isLeftOut: Skip = (node) => (isElement(node) && isUnseen(node)) || skip(node);
  const marks = new DigitMarks();
  const inner = (parent: Parent): string => {
    const name = parent.nodeName;
    const standsApart = BLOCKS.has(name) || CELLS.has(name);
    if (standsApart) marks.forget();
    marks.open(name);
    const content = parent.childNodes.map(outer).join('');
    marks.close(name);
    if (standsApart) marks.forget();
    return content;
  };
  const outer = (node: Node): string => {
    if (isLeftOut(node)) return '';
    return isText(node) ? escapeHtml(marks.text(node.value)) : isElement(node) ? write(node) : '';
  };
  const address = (element: Element, ...names: string[]): string | undefined => {
    const urls = names
      .map((name) => attributeOf(element, name)?.trim())
      .map((url) => (url ? resolve(url, base) : null));
    const usable = urls.find((url) => url && !/^(javascript|vbscript|data):$/.test(url.protocol));
    return usable ? escapeHtml(usable.href) : undefined;
  };

  function write(element: Element): string {
    const name = element.tagName;
    if (name === 'br' || name === 'hr') {
      marks.forget();
      return `<${name}>`;
    }
    if (name === 'pre') {
      const code = escapeHtml(codeOf(element, isLeftOut));
      return `<pre><code class="language-${languageOf(element)}">${code}</code></pre>`;
    }
    if (CODE.has(name) && !findElements(element, ({ tagName }) => tagName === 'pre' || tagName === 'a', 1).length) {
      return `<code>${escapeHtml(codeOf(element, isLeftOut))}</code>`;
    }
    if (name === 'img') {
      // Where images load lazily, `src` is a placeholder.
      const source = address(element, 'data-src', 'src');
      return source ? `<img src="${source}" alt="${escapeHtml(attributeOf(element, 'alt') ?? '')}">` : '';
    }
    if (name === 'table' && isData(element)) return table(element);
    const content = inner(element);
    if (name === 'a') return link(element, content);
    if (name === 'ol')
      return `<ol start="${Number.parseInt(attributeOf(element, 'start') ?? '', 10) || 1}">${content}</ol>`;
    const style = STYLES.get(name);
    if (style) return wrapRuns(content.replace(new RegExp(`</?${style}>`, 'g'), ''), `<${style}>`, `</${style}>`);
    if (KEPT.has(name)) return `<${name}>${content}</${name}>`;
    return BLOCKS.has(name) || CELLS.has(name) ? `<div>${content}</div>` : content;
  }

  function link(element: Element, content: string): string {
    const href = address(element, 'href');
    const inHeading = /^h\d$/.test(element.parentNode?.nodeName ?? '');
    // Manuals link each heading to itself, by its own text or by a sign such as ¶.
    if (attributeOf(element, 'href')?.startsWith('#') && /^[\s\u200b#¶§🔗]*$/u.test(content)) return '';
    if (!href || !content.trim() || (inHeading && attributeOf(element, 'href')?.startsWith('#'))) return content;
    return wrapRuns(content, `<a href="${href}">`, '</a>');
  }

  /** Every row gets the same number of cells. A cell that spans several stands in the first, and the rest are empty. */
  function table(element: Element): string {
    const rows = findElements(element, ({ tagName }) => tagName === 'tr').filter((row) => !isLeftOut(row));
    const takenUntil: number[] = [];
    const grid = rows.map((row, rowIndex) => {
      const cells: string[] = [];
      for (const cell of row.childNodes.filter(isElement).filter(({ tagName }) => CELLS.has(tagName))) {
        while ((takenUntil[cells.length] ?? 0) > rowIndex) cells.push('');
        const span = (name: string): number => Math.max(1, Number.parseInt(attributeOf(cell, name) ?? '', 10) || 1);
        for (let column = 0; column === 0 || (column < span('colspan') && cells.length < MAX_COLUMNS); column++) {
          if (cells.length < MAX_COLUMNS) takenUntil[cells.length] = rowIndex + span('rowspan');
          cells.push(column === 0 ? inner(cell) : '');
        }
      }
      return cells;
    });
    const width = grid.reduce((widest, cells) => Math.max(widest, cells.length), 0);
    const written = grid
      .filter((cells) => cells.length > 0)
      .map((cells, index) => {
        // The first row alone decides how many columns a Markdown table has.
        const padding = Math.max(0, (index === 0 ? width : Math.min(width, MAX_COLUMNS)) - cells.length);
        return `<tr><td>${cells.join('<td>')}${'<td>'.repeat(padding)}</tr>`;
      });
    const caption = element.childNodes.filter(({ nodeName }) => nodeName === 'caption');
    return `${caption.map(outer).join('')}<table>${written.join('')}</table>`;
  }

  return isElement(root) && /^(pre|table|[uo]l|h\d|blockquote|a|img|code)$/.test(root.tagName)
    ? write(root)
    : inner(root);
}

/** Markdown's links and emphasis cannot span blocks, so in a card that is one link, each run of text becomes a link. */
function wrapRuns(content: string, open: string, close: string): string {
  return content
    .split(/(<pre>.*?<\/pre>|<\/?(?:div|p|h\d|blockquote|[uo]l|li|hr|table|t[rd])\b[^>]*>)/s)
    .map((part, index) => (index % 2 === 0 && part.trim() ? open + part + close : part))
    .join('');
}

function isData(table: Element): boolean {
  if (/^(presentation|none)$/.test(attributeOf(table, 'role') ?? '')) return false;
  if (findElements(table, ({ tagName }) => NOT_IN_CELL.test(tagName), 1).length > 0) return false;
  return findElements(table, ({ tagName }) => CELLS.has(tagName), 2).length > 1;
}

/** Highlighters write a line as a block, or end it with a `<br>`. */
function codeOf(parent: Parent, skip: Skip, marks = new DigitMarks()): string {
  let code = '';
  for (const [index, child] of parent.childNodes.entries()) {
    if (isText(child)) code += marks.text(child.value);
    if (!isElement(child) || skip(child) || child.tagName === 'button') continue;
    marks.open(child.tagName);
    const text = child.tagName === 'br' ? marks.text('\n') : codeOf(child, skip, marks);
    marks.close(child.tagName);
    const next = parent.childNodes[index + 1];
    const ended = text.endsWith('\n') || (next && isText(next) && next.value.startsWith('\n'));
    code += BLOCKS.has(child.tagName) && !ended ? `${text}\n` : text;
  }
  return code;
}

/** Highlighters name the language on the `<code>`, on the `<pre>`, or on one of the two elements around that. */
function languageOf(pre: Element): string {
  const around = pre.parentNode;
  const places = [pre.childNodes.find(({ nodeName }) => nodeName === 'code'), pre, around];
  for (const place of [...places, around && isElement(around) ? around.parentNode : null]) {
    if (!place || !isElement(place)) continue;
    const named = attributeOf(place, 'data-language') ?? attributeOf(place, 'data-lang');
    const language = LANGUAGE.exec(named ? `lang-${named}` : (attributeOf(place, 'class') ?? ''))?.[1];
    if (language) return /^(default|none)$/.test(language) ? '' : language;
  }
  return '';
}

import type TurndownService from 'turndown';
import { findElements } from '../html/query.ts';
import { type Parent, PastLimit } from '../html/tree.ts';
import { turndown } from '../libraries.ts';
import { type Skip, simpleHtml } from './simple-html.ts';

/** The libraries for Markdown and the article each build a DOM, at many times the cost of our tree. */
const MAX_CONVERTED_ELEMENTS = 100_000;

let converter: TurndownService | undefined;

function createConverter(): TurndownService {
  const service = new (turndown())({
    headingStyle: 'atx',
    codeBlockStyle: 'fenced',
    bulletListMarker: '-',
    emDelimiter: '*',
    hr: '---',
  });
  const escapeMarkdown = service.escape.bind(service);
  // Markdown may hold HTML, so a page's text such as "<script>" must be escaped to stay text.
  service.escape = (text) => escapeMarkdown(text).replace(/<(?=[a-z/!?]|$)|&(?=#?\w+;)/gi, '\\$&');
  const oneLine = (content: string): string => content.trim().replace(/\s*\n\s*/g, ' ');
  return service
    .addRule('heading', {
      filter: ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'],
      replacement: (content, node) => `\n\n${'#'.repeat(Number(node.nodeName[1]))} ${oneLine(content)}\n\n`,
    })
    .addRule('deleted', { filter: ['del', 's'], replacement: (content) => `~~${content}~~` })
    .addRule('cell', { filter: 'td', replacement: (content) => ` ${oneLine(content).replaceAll('|', '\\|')} |` })
    .addRule('row', {
      filter: 'tr',
      replacement: (content, row) =>
        `|${content}\n${row.previousSibling ? '' : `|${' --- |'.repeat(row.childNodes.length)}\n`}`,
    });
}

export function assertConvertible(root: Parent): void {
  if (findElements(root, () => true, MAX_CONVERTED_ELEMENTS + 1).length <= MAX_CONVERTED_ELEMENTS) return;
  throw new PastLimit(
    `the page is too large for ::markdown or ::article: it has over ${MAX_CONVERTED_ELEMENTS} elements; select a part of it`,
  );
}

/** An element as GitHub's Markdown, with absolute links, and without the elements that `skip` names. */
export function markdownOf(root: Parent, base: string, skip: Skip = () => false): string {
  assertConvertible(root);
  converter ??= createConverter();
  return converter.turndown(simpleHtml(root, base, skip));
}

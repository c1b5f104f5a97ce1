// The links of a crawl that lead to no page of the run: those that are dead, and those that were left out.
import type { DeadLink, Linked, LinkList } from '@steadfetch/admin';
import type { LeftOutLink } from '@steadfetch/core';
import { count } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { expandable, link, note, runPath, table } from '../view/parts.ts';

const MOST_LINKS = 50;

export const WHY_LEFT_OUT: Record<LeftOutLink['left_out'], string> = {
  max_pages: 'The run had reached --max-pages',
  max_depth: 'It lies deeper than --max-depth',
  scope: 'It leads outside --scope',
  pattern: 'It matches no --include, or matches an --exclude',
  nofollow: 'Its page says nofollow',
  sign_out: 'It would sign the crawl out',
  trap: 'Its page repeats the one that it was found on, or its path repeats a segment',
  links_rule: "No links rule of its page's policy takes it",
};

function pagesCell(run: string, { pages, firstPages }: Linked<object>): Content {
  const pageLink = (url: string): Content =>
    html`<div>${expandable(url, 200, (start) => link(runPath(run, '/crawl', { search: url }), start))}</div>`;
  return [firstPages.map(pageLink), pages > firstPages.length && note(`and ${count(pages - firstPages.length)} more`)];
}

function linkTable<Row extends { url: string; text?: string }>(
  run: string,
  { links, sampledPages }: LinkList<Row>,
  [heading, cell]: [string, (row: Row) => Content],
): Content {
  const rows = links
    .slice(0, MOST_LINKS)
    .map((row) => [
      [expandable(row.url), row.text && note(expandable(row.text))],
      cell(row),
      count(row.pages) + (sampledPages ? '+' : ''),
      pagesCell(run, row),
    ]);
  const limits = [
    links.length > MOST_LINKS && `The ${MOST_LINKS} that the most pages have are shown.`,
    sampledPages && `The links of only ${count(sampledPages)} pages were read for this table.`,
  ].filter(Boolean);
  return [
    rows.length > 0 && table(['*Link', heading, '#Pages', '*Found on'], rows),
    limits.length > 0 && note(`${limits.join(' ')} A download has them all.`),
  ];
}

export const deadLinkTable = (run: string, list: LinkList<DeadLink>): Content =>
  linkTable(run, list, ['Status', ({ http_status, reason }) => http_status ?? html`<code>${reason}</code>`]);

export const leftOutTable = (run: string, list: LinkList<LeftOutLink>): Content =>
  linkTable(run, list, ['Why', ({ left_out }) => WHY_LEFT_OUT[left_out]]);

import { exportDeadLinks, type LinkList, listDeadLinks, listLeftOut, urlPatternsOf } from '@steadfetch/admin';
import { EXPORT_FORMATS, type LeftOutLink, type UrlPattern } from '@steadfetch/core';
import type { DepthCount } from '@steadfetch/store';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { sendDownload } from '../api/download.ts';
import { urlFilter } from '../api/url-filter.ts';
import { orRefusal, parsed } from '../failure.ts';
import { count, percent, plural } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { callout, counted, empty, link, note, runPath, section, table } from '../view/parts.ts';
import { downloadsAt } from './data-table.ts';
import { deadLinkTable, leftOutTable, WHY_LEFT_OUT } from './link-tables.ts';
import type { PageRequest } from './request.ts';
import { type RunRequest, runView, warningsOf } from './run-page.ts';
import { otherMatches } from './url-search.ts';

const MOST_DEPTHS = 100;
const STATES = ['ok', 'failed', 'skipped', 'pending'] as const;

function depthTable(run: string, depths: DepthCount[]): Content {
  const rows = depths
    .slice(0, MOST_DEPTHS)
    .map((row) => [
      row.depth === 0 ? '0, the inputs' : row.depth,
      ...STATES.map((state) =>
        row[state] > 0
          ? link(runPath(run, '/urls', { state, depth: row.depth }), count(row[state]))
          : html`<span class="muted">0</span>`,
      ),
    ]);
  return [
    table(['Depth', '#OK', '#Failed', '#Skipped', '#Pending'], rows),
    depths.length > MOST_DEPTHS && note(`The first ${MOST_DEPTHS} depths are shown.`),
  ];
}

const patternTable = (patterns: UrlPattern[], total: number): Content => [
  table(
    ['*Pattern', '#URLs', '#Share'],
    patterns.map(({ pattern, urls }) => [html`<code>${pattern}</code>`, count(urls), percent(urls / total)]),
  ),
  note(html`To leave one out, give it to <code>--exclude</code>. A large run's counts are estimates.`),
];

/** The run counts what its bounds turn away. What a `links` rule leaves out is known only from the pages' links. */
function leftOutBody({ run, status }: RunRequest, list: LinkList<LeftOutLink>): Content {
  const ruledOut = list.links.filter(({ left_out }) => left_out === 'links_rule').length;
  const counts: Record<string, number> = { ...status.not_followed, links_rule: ruledOut };
  const rows = Object.entries(WHY_LEFT_OUT).flatMap(([bound, why]) => {
    const isLeast = bound === 'links_rule' && list.sampledPages;
    return counts[bound] ? [[count(counts[bound]) + (isLeast ? '+' : ''), why]] : [];
  });
  if (rows.length === 0 && list.links.length === 0 && !list.sampledPages)
    return empty('No link was turned away', 'No cap, scope, pattern or rule has left out a link.');
  return [
    rows.length > 0 && [
      table(['#Links', '*Why'], rows),
      note('A link that several pages have may count more than once.'),
    ],
    html`<section>${leftOutTable(run.id, list)}</section>`,
  ];
}

async function notFollowed(request: RunRequest): Promise<Content> {
  const { client, recent, run, row, status } = request;
  const list = await recent.get(['left out', run.key], () => listLeftOut(client.context.store, row));
  const body = [
    counted(list, (found) => leftOutBody(request, found)),
    status.skipped > 0 &&
      note([
        link(runPath(run.id, '/urls', { state: 'skipped' }), plural(status.skipped, 'URL')),
        ' that the run has were skipped, as by robots.txt or as duplicates.',
      ]),
  ];
  const path = `/api/runs/${encodeURIComponent(run.id)}/links`;
  return section('Not followed', body, downloadsAt(path, 'Download as', { left_out: 'true' }));
}

async function brokenLinks({ client, recent, run, row, status }: RunRequest): Promise<Content> {
  const list = await recent.get(['dead links', run.key], () => listDeadLinks(client.context.store, row));
  const { total, pending } = status.link_checks;
  const body = [
    counted(list, (found) =>
      found.links.length > 0
        ? deadLinkTable(run.id, found)
        : empty('No link is broken', pending + status.pending > 0 && 'Some have yet to be tried.'),
    ),
    note(
      row.options.checkLinks
        ? `Beside the crawl's own pages, ${count(total - pending)} of ${plural(total, 'link')} have been checked.`
        : html`Only the links that were followed are known to work. Fetch with <code>--check-links</code> to check the others.`,
    ),
  ];
  const tools = !!list?.value.links.length && downloadsAt(runPath(run.id, '/broken-links'), 'Download as');
  return section('Broken links', body, tools);
}

/** One row for each page and dead link. */
export async function sendBrokenLinks({ client, params, query }: PageRequest, reply: FastifyReply): Promise<unknown> {
  const { format } = parsed(z.object({ format: z.enum(EXPORT_FORMATS).default('jsonl') }), query);
  const { id } = await client.run(params.run ?? '');
  return sendDownload(reply, `${id}-broken-links`, format, (stream) =>
    exportDeadLinks(client.context.store, id, { format, stream }),
  );
}

async function searchBody(request: RunRequest): Promise<Content> {
  const { run, query } = request;
  const { value, refusal } = await orRefusal(async () => {
    const { search } = parsed(urlFilter.pick({ search: true }), query);
    return search && otherMatches(request, search);
  });
  return html`<form class="filters" role="search" action="${runPath(run.id, '/crawl')}">
    <label class="wide">Find a page, or why it is missing<input type="search" name="search" value="${String(query.search ?? '')}" placeholder="Any part of its URL"></label>
    <button>Find</button></form><div>${refusal ? callout('bad', refusal) : value}</div>`;
}

export const crawlPage = runView(async (request) => {
  const { client, inspector, recent, run, row } = request;
  const [warnings, search, depths, patterns, leftOut, broken] = await Promise.all([
    warningsOf(request),
    searchBody(request),
    recent.get(['depths', run.key], () => inspector.depths(run)),
    recent.get(['patterns', run.key], () => urlPatternsOf(client.context.store, row)),
    notFollowed(request),
    brokenLinks(request),
  ]);
  const body = [
    warnings,
    search,
    section(
      'Pages by depth',
      counted(depths, (all) => depthTable(run.id, all)),
    ),
    broken,
    row.total > 0 &&
      section(
        'The commonest URLs',
        counted(patterns, (all) => patternTable(all, row.total)),
      ),
    leftOut,
  ];
  return { tab: 'Crawl', body };
});

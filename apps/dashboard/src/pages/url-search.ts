// Answers "where is this page?" for a URL that a list does not show.
import { searchLeftOut, type UrlData } from '@steadfetch/admin';
import { RESULT_STATES, type ResultState } from '@steadfetch/core';
import type { UrlSet } from '@steadfetch/store';
import { type Content, html } from '../view/html.ts';
import { badge, counted, empty, expandable, note, section, table, urlLink } from '../view/parts.ts';
import { leftOutTable } from './link-tables.ts';
import type { RunRequest } from './run-page.ts';

const MOST_ROWS = 10;

function matchTable(run: string, matches: UrlData[]): Content {
  const rows = matches
    .slice(0, MOST_ROWS)
    .map(({ page, final_url }) => [
      [urlLink(run, page), final_url && final_url !== page.url && note(['redirected to ', expandable(final_url)])],
      [badge(page.state), page.reason && note(expandable(page.error ?? page.reason))],
      page.found_on ? urlLink(run, page.found_on) : html`<span class="muted">the input</span>`,
    ]);
  return [
    table(['*URL', 'State', '*Found on'], rows),
    matches.length > MOST_ROWS && note(`The first ${MOST_ROWS} are shown. Type more of the URL to see others.`),
  ];
}

/** What a search finds in the whole run: its URLs, but for those in the state `listed`, redirects, and left-out links. */
export async function otherMatches(request: RunRequest, search: string, listed?: ResultState): Promise<Content> {
  const { client, inspector, recent, run, row, status, isCrawl } = request;
  const find = async (sets: UrlSet[]): Promise<UrlData[]> => {
    const found: UrlData[] = [];
    for (const set of sets) {
      const { rows } = await inspector.urls(run, set, { after: 0 }, MOST_ROWS + 1);
      found.push(...(await inspector.withData(run, rows)));
    }
    return found;
  };
  const states = RESULT_STATES.filter((state) => state !== listed && status[state] > 0);
  const found = await recent.get(['matches', run.key, search, listed], async () => ({
    urls: await find(states.map((state) => ({ state, search }))),
    redirects: await find([{ redirectedTo: search }]),
    leftOut: isCrawl ? await searchLeftOut(client.context.store, row, search) : { links: [], sampledPages: null },
  }));
  return html`<div>${counted(found, ({ urls, redirects, leftOut }) => {
    const sections = [
      urls.length > 0 && section(listed ? 'In other states' : 'In the run', matchTable(run.id, urls)),
      redirects.length > 0 && section('Reached by a redirect', matchTable(run.id, redirects)),
      (leftOut.links.length > 0 || leftOut.sampledPages) &&
        section('Left out of the crawl', leftOutTable(run.id, leftOut)),
    ].filter(Boolean);
    if (sections.length > 0 || listed) return sections;
    return section(
      'In the run',
      empty('No URL matches', isCrawl && 'No redirect led to one, and no link to one was left out.'),
    );
  })}</div>`;
}

import { REASONS, RESULT_STATES } from '@steadfetch/core';
import type { UrlGroup, UrlQuery, UrlRow } from '@steadfetch/store';
import { z } from 'zod';
import { LAYERS, MOST_POSITION, whole, words } from '../api/schemas.ts';
import { parsed } from '../failure.ts';
import { clipped, count, plural } from '../view/format.ts';
import { type Content, type Html, html } from '../view/html.ts';
import { action, counted, empty, hidden, link, note, runPath, section, table } from '../view/parts.ts';
import { runView, type View } from './scene.ts';

export const urlQuery = z.object({
  state: z.enum(RESULT_STATES).default('failed'),
  host: words.optional(),
  reason: z.enum(REASONS).optional(),
  layer: z.enum(LAYERS).optional(),
  status: whole(100, 999).optional(),
  search: words.optional(),
});
const listQuery = urlQuery.extend({ after: whole(0, MOST_POSITION).default(0) });

const ROWS = 50;
const GROUPS = 12;
const RUNS = 10;

/** A skipped URL is retried only where its reason is named. */
const canRetry = ({ state, reason }: UrlQuery): boolean => state === 'failed' || (state === 'skipped' && !!reason);

export function groupTable(run: string, query: UrlQuery, groups: UrlGroup[]): Content {
  const rows = groups.map(({ host, reason, layer, status, urls, error }) => {
    const narrowed = { ...query, host, reason, layer, status };
    return [
      link(runPath(run, '/urls', narrowed), count(urls)),
      link(runPath(run, '/urls', { ...query, host }), host),
      html`<code>${reason}</code>`,
      layer,
      clipped(error ?? ''),
      action(runPath(run, '/retry'), 'Retry', { ...narrowed, scope: 'matching' }),
    ];
  });
  const rest = (groups[0]?.total ?? 0) - groups.reduce((sum, group) => sum + group.urls, 0);
  return [
    table(['#URLs', 'Host', 'Reason', 'Layer', '*Cause', '#'], rows),
    rest > 0 && note(`And ${plural(rest, 'URL')} in smaller groups; filter the failures to see them.`),
  ];
}

function filterForm(run: string, query: UrlQuery): Html {
  const choice = (label: string, name: 'state' | 'reason' | 'layer', options: readonly string[]): Html =>
    html`<label>${label}<select name="${name}">${options.map(
      (option) => html`<option value="${option}" ${option === query[name] && 'selected'}>${option || 'any'}</option>`,
    )}</select></label>`;
  return html`<form class="filters" role="search" action="${runPath(run, '/urls')}">
    <label class="wide">URL contains<input type="search" name="search" value="${query.search}" placeholder="Press / to search"></label>
    <label>Host<input name="host" value="${query.host}" placeholder="any"></label>
    ${choice('State', 'state', RESULT_STATES)}${choice('Reason', 'reason', ['', ...REASONS])}${choice('Layer', 'layer', ['', ...LAYERS])}
    <label>Status<input name="status" value="${query.status}" placeholder="any" inputmode="numeric" size="4"></label>
    <button>Filter</button>${link(runPath(run, '/urls', { state: query.state }), 'Clear')}</form>`;
}

function urlTable(run: string, query: UrlQuery, after: number, found: UrlRow[]): Content {
  if (found.length === 0)
    return empty(`No ${query.state} URL matches`, 'Clear the filter, or choose another state, to see others.');
  const shown = found.slice(0, ROWS);
  const rows = shown.map(({ position, url, attempts, http_status, reason, layer, error }) => [
    canRetry(query) &&
      html`<input type="checkbox" name="position" value="${position}" aria-label="Select ${clipped(url)}">`,
    link(runPath(run, `/urls/${position}`), clipped(url)),
    attempts,
    http_status,
    [clipped(error ?? ''), reason && note([reason, layer && `, at the ${layer}`])],
  ]);
  const next = found.length > ROWS && runPath(run, '/urls', { ...query, after: shown.at(-1)?.position });
  return html`<form id="selection" method="post" action="${runPath(run, '/retry')}">${hidden({ scope: 'selected', reason: query.reason })}
    ${table(['', '*URL', '#Attempts', '#Status', '*Cause'], rows)}</form>
    <p class="tools">${after > 0 && link(runPath(run, '/urls', { ...query }), 'First page')}${next && link(next, 'Next page')}</p>`;
}

export const urlsPage = runView(async ({ insight, recent, run, query: given }) => {
  const { after, ...query } = parsed(listQuery, given);
  const grouped = query.state === 'failed' || query.state === 'skipped';
  const [rows, groups] = await Promise.all([
    recent.get(['urls', run.key, query, after], () => insight.urls(run, query, after, ROWS + 1)),
    grouped ? recent.get(['groups', run.key, query], () => insight.groups(run, query, GROUPS)) : undefined,
  ]);
  const total = groups?.value[0]?.total;
  const all = total === undefined ? 'Retry all that match' : `Retry all ${count(total)}`;
  const tools = canRetry(query) &&
    !!rows?.value.length && [
      html`<button form="selection">Retry selected</button>`,
      action(runPath(run.id, '/retry'), all, { ...query, scope: 'matching' }, { primary: true }),
    ];
  const summary =
    groups !== undefined &&
    groups?.value.length !== 0 &&
    section(
      'By host and cause',
      counted(groups, (found) => groupTable(run.id, query, found)),
    );
  const list = counted(rows, (found) => urlTable(run.id, query, after, found));
  return {
    tab: query.state === 'failed' ? 'Failures' : 'URLs',
    body: [filterForm(run.id, query), html`<div>${summary}</div>`, section('URLs', list, tools)],
  };
});

export const failuresPage: View = async ({ client, insight, recent }) => {
  const failing = (await client.runs()).filter((status) => status.failed > 0);
  const sections = failing.slice(0, RUNS).map(async ({ run_id, failed }) => {
    const run = await client.run(run_id);
    const groups = await recent.get(['worst', run.key], () => insight.groups(run, { state: 'failed' }, 5));
    const shown = counted(groups, (found) => groupTable(run_id, { state: 'failed' }, found));
    return section(run_id, shown, link(runPath(run_id, '/urls'), plural(failed, 'failed URL')));
  });
  const body = [
    html`<h1>Failures</h1>`,
    failing.length === 0 &&
      empty('Nothing has failed', 'URLs that fail in recent runs appear here, with their causes.'),
    await Promise.all(sections),
    failing.length > RUNS && note(['Older failures are under ', link('/', 'their runs'), '.']),
  ];
  return { title: 'Failures', under: 'Failures', body };
};

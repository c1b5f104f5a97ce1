import type { UrlPage } from '@steadfetch/admin';
import type { ResultState } from '@steadfetch/core';
import type { Cursor, UrlRow } from '@steadfetch/store';
import { MOST_POSITION, whole, words } from '../api/schemas.ts';
import { setOf, type UrlFilter, urlFilter } from '../api/url-filter.ts';
import { orRefusal, parsed } from '../failure.ts';
import { clipped, count, plural, size } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import {
  callout,
  counted,
  empty,
  expandable,
  hidden,
  link,
  note,
  runPath,
  section,
  table,
  urlLink,
} from '../view/parts.ts';
import { dataTable, downloads } from './data-table.ts';
import { groupTable } from './failures.ts';
import { filterForm } from './filter-form.ts';
import { itemsBody, rowSwitch } from './items.ts';
import { canRetry, retryButton } from './retry.ts';
import { type RunRequest, runView } from './run-page.ts';
import { otherMatches } from './url-search.ts';

const ROWS = 50;
const GROUPS = 12;
/** The count follows the list, which may have used up most of the time that a page has. */
const COUNT_WAIT_MS = 200;

const listQuery = urlFilter.extend({
  state: urlFilter.shape.state.unwrap(),
  after: whole(0, MOST_POSITION).default(0),
  before: whole(0, MOST_POSITION).optional(),
  rows: words.optional(),
  skip: whole(0, MOST_POSITION).default(0),
});

type Listed = UrlPage & { table: Content };

const urlCell = (run: string, row: UrlRow): Content => [
  row.method !== 'GET' && html`<code class="method">${row.method}</code> `,
  urlLink(run, row),
  row.found_on && note(['found on ', urlLink(run, row.found_on)]),
];

function outcomeTable(run: string, filter: UrlFilter, rows: UrlRow[]): Content {
  const cells = rows.map((row) => [
    canRetry(filter) &&
      html`<input type="checkbox" autocomplete="off" name="position" value="${row.position}" aria-label="Select ${clipped(row.url)}">`,
    urlCell(run, row),
    row.attempts,
    row.http_status,
    [expandable(row.error ?? ''), row.reason && note([row.reason, row.layer && `, at the ${row.layer}`])],
  ]);
  const keys = rows.map((row) => row.position);
  return html`<form id="selection" method="post" action="${runPath(run, '/retry')}">${hidden({ ...filter, scope: 'selected' })}
    ${table(['', '*URL', '#Attempts', '#Status', '*Cause'], cells, keys)}</form>`;
}

/** Pages that are ok, with their data, and beside each value that has changed the earlier one. */
export async function pageTable(request: RunRequest, rows: UrlRow[]): Promise<Content> {
  const { inspector, run } = request;
  const stored = (await inspector.withData(run, rows)).map(({ page, data, was }) => ({
    cells: [urlCell(run.id, page), page.http_status, size(page.size)],
    data,
    was,
    itemsAt: runPath(run.id, `/urls/${page.position}`),
  }));
  return dataTable(request, ['*URL', '#Status', '#Size'], stored);
}

function listOf(run: string, filter: UrlFilter, { rows, table: shown, previous, next }: Listed): Content {
  if (rows.length === 0)
    return empty(`No ${filter.state} URL matches`, 'Clear the filter, or choose another state, to see others.');
  const pageLink = (cursor: object | null, label: string): Content =>
    cursor && link(runPath(run, '/urls', { ...filter, ...cursor }), label);
  return [
    shown,
    html`<p class="tools">${pageLink(previous && {}, 'First page')}${pageLink(previous, 'Previous page')}${pageLink(next, 'Next page')}</p>`,
  ];
}

async function urlsBody(
  request: RunRequest,
  filter: UrlFilter & { state: ResultState },
  cursor: Cursor,
): Promise<Content> {
  const { inspector, recent, run, status } = request;
  const set = setOf(filter);
  const read = async (): Promise<Listed> => {
    const page = await inspector.urls(run, set, cursor, ROWS);
    const shown = filter.state === 'ok' ? await pageTable(request, page.rows) : outcomeTable(run.id, filter, page.rows);
    return { ...page, table: shown };
  };
  const grouped = filter.state === 'failed' || filter.state === 'skipped';
  const narrowed = Object.keys(filter).length > 1;
  const [listed, groups] = await Promise.all([
    recent.get(['urls', run.key, filter, cursor], read),
    grouped ? recent.get(['groups', run.key, set], () => inspector.groups(run, set, GROUPS)) : undefined,
  ]);
  const countAll = async (): Promise<number | undefined> => {
    if (grouped) return groups?.value[0]?.total;
    if (!narrowed || !listed) return narrowed ? undefined : status[filter.state];
    // A search reads the whole run, so it is counted only if its matches do not fit on this page.
    if (!listed.value.next && !listed.value.previous) return listed.value.rows.length;
    return (await recent.get(['count', run.key, set], () => inspector.count(run, set), COUNT_WAIT_MS))?.value.urls;
  };
  const total = await countAll();
  const tools = !!listed?.value.rows.length && [
    downloads(run.id, 'Download these as', filter),
    canRetry(filter) && [
      html`<button form="selection">Retry selected</button>`,
      // Until the count is in, the button has promised no number, so the retry gives it in a question first.
      retryButton(run.id, total === undefined ? 'Retry all…' : `Retry all ${count(total)}`, filter, total ?? 0, true),
    ],
  ];
  const summary =
    groups !== undefined &&
    groups?.value.length !== 0 &&
    section(
      'By host and cause',
      counted(groups, (found) => groupTable(run.id, filter, found)),
    );
  const list = counted(listed, (page) => listOf(run.id, filter, page));
  return [
    html`<div>${summary}</div>`,
    section(total ? plural(total, 'URL') : 'URLs', list, [filter.state === 'ok' && rowSwitch(request, filter), tools]),
  ];
}

async function listBody(request: RunRequest, query: object): Promise<Content> {
  const { after, before, rows, skip, ...filter } = parsed(listQuery, query);
  const list = filter.state === 'ok' ? rows : undefined;
  return Promise.all([
    list === undefined
      ? urlsBody(request, filter, before === undefined ? { after } : { before })
      : itemsBody(request, filter, list, { after, skip }),
    filter.search !== undefined && otherMatches(request, filter.search, list === undefined ? filter.state : undefined),
  ]);
}

export const urlListPage = runView(async (request) => {
  const query = { state: 'failed', ...request.query };
  const { value, refusal } = await orRefusal(() => listBody(request, query));
  return {
    tab: query.state === 'failed' || query.state === 'skipped' ? 'Failures' : 'Data',
    status: refusal ? 400 : 200,
    body: [filterForm(request.run.id, query), refusal ? callout('bad', refusal) : value],
  };
});

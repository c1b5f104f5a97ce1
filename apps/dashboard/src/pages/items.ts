// The items of a list in a run's data, one to a row, as `export --rows` writes them.
import { listsOf } from '@steadfetch/admin';
import { itemsIn } from '@steadfetch/formats';
import type { UrlSet } from '@steadfetch/store';
import { setOf, type UrlFilter } from '../api/url-filter.ts';
import { plural } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { counted, empty, link, runPath, section, urlLink } from '../view/parts.ts';
import { type DataRow, dataTable, downloads } from './data-table.ts';
import type { RunRequest } from './run-page.ts';

/** A table of items begins on the first page past `after`, of whose items it leaves out `skip`. */
type ItemCursor = { after: number; skip: number };

const ROWS = 100;
/** Pages are read a few at a time, since one may have thousands of items. */
const PAGES_AT_ONCE = 20;
const MOST_LISTS = 10;

async function readItems(
  { inspector, run }: RunRequest,
  set: UrlSet,
  list: string,
  { after, skip }: ItemCursor,
): Promise<{ rows: DataRow[]; next: ItemCursor | null }> {
  const rows: DataRow[] = [];
  for await (const { page, data } of inspector.data(run, { ...set, withItems: list }, after, PAGES_AT_ONCE)) {
    const first = page.position === after + 1 ? skip : 0;
    const items = itemsIn(data, list).slice(first);
    const room = ROWS - rows.length;
    rows.push(...items.slice(0, room).map((item) => ({ cells: [urlLink(run.id, page)], data: item })));
    if (items.length > room) return { rows, next: { after: page.position - 1, skip: first + room } };
  }
  return { rows, next: null };
}

/** Chooses between a row for each page and a row for each item of a list. */
export function rowSwitch({ run, row }: RunRequest, filter: UrlFilter, list?: string): Content {
  const lists = listsOf(row).slice(0, MOST_LISTS);
  const choice = (rows: string | undefined, label: string): Content =>
    html`<a href="${runPath(run.id, '/urls', { ...filter, rows })}" aria-current="${String(rows === list)}">${label}</a>`;
  return (
    lists.length > 0 &&
    html`<span class="switch">${choice(undefined, 'Pages')}${lists.map(({ name }) => choice(name, name))}</span>`
  );
}

export async function itemsBody(
  request: RunRequest,
  filter: UrlFilter,
  list: string,
  cursor: ItemCursor,
): Promise<Content> {
  const { recent, run, row } = request;
  const set = setOf(filter);
  const listed = await recent.get(['items', run.key, set, list, cursor], async () => {
    const { rows, next } = await readItems(request, set, list, cursor);
    return { next, shown: rows.length, table: await dataTable(request, ['*Page'], rows, list) };
  });
  const isFirst = cursor.after === 0 && cursor.skip === 0;
  const totalOf = (): number | undefined => {
    if (isFirst && listed?.value.next === null) return listed.value.shown;
    return Object.keys(filter).length > 1 ? undefined : listsOf(row).find(({ name }) => name === list)?.items;
  };
  const pageLink = (to: object, label: string): Content =>
    link(runPath(run.id, '/urls', { ...filter, rows: list, ...to }), label);
  const body = counted(listed, ({ next, shown, table }) =>
    shown === 0
      ? empty('No item matches', [
          'No such page has items in ',
          html`<code>${list}</code>`,
          '. Clear the filter, or choose Pages.',
        ])
      : [
          table,
          html`<p class="tools">${!isFirst && pageLink({}, 'First page')}${next && pageLink(next, 'Next page')}</p>`,
        ],
  );
  const total = totalOf();
  return section(total ? plural(total, 'item') : 'Items', body, [
    rowSwitch(request, filter, list),
    !!listed?.value.shown && downloads(run.id, 'Download these as', { ...filter, rows: list }),
  ]);
}

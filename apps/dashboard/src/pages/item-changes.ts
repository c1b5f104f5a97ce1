import { type ItemChanges, type ItemList, listsOf, summariseItemChanges } from '@steadfetch/admin';
import { orRefusal } from '../failure.ts';
import { count } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { badge, callout, counted, empty, expandable, note, runPath, section, tiles } from '../view/parts.ts';
import { dataTable, downloads } from './data-table.ts';
import type { RunRequest } from './run-page.ts';

const MOST_OF_EACH = 50;
const USUAL_KEYS = ['id', 'sku', 'url', 'link'];
/** A comparison reads the whole run, so a larger one waits until it is asked for. */
const MOST_UNASKED = 20_000;

async function changesBody(request: RunRequest, list: string, { counts, rows }: ItemChanges): Promise<Content> {
  const shown = rows.map(({ change, page_url, data, was }) => ({
    cells: [badge(change ?? ''), expandable(page_url ?? '')],
    data,
    was,
  }));
  return [
    tiles(
      ['New items', count(counts.new)],
      ['Changed items', count(counts.changed)],
      ['Gone items', count(counts.gone)],
    ),
    rows.length > 0 && (await dataTable(request, ['Change', '*Page'], shown, list)),
    Math.max(...Object.values(counts)) > MOST_OF_EACH &&
      note(`The first ${MOST_OF_EACH} of each kind are shown. A download has them all.`),
  ];
}

function keyForm(run: string, lists: ItemList[], chosen: ItemList, key: string): Content {
  const options = lists.map(
    ({ name }) => html`<option value="${name}" ${name === chosen.name && 'selected'}>${name}</option>`,
  );
  return html`<form class="filters" action="${runPath(run, '/changes')}">
    <label class="medium">List<select name="rows">${options}</select></label>
    <label class="wide">Fields that identify an item<input name="key" value="${key}" list="item-fields" placeholder="such as ${chosen.fields[0] ?? 'id'}"></label>
    <datalist id="item-fields">${chosen.fields.map((field) => html`<option value="${field}"></option>`)}</datalist>
    <button>Compare</button></form>`;
}

/** What `export --changed --rows LIST --key KEY` would write. */
export async function itemChangesSection(request: RunRequest): Promise<Content> {
  const { client, recent, run, row, query } = request;
  const lists = listsOf(row);
  const chosen = lists.find(({ name }) => name === query.rows) ?? lists[0];
  if (!chosen) return null;
  const list = chosen.name;
  const isSmall = Math.max(row.total, chosen.items) <= MOST_UNASKED;
  const key = String(query.key ?? ((isSmall && USUAL_KEYS.find((field) => chosen.fields.includes(field))) || ''));
  const compare = async (): Promise<Content> => {
    const changes = await summariseItemChanges(client.context.store, row, { list, key: key.split(',') }, MOST_OF_EACH);
    return changesBody(request, list, changes);
  };
  // A refusal is kept like any answer, since finding that no item has the key also reads the whole run.
  const answer = key ? await recent.get(['item changes', run.key, list, key], () => orRefusal(compare)) : null;
  const body = key
    ? counted(answer, ({ value, refusal }) => (refusal ? callout('bad', refusal) : value))
    : html`<section>${empty('Which field identifies an item?', 'Name it above. Items are then compared across all pages.')}</section>`;
  return section(
    'Changes by item',
    [keyForm(run.id, lists, chosen, key), html`<div>${body}</div>`],
    key && !answer?.value.refusal && downloads(run.id, 'Download these as', { changed: 'true', rows: list, key }),
  );
}

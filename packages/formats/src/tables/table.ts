import { inKeyOrder, type Json, type JsonObject } from '@steadfetch/core';
import { type Draft, type Entry, fieldNamed, fromDraft, rejected, sizeProblem } from '../entries/entry.ts';
import { objectIn, type RequestField } from '../entries/fields.ts';
import { breakInside } from '../entries/list.ts';
import { looksLikeUrl, trim } from '../url.ts';
import { isComment, type Layout, type Row, urlAt } from './layout.ts';

export const UNCALCULATED =
  'a formula was saved without its value; open the workbook in a spreadsheet and save it again, or save it as CSV';

interface Column {
  /** Its key in meta. */
  key: string;
  named: boolean;
  field?: RequestField;
}

/** Gives each column a key of its own: a second `note` is `note_2`, and one with no name `column_3`. */
function columnsOf({ header, column: urlColumn }: Layout): (index: number) => Column {
  const names = (header?.cells ?? []).map((cell, index) =>
    trim(index === 0 ? cell.replace(/^#\s*(?=url)/i, '') : cell),
  );
  const columns: Column[] = [];
  const [keys, fields] = [new Set<string>(), new Set<RequestField | undefined>()];
  const copies = new Map<string, number>();
  return (index) => {
    for (let next = columns.length; next <= index; next++) {
      const name = names[next] || `column_${next + 1}`;
      let key = name;
      while (keys.has(key)) {
        copies.set(name, (copies.get(name) ?? 1) + 1);
        key = `${name}_${copies.get(name)}`;
      }
      const field = next === urlColumn ? undefined : fieldNamed(name);
      columns.push({ key, named: Boolean(names[next]), field: fields.has(field) ? undefined : field });
      keys.add(key);
      fields.add(field);
    }
    return columns[index] as Column;
  };
}

/**
 * Turns a table's rows into entries. `usual` describes the rows of delimited text, where a row that is too wide has
 * an unquoted separator in some cell, so that none of its cells can be trusted.
 */
export async function* readTable(
  batches: AsyncIterable<Row[]>,
  layout: Layout,
  name: string,
  usual?: { separator: string; width: number },
): AsyncGenerator<Entry[]> {
  const { header, column: urlColumn } = layout;
  const width = header?.cells.length ?? 0;
  const columnAt = columnsOf(layout);
  const isBlank = (cell: string): boolean => trim(cell) === '';
  const keys = Array.from({ length: width }, (_, index) => columnAt(index).key);
  let begun = false;

  function draftOf(row: Row): Draft {
    const draft: Draft = { url: urlAt(row, urlColumn) };
    let meta: [string, Json][] | undefined;
    for (let index = 0; index < Math.max(width, row.cells.length); index++) {
      const cell = row.cells[index] ?? '';
      const { key, named, field } = columnAt(index);
      // The label of a link is the user's data too.
      if (index === urlColumn ? cell === draft.url || cell === '' || looksLikeUrl(cell) : !named && cell === '')
        continue;
      if (field) {
        draft.fields ??= {};
        draft.fields[field] = cell;
        continue;
      }
      const isMeta = key.length === 4 && key.toLowerCase() === 'meta';
      if (isMeta && cell === '') continue;
      meta ??= [];
      const inner = isMeta ? objectIn(cell) : undefined;
      const fits =
        inner && !sizeProblem({ inner }) && !header?.cells.some((other) => Object.hasOwn(inner, trim(other)));
      if (fits) for (const pair of Object.entries(inner as JsonObject)) meta.push(pair);
      else meta.push([key, cell]);
    }
    if (meta) draft.meta = inKeyOrder(meta);
    return draft;
  }

  /** Headers and bodies are left out, as they may hold credentials. */
  function cellsOf(row: Row, meta: JsonObject): JsonObject {
    const pairs = keys.flatMap((key, index): [string, Json][] => {
      const { field } = columnAt(index);
      if (field) return field === 'headers' || field === 'body' ? [] : [[key, row.cells[index] ?? '']];
      return Object.hasOwn(meta, key) ? [[key, meta[key] as Json]] : [];
    });
    return inKeyOrder([...pairs, ...Object.entries(meta)]);
  }

  function entryOf(row: Row): Entry | undefined {
    const { cells, number, fault } = row;
    const place = `${name}:${number}`;
    if (isComment(row)) return undefined;
    if (fault) return rejected(place, fault, cells[0]);
    // The row would lose its URL, or be sent without a field such as its method or route.
    const needed = row.uncalculated?.some((column) => column === urlColumn || columnAt(column).field);
    if (needed && number > (header?.number ?? 0))
      return rejected(place, UNCALCULATED, urlAt(row, urlColumn), draftOf(row).meta);
    if (cells.every(isBlank) && !row.links) return undefined;
    if (header && number <= header.number) {
      const url = urlAt(row, urlColumn);
      return number < header.number && looksLikeUrl(url)
        ? rejected(place, `the row stands above the header on line ${header.number}; move it below`, url)
        : undefined;
    }
    // Files that were joined repeat their header.
    if (header?.cells.every((cell, index) => trim(cell) === trim(cells[index] ?? ''))) return undefined;
    const draft = draftOf(row);
    if (!header && !begun && isBlank(draft.url) && cells.filter((cell) => !isBlank(cell)).length < 2) return undefined;
    begun = true;
    const why =
      usual &&
      header &&
      cells.length > width &&
      !cells.slice(cells.length > usual.width ? urlColumn + 1 : width).every(isBlank)
        ? `the row has ${cells.length} cells and the header ${width}; put double quotes around a cell that holds ${JSON.stringify(usual.separator)}`
        : breakInside(draft.url);
    // Shifted cells may put a header's value under another column's name.
    if (why) return rejected(place, why, draft.url, draft.fields?.headers === undefined ? draft.meta : {});
    const entry = fromDraft(draft, place, 'table');
    if (draft.fields) entry.cells = cellsOf(row, draft.meta ?? {});
    return entry;
  }

  for await (const rows of batches) yield rows.map(entryOf).filter((entry) => entry !== undefined);
}

// An HTML table as a list of objects, by the names in its header.
import type { JsonObject } from '@steadfetch/core';
import { findElements } from './query.ts';
import { isStruck, textOf } from './text.ts';
import { attributeOf, childrenOf, type Element, isElement, type Parent, PastLimit } from './tree.ts';

const MAX_CELLS = 2_000_000;
/** Each row repeats the header's names, and a span repeats its text. */
const MAX_CHARS = 64 << 20;
/** The HTML standard's limit. */
const MAX_COLSPAN = 1000;

interface Cell {
  element: Element;
  text: string;
  /** The text without what is struck out. */
  current: string;
}

/** A cell stands in each place that it spans. */
type Row = (Cell | undefined)[];

const currentRows = new WeakMap<object, JsonObject>();

/** A table's row without its struck-out text. Any other value stays as it is. */
export const withoutStruck = <Value>(row: Value): Value | JsonObject => currentRows.get(row as object) ?? row;

const childrenNamed = (parent: Parent, ...names: string[]): Element[] =>
  childrenOf(parent)
    .filter(isElement)
    .filter(({ tagName }) => names.includes(tagName));

function tooLarge(limit: string): never {
  throw new PastLimit(`a table is too large for ::table: with its spans filled in, it would have over ${limit}`);
}

function spanOf(cell: Element, name: string): number {
  const span = Number.parseInt(attributeOf(cell, name) ?? '', 10);
  return span >= 0 ? span : 1;
}

function cellOf(element: Element): Cell {
  const text = textOf(element);
  return { element, text, current: findElements(element, isStruck, 1).length > 0 ? textOf(element, isStruck) : text };
}

/** The rows of one `<thead>`, `<tbody>` or `<tfoot>`. As in a browser, no span reaches past its group. */
function gridOf(group: Parent, room: { cells: number }): Row[] {
  const lines = childrenNamed(group, 'tr');
  const grid = lines.map((): Row => []);
  for (const [top, line] of lines.entries()) {
    let left = 0;
    for (const element of childrenNamed(line, 'td', 'th')) {
      while (grid[top]?.[left]) left++;
      const width = Math.min(spanOf(element, 'colspan') || 1, MAX_COLSPAN);
      const rows = grid.slice(top, top + (spanOf(element, 'rowspan') || lines.length));
      room.cells -= width * rows.length;
      if (room.cells < 0) tooLarge(`${MAX_CELLS} cells`);
      const cell = cellOf(element);
      for (const row of rows) for (let column = left; column < left + width; column++) row[column] ??= cell;
      left += width;
    }
  }
  return grid.filter((row) => row.length > 0);
}

const allFilled = (row: Row, test: (cell: Cell) => boolean): boolean =>
  row.some((cell) => cell?.text) && row.every((cell) => !cell?.text || test(cell));
const isHeading = (row: Row): boolean => allFilled(row, ({ element }) => element.tagName === 'th');
const isBold = (row: Row): boolean =>
  allFilled(row, ({ element }) => textOf(element, ({ tagName }) => tagName === 'b' || tagName === 'strong') === '');

/** Without a `<thead>`, the header is the first rows that have only `<th>`, or else a first row in bold. */
function headerLength(rows: Row[]): number {
  // Below the names, one cell across the table is a section's title, and a `<th>` before empty cells is a row's label.
  const isSection = (row: Row): boolean => row.length > 1 && row.every((cell) => cell === row[0]);
  const isLabelled = (row: Row): boolean =>
    row[0]?.element.tagName === 'th' && row.slice(1).every((cell) => cell?.element.tagName === 'td');
  const end = rows.findIndex((row, at) => !isHeading(row) || (at > 0 && (isSection(row) || isLabelled(row))));
  if (end === 0) return isBold(rows[0] as Row) ? 1 : 0;
  return end < 0 ? Math.min(rows.length, 1) : end;
}

/** A column with no name has its number, and a repeated name gets `_2`. */
function namesOf(header: Row[], width: number): string[] {
  const copies = new Map<string, number>();
  let chars = 0;
  return Array.from({ length: width }, (_, column) => {
    const texts = [...new Set(header.map((row) => row[column]))].flatMap((cell) => cell?.text || []);
    chars += texts.reduce((sum, text) => sum + text.length, 0);
    if (chars > MAX_CHARS) tooLarge('64 MiB of text');
    const wanted = texts.join(' ').replace(/\s+/g, ' ') || String(column + 1);
    let name = wanted;
    while (copies.has(name)) {
      copies.set(wanted, (copies.get(wanted) ?? 0) + 1);
      name = `${wanted}_${copies.get(wanted)}`;
    }
    copies.set(name, 1);
    return name;
  });
}

/** The rows of a table, or of the first table within an element. Null if there is none. */
export function tableOf(root: Parent): JsonObject[] | null {
  const isTable = (element: Parent): boolean => element.nodeName === 'table';
  const [table] = isTable(root) ? [root] : findElements(root, isTable, 1);
  if (!table) return null;
  const room = { cells: MAX_CELLS };
  const rowsOf = (groups: Parent[]): Row[] => groups.flatMap((group) => gridOf(group, room));
  const [head] = childrenNamed(table, 'thead');
  const bodies = childrenNamed(table, 'thead', 'tbody').filter((group) => group !== head);
  const rows = rowsOf([table, ...bodies, ...childrenNamed(table, 'tfoot')]);
  const stated = rowsOf(head ? [head] : []);
  const header = stated.length > 0 ? stated : rows.splice(0, headerLength(rows));

  const width = [...header, ...rows].reduce((most, row) => Math.max(most, row.length), 0);
  if (width * (header.length + rows.length) > MAX_CELLS) tooLarge(`${MAX_CELLS} cells`);
  const names = namesOf(header, width);
  let chars = rows.length * names.join('').length;
  for (const row of rows) for (const cell of row) chars += cell?.text.length ?? 0;
  if (chars > MAX_CHARS) tooLarge('64 MiB of text');

  const textsOf = (row: Row): string => row.map((cell) => cell?.text).join('\n');
  const headings = new Set(header.map(textsOf));
  const objectOf = (row: Row, part: 'text' | 'current'): JsonObject =>
    Object.fromEntries(names.map((name, column) => [name, row[column]?.[part] ?? null]));
  // A long table may repeat its header.
  return rows
    .filter((row) => !(isHeading(row) && headings.has(textsOf(row))))
    .map((row) => {
      const object = objectOf(row, 'text');
      if (row.some((cell) => cell?.current !== cell?.text)) currentRows.set(object, objectOf(row, 'current'));
      return object;
    });
}

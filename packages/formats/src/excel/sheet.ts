import { InputError } from '@steadfetch/core';
import { format, isDateFormat } from 'numfmt';
import type { Attributes } from '../input/xml.ts';
import { inMib, LIMITS } from '../limits.ts';
import type { Row } from '../tables/layout.ts';
import type { Zip } from './zip.ts';

/** What the sheets of a workbook share. */
export interface Book {
  name: string;
  zip: Zip;
  strings: string[];
  /** The number format of each cell style. */
  formats: string[];
  /** Days to add to a date: workbooks from old Macs count from 1904. */
  epoch: number;
}

/** Undoes the `_x000D_` that stands for a character which XML cannot hold. */
export const unescapeText = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16)));

/** A number as it was typed: dates in ISO form, leading zeros and percentages kept, and never rounded for show. */
function numberText(value: string, pattern: string, epoch: number): string {
  const number = Number(value);
  if (!Number.isFinite(number)) return value;
  const plain = (exact: number): string => String(Number(exact.toPrecision(15)));
  if (pattern === 'General') return /^\d+$/.test(value) ? value : plain(number);
  if (isDateFormat(pattern)) {
    if (number < 1 || /\[h+\]/i.test(pattern)) return format('[hh]:mm:ss', number);
    return format(Number.isInteger(number) ? 'yyyy-mm-dd' : 'yyyy-mm-dd hh:mm:ss', number + epoch);
  }
  if (/^0[0\\ -]*0$/.test(pattern) && Number.isInteger(number)) return format(pattern, number);
  return /0%/.test(pattern) ? `${plain(number * 100)}%` : plain(number);
}

/** The column, from 0, of a reference such as `AB12`. */
export const columnOf = (reference: string): number =>
  [...(/^[A-Z]+/.exec(reference)?.[0] ?? '')].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;

/** Streams the rows of a sheet that hold anything. `links` has the targets of its hyperlinks, by row and column. */
export async function* sheetRows(
  book: Book,
  path: string,
  links: Map<number, Map<number, string>>,
): AsyncGenerator<Row[]> {
  let rows: Row[] = [];
  let row: Row = { number: 0, cells: [] };
  let cell: Attributes = {};
  let [column, size] = [-1, 0];
  /** What the cell has as its `<v>`, as its inline text, and whether it has a formula. */
  let [value, inline, formula]: [string | undefined, string | undefined, boolean] = [undefined, undefined, false];
  const tooLarge = (what: string): InputError =>
    new InputError(`${book.name}:${row.number}: the row ${what}; shorten it`);
  const textOf = (): string => {
    // Some programs write both. The cell's type says which of them counts.
    if (cell.t === 'inlineStr' || !value) return unescapeText(inline ?? value ?? '');
    if (cell.t === 's') return book.strings[Number(value)] ?? '';
    if (cell.t === 'b') return value === '1' ? 'TRUE' : 'FALSE';
    if (cell.t !== undefined && cell.t !== 'n') return unescapeText(value);
    return numberText(value, book.formats[Number(cell.s ?? 0)] ?? 'General', book.epoch);
  };
  const parsing = book.zip.stream(path, LIMITS.sheet, {
    open(tag, attributes): void {
      if (tag === 'row') {
        const number = Number(attributes.r) || row.number + 1;
        [row, column, size] = [{ number, cells: [], links: links.get(number) }, -1, 0];
      } else if (tag === 'c') {
        [cell, column] = [attributes, attributes.r ? columnOf(attributes.r) : column + 1];
        if (column >= LIMITS.columns) throw tooLarge(`has more than ${LIMITS.columns} cells`);
      }
    },
    close(tag, text, parent): void {
      if (tag === 'v') value = text;
      else if (tag === 't' && parent !== 'rph') inline = (inline ?? '') + text;
      else if (tag === 'f' && parent === 'c') {
        formula = true;
        const target = /^HYPERLINK\(\s*"(https?:[^"]*)"\s*[,;)]/i.exec(text)?.[1];
        if (target) row.links = (row.links ?? new Map<number, string>()).set(column, target);
      } else if (tag === 'c') {
        const content = textOf();
        // A formula whose result is empty text has the type `str` and an empty `<v>`.
        const uncalculated = formula && content === '' && !(cell.t === 'str' && value === '');
        [size, value, inline, formula] = [size + content.length, undefined, undefined, false];
        if (content === '' && !row.links?.has(column)) {
          if (!uncalculated) return;
          row.uncalculated ??= [];
          row.uncalculated.push(column);
        }
        while (row.cells.length < column) row.cells.push('');
        row.cells[column] = content;
      } else if (tag === 'row' && row.cells.length > 0) rows.push(row);
      if (size + (inline?.length ?? 0) > LIMITS.line) throw tooLarge(`is longer than ${inMib(LIMITS.line)}`);
    },
  });
  for await (const _ of parsing) {
    yield rows;
    rows = [];
  }
}

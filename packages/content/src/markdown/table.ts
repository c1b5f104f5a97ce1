import { findElements } from '../html/query.ts';
import { attributeOf, childrenOf, type Element, isElement } from '../html/tree.ts';

/** A Markdown table's cell holds one line. A table with these in it is there for layout. */
const NOT_IN_CELL = /^(table|pre|h[1-6])$/;
const MAX_COLUMNS = 100;

export const isCell = ({ tagName }: Element): boolean => tagName === 'td' || tagName === 'th';

export function isDataTable(table: Element): boolean {
  if (/^(presentation|none)$/.test(attributeOf(table, 'role') ?? '')) return false;
  if (findElements(table, ({ tagName }) => NOT_IN_CELL.test(tagName), 1).length > 0) return false;
  return findElements(table, isCell, 2).length > 1;
}

/** Every row gets the same number of cells. A cell that spans several stands in the first, and the rest are empty. */
export function tableLines(rows: Element[], contentOf: (cell: Element) => string): string[] {
  const takenUntil: number[] = [];
  const grid = rows.map((row, rowIndex) => {
    const cells: string[] = [];
    for (const cell of childrenOf(row).filter(isElement).filter(isCell)) {
      while ((takenUntil[cells.length] ?? 0) > rowIndex) cells.push('');
      const span = (name: string): number => Math.max(1, Number.parseInt(attributeOf(cell, name) ?? '', 10) || 1);
      for (let column = 0; column === 0 || (column < span('colspan') && cells.length < MAX_COLUMNS); column++) {
        if (cells.length < MAX_COLUMNS) takenUntil[cells.length] = rowIndex + span('rowspan');
        cells.push(column === 0 ? contentOf(cell) : '');
      }
    }
    return cells;
  });
  const width = grid.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  return grid
    .filter((cells) => cells.length > 0)
    .flatMap((cells, index) => {
      // The first row alone decides how many columns a Markdown table has.
      const padding = Math.max(0, (index === 0 ? width : Math.min(width, MAX_COLUMNS)) - cells.length);
      const line = `| ${cells.join(' | ')} |${'  |'.repeat(padding)}`;
      return index === 0 ? [line, `|${' --- |'.repeat(width)}`] : [line];
    });
}

import { InputError } from '@steadfetch/core';
import { parse } from 'csv-parse/sync';
import { type Line, TOO_LONG } from '../input/text.ts';
import { LIMITS } from '../limits.ts';
import { urlWithin } from '../url.ts';
import type { Row } from './layout.ts';

export interface Dialect {
  separator: string;
  /** Spaces follow each separator, and are no part of the cells. */
  padded: boolean;
}

const UNCLOSED = 'a double quote opens a cell and is never closed; close it, or write it twice inside quotes';

/** How a line leaves its row: whole, inside a quoted cell, or with text after a closing quote. */
function endOf(text: string, inQuotes: boolean, { separator, padded }: Dialect): 'whole' | 'open' | 'stray' {
  let stray = false;
  for (let at = 0, quoted = inQuotes; ; quoted = false) {
    if (!quoted) {
      while (padded && text[at] === ' ') at++;
      quoted = text[at] === '"';
      if (quoted) at++;
    }
    if (quoted) {
      at = text.indexOf('"', at);
      while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
      if (at++ < 0) return stray && inQuotes ? 'stray' : 'open';
      stray ||= at < text.length && text[at] !== separator && text[at] !== ' ';
    }
    at = text.indexOf(separator, at) + 1;
    if (at === 0) return stray ? 'stray' : 'whole';
  }
}

/**
 * Returns a function that turns lines into rows; call it without lines at the end. Rows are marked off here and
 * split by csv-parse, so that a quote left open costs one row, and does not swallow the rows below it.
 */
export function rowSplitter(dialect: Dialect, name: string): (lines?: Line[]) => Row[] {
  const { separator, padded } = dialect;
  const options = { delimiter: separator, record_delimiter: '\n', relax_quotes: true, relax_column_count: true };
  let held: Line[] = [];
  let [heldSize, reread] = [0, 0];

  return (lines) => {
    const rows: Row[] = [];
    const quoted: { row: Row; text: string }[] = [];
    const waiting = lines?.toReversed() ?? [];
    const refuse = ({ number, text }: Line, fault: string): void => {
      rows.push({ number, cells: [urlWithin(text.slice(0, LIMITS.url))], fault });
    };
    const accept = (line: Line, text: string, literal: boolean): void => {
      const cells = text.split(separator, LIMITS.columns + 1);
      const unquoted = cells.length > LIMITS.columns ? text.replace(/"[^"]*"/g, '') : '';
      if (unquoted.split(separator, cells.length).length > LIMITS.columns) {
        refuse(line, `the row has more than ${LIMITS.columns} cells`);
        return;
      }
      const row = {
        number: line.number,
        cells: padded ? cells.map((cell) => cell.trim()) : cells,
        hash: /^ *#/.test(text),
      };
      rows.push(row);
      if (!literal) quoted.push({ row, text });
    };
    const giveUp = (): void => {
      const [first, ...below] = held as [Line, ...Line[]];
      reread += heldSize;
      if (reread > 16 * LIMITS.line) throw new InputError(`${name}:${first.number}: ${UNCLOSED}`);
      refuse(first, UNCLOSED);
      for (const line of below.reverse()) waiting.push(line);
      [held, heldSize] = [[], 0];
    };

    while (waiting.length > 0 || (!lines && held.length > 0)) {
      const line = waiting.pop();
      if (!line) giveUp();
      else if (held.length === 0 && line.text.length > LIMITS.line) refuse(line, TOO_LONG);
      else if (held.length === 0 && (!line.text.includes('"') || /^ *# /.test(line.text)))
        accept(line, line.text, true);
      else {
        const end = endOf(line.text, held.length > 0, dialect);
        held.push(line);
        // A line that is held costs memory beyond its text.
        heldSize += line.text.length + 16;
        if (held.length > 1 && (end === 'stray' || heldSize > LIMITS.line)) giveUp();
        else if (end !== 'open') {
          accept(
            held[0] as Line,
            held.map((part) => (part === line ? part.text : part.text + part.end)).join(''),
            false,
          );
          [held, heldSize] = [[], 0];
        }
      }
    }

    const split = (text: string): string[][] => {
      try {
        return parse(text, { ...options, ltrim: padded, rtrim: padded });
      } catch {
        return [];
      }
    };
    const together = split(quoted.map(({ text }) => text).join('\n'));
    for (const [index, { row, text }] of quoted.entries()) {
      const [cells, more] = together.length === quoted.length ? [together[index]] : split(text);
      if (cells && !more) row.cells = cells;
      else
        Object.assign(row, {
          cells: [urlWithin(text)],
          fault: 'its double quotes do not pair up; inside a quoted cell, write each double quote twice',
        });
    }
    return rows;
  };
}

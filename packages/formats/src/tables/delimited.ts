import { InputError } from '@steadfetch/core';
import type { Entry } from '../entries/entry.ts';
import { readList } from '../entries/list.ts';
import { lookAhead } from '../input/ahead.ts';
import type { Line } from '../input/text.ts';
import { isFullUrl, looksLikeUrl, trim } from '../url.ts';
import { filled, findLayout, isComment, isUrlName, type Layout, type Row, settle } from './layout.ts';
import { type Dialect, rowSplitter } from './rows.ts';
import { readTable } from './table.ts';

const SEPARATORS = ['\t', ';', ',', '|'];
/** The form is judged by this many lines from the first URL, looked for within this many lines or characters. */
const [SAMPLE_LINES, SEARCH_LINES, SEARCH_SIZE] = [200, 5000, 1_000_000];

/** The first lines, as one separator splits them. */
interface Reading {
  dialect: Dialect;
  rows: Row[];
  layout?: Layout;
  /** The rows that have a URL in the layout's column. */
  data: Row[];
}

const holdsUrl = ({ text }: Line): boolean => !/^\s*# /.test(text) && text.split(/[\t;,|"]/, 1000).some(looksLikeUrl);

function readingOf(sample: Line[], dialect: Dialect, name: string, wanted: string | undefined): Reading {
  const split = rowSplitter(dialect, name);
  const rows = [...split(sample), ...split()];
  const layout = findLayout(rows, wanted);
  const data = rows.filter((row) => layout && !isComment(row) && looksLikeUrl(row.cells[layout.column] ?? ''));
  const [, ...later] = (layout?.header ?? data[0] ?? rows.findLast((row) => filled(row) > 1))?.cells ?? [];
  const padded = dialect.separator !== '\t' && later.length > 0 && later.every((cell) => cell.startsWith(' '));
  return padded && !dialect.padded
    ? readingOf(sample, { ...dialect, padded }, name, wanted)
    : { dialect, rows, layout, data };
}

/** Above 0 if a header bears the separator out: the more rows are as wide as it, the higher. */
function headerScore({ layout, data }: Reading, wanted: string | undefined): number {
  const cells = layout?.header?.cells ?? [];
  if (!layout || cells.length < 2) return 0;
  const even = data.filter((row) => row.cells.length === cells.length).length;
  const named = wanted !== undefined || isUrlName(cells[layout.column]);
  return named || even * 2 > data.length ? 1 + even + cells.length / 1e5 : 0;
}

/**
 * With no header, `https://example.com/a,b` is one URL or two cells. What no URL holds (a tab, a space, a quoted or
 * empty cell, text before the URL) makes a table; then the file's name and where the separator stands decide.
 */
function withoutHeader({ dialect, layout, data }: Reading, sample: Line[], name: string): 'table' | 'list' | 'unsure' {
  const split = data.filter((row) => row.cells.length > 1);
  const whole = sample.filter(({ text }) => isFullUrl(text)).length;
  if (!layout || split.length === 0) return 'list';
  if (layout.column > 0) return data.length >= whole || layout.alternatives.length > 0 ? 'table' : 'list';
  const texts = new Map(sample.map(({ number, text }) => [number, text]));
  const telling = ({ number, cells }: Row): boolean =>
    dialect.separator === '\t' ||
    dialect.padded ||
    /^\s*"[^"]*"\s*\S/.test(texts.get(number) ?? '') ||
    !/[^/:]\/|\?/.test(cells[0] ?? '') ||
    cells.slice(1).some((cell) => /^[^#]*(?:\s[^\s#]|")/.test(cell) || isFullUrl(cell)) ||
    cells.at(-1)?.trim() === '';
  const even = data.every((row) => row.cells.length === split[0]?.cells.length);
  const told = split.filter(telling).length;
  const cutsQuery = split.some((row) => !telling(row) && row.cells[0]?.includes('?'));
  if (told * 2 > data.length || (told > 0 && even && !cutsQuery)) return 'table';
  if (told > 0 && (even || told * 2 === data.length) && dialect.separator !== '\t') return 'unsure';
  const inQuery = split.every((row) => row.cells[0]?.includes('?'));
  if (/\.csv(?:\.gz)?$/i.test(name)) return even && !inQuery ? 'table' : even || !inQuery ? 'unsure' : 'list';
  return even && !inQuery && data.length > 1 && !/\.txt(?:\.gz)?$/i.test(name) ? 'unsure' : 'list';
}

/** The reading that makes a table of the lines, or none for a plain list. */
function choose(readings: Reading[], sample: Line[], name: string, wanted: string | undefined): Reading | undefined {
  const [headed] = readings.toSorted((a, b) => headerScore(b, wanted) - headerScore(a, wanted));
  if (headed && headerScore(headed, wanted) > 0) return headed;
  const wide = ({ rows }: Reading): number => rows.filter((row) => !isComment(row) && filled(row) > 1).length;
  const [widest] = readings.toSorted((a, b) => wide(b) - wide(a));
  if (widest && !readings.some(({ layout }) => layout)) {
    const listed = sample.some(({ text }) => isFullUrl(text));
    const lines = widest.rows.filter((row) => !isComment(row) && filled(row) > 0).length;
    const table =
      wanted === undefined ? !listed : widest.rows.some((row) => filled(row) > 1 && !row.cells.some(isFullUrl));
    return table && wide(widest) * 2 > lines ? widest : undefined;
  }
  // A heading of one cell says that each line is one URL.
  if (readings.every(({ layout }) => !layout || layout.header?.cells.length === 1)) return undefined;
  const verdicts = readings.map((reading) => withoutHeader(reading, sample, name));
  const tables = readings.filter((_, index) => verdicts[index] === 'table');
  if (tables.length > 0) return tables.toSorted((a, b) => wide(b) - wide(a))[0];
  const unsure = readings[verdicts.indexOf('unsure')];
  if (!unsure || wanted !== undefined) return unsure;
  throw new InputError(
    `${name}:${unsure.data.find((row) => row.cells.length > 1)?.number}: "${unsure.dialect.separator}" may be part of the URL or start another column; ` +
      'add --url-column 1 if there are columns, or a first line that says url if there are none',
  );
}

/** Lines of text: a plain list, JSON Lines, or a table with any of the separators. */
export async function* readLines(
  source: AsyncIterable<Line[]>,
  name: string,
  wanted?: string,
): AsyncGenerator<Entry[]> {
  const sample: Line[] = [];
  let [size, sinceUrl] = [0, 0];
  const { all } = await lookAhead(source, (lines) => {
    for (const line of lines) {
      size += line.text.length;
      if (sinceUrl > 0 || holdsUrl(line) || /^\s*\{\s*"/.test(line.text)) sinceUrl++;
      sample.push(line);
      if (sinceUrl >= SAMPLE_LINES || sample.length >= SEARCH_LINES || size > SEARCH_SIZE) return 'enough';
    }
    return sinceUrl > 0 ? 'some' : 'more';
  });
  const content = sample.filter(({ text }) => !/^(?:#|$)/.test(trim(text)));
  const opening = content.slice(0, 3).find(({ text }) => /^\s*\{|[\t;,|]/.test(text));
  if (opening && /^\s*\{\s*["'}]/.test(opening.text)) {
    return yield* readList(all, name, { urlKey: wanted });
  }

  const declared = /^"?sep=(.)"?[\t ,;]*$/i.exec(content[0]?.text ?? '')?.[1];
  const skip = declared ? (content[0]?.number ?? 0) : 0;
  const body = sample.filter(({ number }) => number > skip);
  const readings = (declared ? [declared] : SEPARATORS).map((separator) =>
    readingOf(body, { separator, padded: false }, name, wanted),
  );
  const table = declared ? readings[0] : choose(readings, body, name, wanted);
  if (!table) {
    const heading = readings.find(({ layout }) => layout?.header?.cells.length === 1)?.layout?.header?.number;
    return yield* readList(all, name, { heading, urlKey: wanted });
  }
  const split = rowSplitter(table.dialect, name);
  async function* rows(): AsyncGenerator<Row[]> {
    for await (const lines of all) yield split(lines.filter(({ number }) => number > skip));
    yield split();
  }
  const widths = table.data.map((row) => row.cells.length).sort((a, b) => a - b);
  const usual = { separator: table.dialect.separator, width: widths[(widths.length - 1) >> 1] ?? 0 };
  yield* readTable(rows(), settle(table.layout, table.rows, name, wanted), name, usual);
}

import { InputError } from '@steadfetch/core';
import { isFullUrl, looksLikeUrl, shown, unwrap } from '../url.ts';

export interface Row {
  number: number;
  cells: string[];
  /** The targets of a workbook's hyperlinks, by column. */
  links?: Map<number, string>;
  /** The columns of a workbook's formulas that were saved without their values. */
  uncalculated?: number[];
  /** The line starts with `#`. */
  hash?: boolean;
  /** Why the line could not be split into cells. */
  fault?: string;
}

/** Where a table's header and URLs are. */
export interface Layout {
  header?: Row;
  column: number;
  /** Other columns that would do as well. */
  alternatives: number[];
}

/** Names that settle which of several columns of URLs is meant. */
const DECISIVE = /^(?:url|uri|link|href)s?$/;
/** Names that tell a heading from a bad line. */
const URL_NAME =
  /^(?:(?:page|product|target|web|site|website|source|start|full|final)[ _-]?)?(?:url|uri|link|href|loc|address|website|site|page|domain)(?:e?s)?:?$/;
const URL_HINT = /url|uri\b|link|href|web|site|seite|page|domain|host|ad+res/;

const plain = (cell = ''): string =>
  unwrap(cell)
    .replace(/^#\s*(?=\S)/, '')
    .normalize()
    .toLowerCase();
export const isUrlName = (cell: string | undefined): boolean => URL_NAME.test(plain(cell));
export const filled = (row: Row): number => row.cells.filter((cell) => unwrap(cell) !== '').length;
const hasFullUrl = (row: Row): boolean => row.cells.some(isFullUrl);

/** A cell that shows a whole URL means that one; a label means its link. */
export function urlAt(row: Row, column: number): string {
  const cell = row.cells[column] ?? '';
  const link = row.links?.get(column);
  return link === undefined || (isFullUrl(cell) && !/(?:…|\.\.\.)$/.test(cell)) ? cell : link;
}

/** `#1001,https://…` is a row and `#,URL` a header, though other lines that start with `#` are comments. */
export const isComment = ({ hash, cells }: Row): boolean =>
  (hash === true || /^```\w*$/.test(cells[0] ?? '')) &&
  !(cells[0]?.trim() === '#' && cells.length > 1) &&
  (/^\s*#(?:\s|https?:)/i.test(cells[0] ?? '') || !cells.some(looksLikeUrl));

/** The header that has a column of this name: of several above the first URL, the last. */
function byName(rows: Row[], name: string): Layout | undefined {
  let layout: Layout | undefined;
  let urlRows = 0;
  for (const row of rows) {
    if (hasFullUrl(row) || (layout && row.cells.some(looksLikeUrl))) {
      // A title may hold a URL or two. Below more, or in a plain list, the word is a stray line.
      if (layout || ++urlRows > 3) break;
      continue;
    }
    const [column, ...alternatives] = row.cells.flatMap((cell, index) => (plain(cell) === name ? [index] : []));
    if (column !== undefined && (urlRows === 0 || row.cells.length > 1)) layout = { header: row, column, alternatives };
  }
  return layout;
}

/** Of the rows above the first URL, the one most like a header; the others are titles, or bad rows. */
function headerAbove(rows: Row[], column: number): Row | undefined {
  const isData = (row: Row): boolean => looksLikeUrl(urlAt(row, column));
  const first = rows.findIndex(isData);
  const above = first < 0 ? rows : rows.slice(0, first);
  if (rows.filter(isData).every((row) => filled(row) < 2)) {
    const heading = above.findLast((row) => isUrlName(row.cells[column]));
    if (heading) return heading;
  }
  let best: { row: Row; rank: number } | undefined;
  let blankRuns = 0;
  for (const [index, row] of above.entries()) {
    if (row.number > (above[index - 1]?.number ?? 0) + 1) blankRuns++;
    const name = plain(row.cells[column]);
    const named = isUrlName(name);
    const hinted = URL_HINT.test(name) && !/:\/|^(?:no|not|bad|invalid)\b/.test(name);
    const numeric = row.cells.some((cell) => /^\s*-?\d[\d.,]*\s*$/.test(cell));
    if (!named && (filled(row) < 2 || name.includes(':/') || (numeric && !hinted))) continue;
    const rank = (filled(row) > 1 ? 1e9 : 0) + (named ? 2e8 : hinted ? 1e8 : 0) + filled(row) * 1000 + blankRuns;
    if (!best || rank > best.rank) best = { row, rank };
  }
  return best?.row;
}

function byContent(rows: Row[], chosen: number | undefined, comments: Row[]): Layout | undefined {
  const urlCounts = new Map<number, { column: number; full: number; all: number }>();
  for (const row of rows) {
    for (const column of row.cells.keys()) {
      const url = urlAt(row, column);
      if (!looksLikeUrl(url)) continue;
      const count = urlCounts.get(column) ?? { column, full: 0, all: 0 };
      urlCounts.set(column, { column, full: count.full + Number(isFullUrl(url)), all: count.all + 1 });
    }
  }
  const [top, ...rest] = [...urlCounts.values()].sort((a, b) => b.full - a.full || b.all - a.all);
  const main = chosen ?? top?.column;
  if (main === undefined) return undefined;
  const firstData = rows.find((row) => looksLikeUrl(urlAt(row, main)))?.number ?? 0;
  const header =
    headerAbove(rows, main) ??
    rows.slice(0, 5).find((row) => filled(row) > 1 && !hasFullUrl(row) && isUrlName(row.cells[main])) ??
    comments.findLast((row) => row.number < firstData && filled(row) > 1 && row.cells.some(isUrlName));
  if (chosen !== undefined || !top) return { header, column: main, alternatives: [] };

  const nameOf = (column: number): string => plain(header?.cells[column]);
  const hinted = (column: number): boolean => URL_HINT.test(nameOf(column));
  // Without a scheme, a user name such as j.doe looks like a host.
  const plausible = (column: number): boolean =>
    !header || hinted(column) || rows.some((row) => /^www\.|\.\p{L}+\//u.test(unwrap(urlAt(row, column))));
  const columns = [top, ...rest]
    .filter(({ column, full, all }) => {
      if (full > 0) return full * 2 >= top.full || hinted(column);
      if (top.full > 0) return hinted(column) && (!hinted(top.column) || DECISIVE.test(nameOf(column)));
      return plausible(column) && (all * 2 >= top.all || hinted(column));
    })
    .map(({ column }) => column)
    .sort((a, b) => a - b);
  const decisive = columns.filter((column) => DECISIVE.test(nameOf(column)));
  const [column, ...alternatives] = decisive.length > 0 ? decisive : columns;
  return column === undefined ? undefined : { header, column, alternatives };
}

/** Finds the header and the column of URLs in a table's first rows. `wanted` is a name, or a number from 1. */
export function findLayout(sample: Row[], wanted: string | undefined): Layout | undefined {
  const usable = sample.filter((row) => !row.fault && (filled(row) > 0 || row.links));
  const [rows, comments] = [usable.filter((row) => !isComment(row)), usable.filter(isComment)];
  if (wanted === undefined) return byName(rows, 'url') ?? byContent(rows, undefined, comments);
  if (!/^[1-9]\d*$/.test(wanted)) return byName(rows, plain(wanted)) ?? byName(usable, plain(wanted));
  const column = Number(wanted) - 1;
  return rows.some((row) => column < row.cells.length) ? byContent(rows, column, comments) : byName(rows, wanted);
}

/** The layout, if there is exactly one; else an error that says how to choose. */
export function settle(layout: Layout | undefined, sample: Row[], name: string, wanted: string | undefined): Layout {
  if (layout?.alternatives.length === 0) return layout;
  const label = (header: Row | undefined, column: number): string =>
    header?.cells[column]?.trim() ? `${column + 1} "${shown(header.cells[column].trim())}"` : `${column + 1}`;
  if (layout) {
    const columns = [layout.column, ...layout.alternatives].slice(0, 20).map((column) => label(layout.header, column));
    throw new InputError(
      `${name}: columns ${columns.join(' and ')} could each be the URL; choose one with --url-column NAME or NUMBER`,
    );
  }
  const header = findLayout(sample, undefined)?.header ?? sample.find((row) => filled(row) > 1 && !hasFullUrl(row));
  const columns = header?.cells.slice(0, 20).map((_, column) => label(header, column));
  const cause = wanted === undefined ? 'has no column of URLs' : `has no column "${wanted}"`;
  const list = columns ? ` (its columns are ${columns.join(', ')})` : '';
  throw new InputError(`${name} ${cause}${list}; name the one that holds them with --url-column NAME or NUMBER`);
}

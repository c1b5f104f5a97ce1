import { posix } from 'node:path';
import { InputError } from '@steadfetch/core';
import { getFormatFromId } from 'numfmt';
import type { Entry } from '../entries/entry.ts';
import type { Attributes } from '../input/xml.ts';
import { LIMITS } from '../limits.ts';
import { filled, findLayout, type Layout, type Row, settle, urlAt } from '../tables/layout.ts';
import { readTable, UNCALCULATED } from '../tables/table.ts';
import { isFullUrl, looksLikeUrl } from '../url.ts';
import { type Book, columnOf, sheetRows, unescapeText } from './sheet.ts';
import { openZip, type Zip } from './zip.ts';

const [SAMPLE_ROWS, SAMPLE_CELLS] = [1000, 500_000];
const MAX_LINKS = 2_000_000;
const NOTES_TITLE = /^(?:notes?|read ?me|about|info|instructions|help)$/i;

const relationId = (attributes: Attributes): string =>
  Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1] ?? '';

/** What a part refers to, by id. The package itself is the part with the empty path. */
async function relationsOf(zip: Zip, path: string): Promise<Map<string, { type: string; target: string }>> {
  const relations = new Map<string, { type: string; target: string }>();
  await zip.read(posix.join(posix.dirname(path), '_rels', `${posix.basename(path)}.rels`), {
    open(_, { Id, Type = '', Target }): void {
      if (Id && Target) relations.set(Id, { type: posix.basename(Type), target: Target });
    },
  });
  return relations;
}

/** The path in the zip of a `target` that the part `from` refers to. */
const resolvePart = (from: string, target: string): string => posix.resolve('/', posix.dirname(from), target).slice(1);

/** The package names its main part. Some programs leave that out, and use the path that Excel does. */
async function workbookPath(zip: Zip, name: string): Promise<string> {
  const main = [...(await relationsOf(zip, '')).values()].find(({ type }) => type === 'officeDocument');
  const path = resolvePart('', main?.target ?? 'xl/workbook.xml');
  let root: string | undefined;
  // A text document and a binary workbook have a main part too.
  if (!/\.bin$/i.test(path)) await zip.read(path, { open: (tag) => (root ??= tag) });
  if (root === 'workbook') return path;
  throw new InputError(`${name} is a zip archive but not an .xlsx workbook; unpack it, or save it as .xlsx or CSV`);
}

async function openBook(zip: Zip, name: string): Promise<{ book: Book; sheets: { title: string; path: string }[] }> {
  const book: Book = { name, zip, strings: [], formats: [], epoch: 0 };
  const workbook = await workbookPath(zip, name);
  const relations = await relationsOf(zip, workbook);
  const pathOf = (target: string): string => resolvePart(workbook, target);
  const partOf = (kind: string): string =>
    pathOf([...relations.values()].find(({ type }) => type === kind)?.target ?? `${kind}.xml`);
  const sheets = new Map<string, string>();
  await zip.read(workbook, {
    open(tag, attributes): void {
      if (tag === 'workbookpr' && /^(?:1|true)$/.test(attributes.date1904 ?? '')) book.epoch = 1462;
      const target = tag === 'sheet' && relations.get(relationId(attributes))?.target;
      if (target && (attributes.state ?? 'visible') === 'visible') sheets.set(pathOf(target), attributes.name ?? '');
    },
  });
  const custom = new Map<string, string | undefined>();
  await zip.read(partOf('styles'), {
    open(tag, { numFmtId = '0', formatCode }, parent): void {
      if (parent === 'numfmts') custom.set(numFmtId, formatCode);
      if (tag === 'xf' && parent === 'cellxfs') {
        book.formats.push(custom.get(numFmtId) || getFormatFromId(Number(numFmtId)) || 'General');
      }
    },
  });
  let runs = '';
  await zip.read(partOf('sharedStrings'), {
    close(tag, text, parent): void {
      // `rPh` holds a reading aid, which is no part of the text.
      if (tag === 't' && parent !== 'rph') runs += text;
      if (tag !== 'si') return;
      book.strings.push(unescapeText(runs));
      runs = '';
    },
  });
  return { book, sheets: [...sheets].map(([path, title]) => ({ title, path })) };
}

/** A sheet lists its hyperlinks after its rows, so they take a pass of their own. */
async function linksOf({ zip, name }: Book, path: string): Promise<Map<number, Map<number, string>>> {
  const links = new Map<number, Map<number, string>>();
  const relations = await relationsOf(zip, path);
  if (![...relations.values()].some(({ type }) => type === 'hyperlink')) return links;
  let count = 0;
  const open = (tag: string, attributes: Attributes): void => {
    const target = tag === 'hyperlink' && relations.get(relationId(attributes))?.target;
    if (!target || !isFullUrl(target)) return;
    const [from = '', to = from] = (attributes.ref ?? '').split(':');
    for (let row = Number(from.replace(/\D/g, '')); row <= Number(to.replace(/\D/g, '')); row++) {
      if (++count > MAX_LINKS) throw new InputError(`${name} has more than ${MAX_LINKS} hyperlinks; split it`);
      links.set(row, (links.get(row) ?? new Map<number, string>()).set(columnOf(from), target));
    }
  };
  await zip.read(path, { open }, LIMITS.sheet);
  return links;
}

/** Whether a sheet with no header only mentions URLs: its title says so, or most of its rows have none. */
function isNotes(title: string, sample: Row[], { header, column }: Layout): boolean {
  const rows = sample.filter((row) => filled(row) > 0);
  const withUrl = rows.filter((row) => looksLikeUrl(urlAt(row, column)));
  return !header && (NOTES_TITLE.test(title) || withUrl.length * 2 < rows.length);
}

/** Reads every visible sheet that is a list of URLs. Notes are read only if there is nothing else. */
export async function* readWorkbook(
  chunks: AsyncIterable<Buffer>,
  name: string,
  { urlColumn: wanted, onWarning }: { urlColumn?: string; onWarning?: (message: string) => void },
): AsyncGenerator<Entry[]> {
  const zip = await openZip(chunks, name);
  const { book, sheets } = await openBook(zip, name);
  const tables: { label: string; rows: AsyncIterable<Row[]>; layout: Layout; notes: boolean }[] = [];
  const unmatched: string[] = [];
  let firstSample: Row[] = [];
  let uncalculated: Row | undefined;
  for (const { title, path } of sheets) {
    const links = await linksOf(book, path);
    const sample: Row[] = [];
    let cells = 0;
    for await (const rows of sheetRows(book, path, links)) {
      for (const row of rows) cells += row.cells.length;
      if (sample.push(...rows) >= SAMPLE_ROWS || cells > SAMPLE_CELLS) break;
    }
    if (firstSample.length === 0) firstSample = sample;
    const unsaved = sample.find((row) => row.uncalculated);
    uncalculated ??= unsaved;
    const layout = findLayout(sample, wanted);
    if (!layout && sample.some((row) => row.cells.some(isFullUrl))) unmatched.push(title);
    const label = sheets.length > 1 ? `${name}[${title}]` : name;
    if (layout && unsaved) onWarning?.(`${label}:${unsaved.number}: ${UNCALCULATED}`);
    if (layout)
      tables.push({ label, rows: sheetRows(book, path, links), layout, notes: isNotes(title, sample, layout) });
  }
  if (tables.length === 0) {
    if (uncalculated) throw new InputError(`${name}:${uncalculated.number}: ${UNCALCULATED}`);
    settle(undefined, firstSample, name, wanted);
  }
  for (const title of unmatched)
    onWarning?.(`${name}[${title}] has URLs but no column "${wanted}", so it was not read`);
  const lists = tables.filter(({ notes }) => !notes);
  const chosen = lists.length > 0 ? lists : tables;
  for (const { label } of tables.filter((table) => !chosen.includes(table)))
    onWarning?.(`${label} looks like notes, so its URLs were not read; to read them, put the heading "url" above them`);
  for (const { layout, label } of chosen) settle(layout, [], label, wanted);
  for (const { rows, layout, label } of chosen) yield* readTable(rows, layout, label);
}

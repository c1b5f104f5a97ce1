import type { ExportOptions, ResultState } from '@steadfetch/core';
import {
  type Choices,
  checkKey,
  checkList,
  choicesOf,
  type ExportRow,
  firstOfEachKey,
  foundOnNames,
  itemsOf,
  type Keys,
  keysOf,
  listName,
  pageKeyOf,
  rejectedRow,
  showsBodies,
  withFiles,
  writeResults,
} from '@steadfetch/formats';
import { findRun } from '@steadfetch/producer';
import { type Comparison, caveatOf, compare, differs, goneRows } from './changes.ts';
import { checkExport } from './check.ts';
import { extractRules } from './extracted.ts';
import { withFoundOn } from './found-on.ts';
import { itemChanges } from './item-changes.ts';
import { type ExportedRun, joined } from './join.ts';
import { namesFiles, withNamedFiles } from './named-files.ts';

type Rows = AsyncIterable<ExportRow>;

async function* where(rows: Rows, wanted: (row: ExportRow) => boolean): Rows {
  for await (const row of rows) if (wanted(row)) yield row;
}

async function* concat(first: Rows, second: Rows): Rows {
  yield* first;
  yield* second;
}

/** The run's results, or with `join` the rows of that file. A `state` saves reading others, which may still come. */
async function* read(run: ExportedRun, options: ExportOptions, bodies: boolean, state?: ResultState): Rows {
  const { join, signal } = options;
  const rows =
    join === undefined
      ? run.store.results.all(run.id, { state, only: run.only, bodies, keyOrder: true })
      : joined(run, join, options, bodies);
  for await (const row of rows) {
    signal?.throwIfAborted();
    yield row;
  }
}

interface Source {
  run: ExportedRun;
  comparison: Comparison | null;
}

/** Every page that an export with these options could have, whichever rows it chooses. */
async function* allPages(sources: Source[], options: ExportOptions): Rows {
  for (const { run, comparison } of sources) {
    yield* read({ ...run, only: undefined }, options, false);
    if (!comparison) continue;
    if (options.key === undefined) yield* goneRows(run.store, comparison, { signal: options.signal });
    // An item that is gone, and any `was`, may come from any copy.
    else
      for await (const { url, data, meta } of run.store.copies.all(run.id))
        yield { ...rejectedRow(run.name, url, '', meta), data };
  }
}

/** Stands for the rules with `as: date` in a parser, which are in no policy. */
async function parsersDateRules({ store, name }: ExportedRun, list?: string): Promise<ReturnType<typeof extractRules>> {
  const prefix = list === undefined ? '' : `${list}[].`;
  return ((await store.progress.run(name))?.date_fields ?? [])
    .filter((field) => field.startsWith(prefix) && !field.includes('[].', prefix.length))
    .map((field) => [field.slice(prefix.length), { from: '', as: 'date' }]);
}

/** The runs' rules, each with its field: those of `data`, or those of each item of `list`. */
async function rulesIn(sources: Source[], list?: string): Promise<ReturnType<typeof extractRules>> {
  const rules: ReturnType<typeof extractRules> = [];
  for (const { run } of sources) {
    const [{ policy }, fleet] = await Promise.all([findRun(run.store, run.name), run.store.fleet.controls()]);
    rules.push(...extractRules(policy, fleet.policy, list), ...(await parsersDateRules(run, list)));
  }
  return rules;
}

const fieldsOf = (rules: ReturnType<typeof extractRules>): string[] => rules.map(([name]) => name);

/** The columns are those of the whole run, so that they do not depend on which rows are chosen. */
async function findKeys(sources: Source[], options: ExportOptions): Promise<Keys> {
  const pages = allPages(sources, options);
  const rules = await rulesIn(sources);
  if (options.rows === undefined) return keysOf(pages, fieldsOf(rules), rules);

  const list = listName(options.rows);
  const known = new Set(fieldsOf(rules));
  let succeeded = false;
  const noted = where(pages, ({ state, data }) => {
    succeeded ||= state === 'ok';
    for (const key of Object.keys(data)) known.add(key);
    return true;
  });
  const itemRules = await rulesIn(sources, list);
  const keys = await keysOf(itemsOf(noted, list), fieldsOf(itemRules), itemRules);
  // Until a page has succeeded, nobody knows which fields a parser gives.
  if (succeeded || known.size > 0) checkList(list, [...known]);
  // The types of the pages' own keys take another pass, which is made only where one of them is wanted.
  const wanted = options.fields?.some((name) => !keys.data.has(name.trim()) && known.has(pageKeyOf(name.trim())));
  const ofPages = wanted ? await findKeys(sources, { ...options, rows: undefined }) : await keysOf([], [...known]);
  return { ...keys, page: ofPages.data };
}

/** The pages that an export writes, or whose items it writes. */
function pagesOf({ run, comparison }: Source, options: ExportOptions, choices: Choices): Rows {
  const { state } = options;
  const { files } = choices;
  const bodies = showsBodies(choices) || Boolean(options.unique) || files !== undefined;
  let rows = read(run, options, bodies, state === 'rejected' ? undefined : state);
  if (options.unique) rows = withoutCopies(rows, run, options);
  if (comparison) rows = concat(where(rows, differs), goneRows(run.store, comparison, options));
  // A gone page that this run lacks comes with the earlier run's state, which is not the one that is asked for.
  if (state !== undefined) rows = where(rows, (row) => row.state === state && row.run_id === run.name);
  if (files !== undefined) rows = withFiles(rows, files, (keys) => run.store.pageDetails(keys), options.onWarning);
  return rows;
}

function rowsOf({ run, comparison }: Source, options: ExportOptions, choices: Choices): Rows {
  const { rows, key } = choices;
  if (rows === undefined) return pagesOf({ run, comparison }, options, choices);
  const list = listName(rows);
  if (key.length === 0) return itemsOf(pagesOf({ run, comparison }, options, choices), list);
  if (!comparison) return firstOfEachKey(itemsOf(pagesOf({ run, comparison }, options, choices), list), key);

  // An item on a page that has not changed still counts, so every page is read, and `state` applies afterwards.
  const { state, signal, onWarning } = options;
  const caveat = caveatOf(comparison, 0);
  if (caveat) onWarning?.(caveat);
  const pages = pagesOf({ run: { ...run, only: undefined }, comparison: null }, { ...options, state: 'ok' }, choices);
  const changes = itemChanges(run, itemsOf(pages, list), { list, key, signal });
  return state === undefined ? changes : where(changes, (row) => row.state === state);
}

async function* withoutCopies(rows: Rows, { store }: ExportedRun, { onWarning }: ExportOptions): Rows {
  yield* (await import('./unique.ts')).unique(rows, store, onWarning);
}

/** The rows that an export with `changed`, `rows` and `key` writes. */
export async function* changedItemRows(run: ExportedRun, rows: string, key: string[]): Rows {
  const options = { changed: true, rows, key };
  const choices = choicesOf(options);
  const source = { run, comparison: await compare(run.store, run.name) };
  await checkKey(itemsOf(allPages([source], options), listName(rows)), choices.key);
  yield* rowsOf(source, options, choices);
}

/** Writes the results of runs as `options` say, one run after another, and returns how many rows that made. */
export async function exportRuns(runs: ExportedRun[], options: ExportOptions): Promise<number> {
  const choices = await checkExport(options);
  const mayNameFiles = choices.rows !== undefined && choices.files !== undefined;
  const namedFiles =
    mayNameFiles && (await Promise.all(runs.map(namesFiles))).includes(true) ? choices.files : undefined;
  // Those files take the place of the pages' own bodies, unless a column asks for these too.
  if (namedFiles !== undefined && !choices.fields.includes('result.file')) choices.files = undefined;
  const sources: Source[] = [];
  for (const run of runs)
    sources.push({ run, comparison: options.changed ? await compare(run.store, run.name) : null });
  if (choices.rows !== undefined && choices.key.length > 0)
    await checkKey(itemsOf(allPages(sources, options), listName(choices.rows)), choices.key);

  async function* rows(): Rows {
    const ofFoundOn = foundOnNames(choices.fields);
    for (const source of sources) {
      let chosen = rowsOf(source, options, choices);
      if (ofFoundOn.length > 0) chosen = withFoundOn(chosen, source.run.store, ofFoundOn);
      if (namedFiles !== undefined)
        chosen = withNamedFiles(chosen, source.run, { ...choices, files: namedFiles }, options.onWarning);
      yield* chosen;
    }
  }
  return writeResults(rows(), choices, () => findKeys(sources, options), options.stream ?? process.stdout);
}

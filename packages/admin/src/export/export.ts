import type { ExportOptions, ResultState } from '@steadfetch/core';
import {
  checkList,
  type ExportRow,
  itemsOf,
  type Keys,
  keysOf,
  listName,
  showsBodies,
  withFiles,
  writeResults,
} from '@steadfetch/formats';
import { findRun } from '@steadfetch/producer';
import { type Comparison, compare, goneRows } from './changes.ts';
import { checkExport } from './check.ts';
import { extractedFields } from './extracted.ts';
import { type ExportedRun, joined } from './join.ts';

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

/** The columns are those of the whole run, so that they do not depend on which rows are chosen. */
async function findKeys(run: ExportedRun, options: ExportOptions, comparison: Comparison | null): Promise<Keys> {
  const [{ policy }, fleet] = await Promise.all([findRun(run.store, run.name), run.store.fleet.controls()]);
  let pages = read({ ...run, only: undefined }, options, false);
  if (comparison) pages = concat(pages, goneRows(run.store, comparison, { signal: options.signal }));
  if (options.rows === undefined) return keysOf(pages, extractedFields(policy, fleet.policy));

  const list = listName(options.rows);
  const known = new Set(extractedFields(policy, fleet.policy));
  let succeeded = false;
  const noted = where(pages, ({ state, data }) => {
    succeeded ||= state === 'ok';
    if (!known.has(list)) for (const key of Object.keys(data)) known.add(key);
    return true;
  });
  const keys = await keysOf(itemsOf(noted, list), extractedFields(policy, fleet.policy, list));
  // Until a page has succeeded, nobody knows which fields a parser gives.
  if (succeeded || known.size > 0) checkList(list, [...known]);
  return keys;
}

/** Writes a run's results as `options` say, and returns how many rows that made. */
export async function exportRun(run: ExportedRun, options: ExportOptions): Promise<number> {
  const { state, unique, files, stream = process.stdout } = options;
  const choices = await checkExport(options);
  const bodies = showsBodies(choices) || Boolean(unique) || files !== undefined;
  const comparison = options.changed ? await compare(run.store, run.name) : null;

  let rows = read(run, options, bodies, state === 'rejected' ? undefined : state);
  if (unique) rows = (await import('./unique.ts')).unique(rows, run.store, options.onWarning);
  if (comparison) {
    const differing = where(rows, ({ change }) => change === 'new' || change === 'changed');
    rows = concat(differing, goneRows(run.store, comparison, options));
  }
  // A gone page that this run lacks comes with the earlier run's state, which is not the one that is asked for.
  if (state !== undefined) rows = where(rows, (row) => row.state === state && row.run_id === run.name);
  if (files !== undefined) rows = withFiles(rows, files, (keys) => run.store.pageDetails(keys), options.onWarning);
  if (options.rows !== undefined) rows = itemsOf(rows, listName(options.rows));
  return writeResults(rows, choices, () => findKeys(run, options, comparison), stream);
}

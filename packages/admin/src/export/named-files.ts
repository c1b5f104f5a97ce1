// With `--rows` and `--files`, the files that the rows name are written, and each file's URL becomes its path.
import { type Rules, rulesOf } from '@steadfetch/config';
import { type ExtractRule, fileUrlOf, hasFileRule, type Json, type JsonObject, mapFiles } from '@steadfetch/core';
import {
  type Choices,
  type ExportRow,
  foundOnNames,
  inBatches,
  listName,
  pageKeyOf,
  withFiles,
} from '@steadfetch/formats';
import { findRun } from '@steadfetch/producer';
import { LRUCache } from 'lru-cache';
import type { ExportedRun } from './join.ts';

/** The rows whose files are looked up at once. */
const BATCH_ROWS = 500;
/** The files whose bodies are held at once. */
const BATCH_FILES = 16;
/** A file that has dropped out of this many is only written again. */
const REMEMBERED_PATHS = 100_000;
const A_FILE: ExtractRule = { from: '', as: 'file' };

/** Whether the run's rows may name files: its own policy has `as: file`, or a parser or the fleet's policy has added one. */
export async function namesFiles({ store, id, name }: ExportedRun): Promise<boolean> {
  const { defaults, targets = {} } = (await findRun(store, name)).policy;
  return (
    [defaults, ...Object.values(targets)].some((target) => hasFileRule(target?.extract ?? {})) ||
    store.crawls.related.hasFiles(id)
  );
}

/** A copy of an item's row in which each file of the exported fields is replaced. */
function mapRow(
  row: ExportRow,
  rules: Rules,
  { rows = '', fields }: Choices,
  replace: (url: string) => Json,
): ExportRow {
  const list = listName(rows);
  const page = rules.forPage(row.url, row.final_url ?? row.url);
  const mapped = (
    data: JsonObject,
    isShown: (key: string) => boolean,
    ruleOf: (key: string) => ExtractRule | undefined,
  ): JsonObject =>
    Object.fromEntries(
      Object.entries(data).map(([key, value]) => [key, isShown(key) ? mapFiles(value, ruleOf(key), replace) : value]),
    );
  // No rule tells which of a parser's fields are files, so any that holds the URL of one counts.
  const ruleIn = ({ parser, extract }: typeof page, key: string): ExtractRule | undefined =>
    parser === null ? Object.getOwnPropertyDescriptor(extract, key)?.value : A_FILE;
  const [ofList] = [ruleIn(page, list)].flat();
  const itemRules = typeof ofList === 'object' && 'each' in ofList ? new Map(Object.entries(ofList.fields)) : undefined;
  const showsAll = fields.length === 0 || fields.includes('data');
  const { data, page_data = {}, found_on_data, found_on } = row;
  return {
    ...row,
    data: mapped(
      data,
      (key) => showsAll || fields.includes(key) || fields.includes(`data.${key}`),
      (key) => (itemRules ? itemRules.get(key) : ofList),
    ),
    page_data: mapped(
      page_data,
      (key) =>
        fields.some(
          (name) => pageKeyOf(name) === key && (name === `page.${key}` || (name === key && !Object.hasOwn(data, key))),
        ),
      (key) => ruleIn(page, key),
    ),
    found_on_data:
      found_on && found_on_data
        ? mapped(
            found_on_data,
            () => true,
            (key) => ruleIn(rules.forPage(found_on), key),
          )
        : undefined,
  };
}

/** Writes the files that the items name into the folder `choices.files`. A file that the run has no body for becomes null. */
export async function* withNamedFiles(
  items: AsyncIterable<ExportRow>,
  { store, id, name }: ExportedRun,
  choices: Choices & { files: string },
  warn?: (message: string) => void,
): AsyncGenerator<ExportRow> {
  const rules = rulesOf((await store.fleet.controls()).policy, await findRun(store, name));
  const written = new LRUCache<string, string>({ max: REMEMBERED_PATHS });
  let missing = 0;

  async function* resultsOf(keys: string[]): AsyncGenerator<ExportRow> {
    for (let from = 0; from < keys.length; from += BATCH_FILES)
      yield* await store.results.byKeys(id, keys.slice(from, from + BATCH_FILES), true);
  }

  for await (const batch of inBatches(items, BATCH_ROWS)) {
    const pages = [...new Set(batch.flatMap((row) => row.idem_key ?? []))];
    const files = await store.crawls.related.filesOfPages(pages, foundOnNames(choices.fields).length > 0);
    const keyOf = (url: string): string | null | undefined => files.get(fileUrlOf(url) ?? '');
    const paths = new Map<string, string | undefined>();
    const note = (url: string): null => {
      const key = keyOf(url);
      if (key) paths.set(key, written.get(key));
      return null;
    };
    for (const row of batch) mapRow(row, rules, choices, note);

    const wanted = [...paths].flatMap(([key, path]) => (path ? [] : [key]));
    for await (const { idem_key, file } of withFiles(resultsOf(wanted), choices.files, (keys) =>
      store.pageDetails(keys),
    )) {
      if (!idem_key || !file) continue;
      paths.set(idem_key, file);
      written.set(idem_key, file);
    }
    const pathOf = (url: string): Json => {
      const key = keyOf(url);
      if (key === undefined) return url;
      const path = paths.get(key ?? '') ?? null;
      if (path === null) missing++;
      return path;
    };
    for (const row of batch) yield mapRow(row, rules, choices, pathOf);
  }
  if (missing > 0)
    warn?.(
      `--files has no body for ${missing} of the files that the rows name, so those values are null; "steadfetch status ${name}" says what was not fetched`,
    );
}

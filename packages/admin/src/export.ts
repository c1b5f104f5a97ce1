import { Rules } from '@steadfetch/config';
import type { ExportOptions } from '@steadfetch/core';
import { RESULT_STATES, type ResultState, UsageError } from '@steadfetch/core';
import {
  checkInput,
  type ExportRow,
  type Keys,
  keysOf,
  needsBodies,
  readInput,
  rejectedRow,
  writeResults,
} from '@steadfetch/formats';
import { Additions, findRun } from '@steadfetch/producer';
import type { Store } from '@steadfetch/store';
import { keyOf } from '@steadfetch/store';

interface Source {
  store: Store;
  id: number;
  name: string;
  bodies: boolean;
}

/** Rows that are looked up at once: few where each may bring a large body. */
const batchSize = (bodies: boolean): number => (bodies ? 20 : 1000);

/** Every row of an input file, in its order, with its own columns and its URL's result. */
async function* joined(
  { store, id, name, bodies }: Source,
  file: string,
  options: ExportOptions,
): AsyncGenerator<ExportRow> {
  const additions = new Additions(new Rules({}, {}));
  for await (const batch of readInput(file, options)) {
    for (let from = 0; from < batch.length; from += batchSize(bodies)) {
      const entries = batch.slice(from, from + batchSize(bodies));
      const keys = entries.map((entry) => (entry.type === 'record' ? keyOf(name, additions.of(entry.record)) : ''));
      const found = await store.results.byKeys(id, [...new Set(keys)].filter(Boolean), bodies);
      const results = new Map(found.map((result) => [result.idem_key, result]));
      for (const [i, entry] of entries.entries()) {
        if (entry.type === 'rejected') yield rejectedRow(name, entry.text, entry.why, entry.cells ?? entry.meta);
        else if (entry.type === 'sitemap')
          yield rejectedRow(name, entry.url, 'a sitemap has no result of its own', entry.cells ?? entry.meta ?? {});
        else {
          const { url } = entry.record;
          const meta = entry.cells ?? entry.record.meta ?? {};
          const result = results.get(keys[i] as string);
          yield result ? { ...result, meta } : rejectedRow(name, url, 'this row is not in the run', meta);
        }
      }
    }
  }
}

/** `keys` as a table's header has them, followed by those that it has not. */
async function inOrderOf(file: string, options: ExportOptions, keys: string[]): Promise<string[]> {
  if (!keys.some((key) => /^\d+$/.test(key))) return keys;
  for await (const batch of readInput(file, options)) {
    const order = batch.find((entry) => entry.order)?.order;
    if (order) return [...new Set([...order.filter((key) => keys.includes(key)), ...keys])];
  }
  return keys;
}

/** What the run's policy extracts. The fleet's targets are left out, since most are about other runs' hosts. */
async function extractedBy({ store, name }: Omit<Source, 'bodies'>): Promise<string[]> {
  const [{ policy }, fleet] = await Promise.all([findRun(store, name), store.fleet.controls()]);
  const targets = [fleet.policy.defaults, policy.defaults, ...Object.values(policy.targets ?? {})];
  return targets.flatMap((target) => Object.keys(target?.extract ?? {}));
}

export async function exportRun(run: Omit<Source, 'bodies'>, options: ExportOptions): Promise<number> {
  const { state, join, format, fields, out, stream = process.stdout } = options;
  if (state !== undefined && !(RESULT_STATES as readonly string[]).includes(state) && !(state === 'rejected' && join)) {
    throw new UsageError(`there is no state "${state}"; use ${RESULT_STATES.join(', ')}, or with --join rejected`);
  }
  if (join === '-') throw new UsageError('--join reads its file more than once, so it cannot be stdin; give a path');
  if (join !== undefined) await checkInput(join, options);
  const bodies = needsBodies({ format, fields, out });
  const all = (bodies: boolean, only?: ResultState): AsyncGenerator<ExportRow> =>
    join === undefined
      ? run.store.results.all(run.id, { state: only, bodies })
      : joined({ ...run, bodies }, join, options);

  async function* rows(): AsyncGenerator<ExportRow> {
    if (join === undefined || state === undefined) return yield* all(bodies, state as ResultState | undefined);
    for await (const row of all(bodies)) if (row.state === state) yield row;
  }
  // The columns are those of the whole run, so that they do not depend on which rows have the state.
  async function keys(): Promise<Keys> {
    const { meta, data } = await keysOf(all(false), await extractedBy(run));
    return { meta: join === undefined ? meta : await inOrderOf(join, options, meta), data };
  }
  return writeResults(rows(), { format, fields, out, stdout: stream, keys });
}

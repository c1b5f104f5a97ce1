import { loadPolicy } from '@steadfetch/config';
import {
  type Environment,
  type ExportOptions,
  type JsonObject,
  type Policy,
  RESULT_STATES,
  UsageError,
} from '@steadfetch/core';
import {
  type Choices,
  checkInput,
  checkKeyNames,
  checkList,
  choicesOf,
  chooseColumns,
  isRereadable,
  type Keys,
  keysOf,
  listName,
  readInput,
} from '@steadfetch/formats';
import type { Store } from '@steadfetch/store';
import { extractedFields } from './extracted.ts';
import { withOutput } from './out.ts';

/** Refuses the options that are wrong for any run, and a place that cannot be written to. `env` is for an `out` in S3. */
export async function checkExport(options: ExportOptions & { env?: Environment }): Promise<Choices> {
  const { state, join, env = process.env, stream = process.stdout } = options;
  if (state !== undefined && !(RESULT_STATES as readonly string[]).includes(state) && !(state === 'rejected' && join)) {
    throw new UsageError(`there is no state "${state}"; use ${RESULT_STATES.join(', ')}, or with --join rejected`);
  }
  if (join === '-') throw new UsageError('--join reads its file more than once, so it cannot be stdin; give a path');
  const choices = choicesOf(options);
  if (join !== undefined) await checkInput(join, options);
  return withOutput(choices, stream, env);
}

async function* metaOf(
  inputs: string[],
  options: ExportOptions,
): AsyncGenerator<{ meta: JsonObject; data: JsonObject }> {
  for (const input of inputs) {
    for await (const batch of readInput(input, options)) {
      for (const entry of batch)
        yield { meta: entry.cells ?? (entry.type === 'record' ? entry.record : entry).meta ?? {}, data: {} };
    }
  }
}

/**
 * Refuses a `rows`, `key` or `fields` that a run which has yet to start cannot have, given its inputs and its policy. So a
 * typing error costs no requests. What cannot be known yet, such as the columns of stdin, is let through.
 */
export async function checkNamesAhead(
  store: Store,
  { inputs, policy: given = {} }: { inputs: string[]; policy?: Policy | string },
  options: ExportOptions,
): Promise<void> {
  const choices = choicesOf(options);
  if (choices.rows === undefined && choices.fields.length === 0) return;
  const [policy, { policy: fleet }] = await Promise.all([loadPolicy(given), store.fleet.controls()]);
  const extracted = (list?: string): string[] => [
    ...new Set([...extractedFields(policy, fleet, list), ...extractedFields(fleet, {}, list)]),
  ];
  const list = choices.rows === undefined ? undefined : listName(choices.rows);
  if (list !== undefined) checkList(list, extracted());

  const sources = options.join === undefined ? inputs : [options.join];
  const rereadable = await Promise.all(sources.map(isRereadable));
  // A list that a JSON pointer takes has whatever fields the site gives its items.
  const itemsKnown = list === undefined || extracted(list).length > 0;
  if (!itemsKnown || !rereadable.every(Boolean)) return;
  const findKeys = async (): Promise<Keys> => ({
    ...(await keysOf(metaOf(sources, options), extracted(list))),
    page: list === undefined ? undefined : (await keysOf([], extracted())).data,
  });
  if (choices.key.length > 0) {
    const { data, meta } = await findKeys();
    const names = choices.key.map((name) => name.replace(/^(?:data|meta)\./, ''));
    checkKeyNames(names, [...data.keys(), ...meta.keys(), 'page_url']);
  }
  if (choices.fields.length > 0) await chooseColumns(choices, findKeys);
}

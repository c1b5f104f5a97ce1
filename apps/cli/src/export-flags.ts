// The flags that `export` and `fetch --out` share.

import { stat } from 'node:fs/promises';
import { checkExport, checkNamesAhead, partialOut, withheldOut } from '@steadfetch/admin';
import { EXPORT_FORMATS, type ExportOptions, type Policy, RESULT_STATES, UsageError } from '@steadfetch/core';
import type { Client } from '@steadfetch/sdk/client';
import { type Command, Option } from 'commander';

const addNames = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').map((name) => name.trim()),
];

const exportFlags = (): Option[] => [
  new Option('--format <format>', 'the output format (default: from the name in --out, or else jsonl)').choices(
    EXPORT_FORMATS,
  ),
  new Option('--state <state>', 'only results in this state').choices([...RESULT_STATES, 'rejected']),
  new Option(
    '--fields <a,b>',
    'only these fields, in this order, and it may be repeated; CSV and Parquet include body only if you name it',
  ).argParser(addNames),
  new Option('--join <file>', 'write every row of this input file, with the result of its URL added'),
  new Option('--rows <field>', 'one row for each item of this list in data, instead of one for each URL'),
  new Option(
    '--key <a,b>',
    'with --rows, the fields that identify an item: it is written once, and --changed compares items',
  ).argParser(addNames),
  new Option('--changed', 'only what is new, changed, moved, gone or unlisted under --since'),
  new Option('--unique', 'leave out each page that is a copy of an earlier one'),
  new Option('--files <folder>', 'also write each body as a file in this folder, and name it in the field "file"'),
];

export const withExportFlags = (command: Command): Command =>
  exportFlags().reduce((result, flag) => result.addOption(flag.helpGroup('What is exported:')), command);

/** Those of a command's flags that say what is exported. */
export function exportFlagsIn(flags: object): ExportOptions {
  const names = exportFlags().map((flag) => flag.attributeName());
  return Object.fromEntries(Object.entries(flags).filter(([name]) => names.includes(name)));
}

/** The results lack an input's duplicates and bad rows, so they must not take its place. */
async function checkApart(out: string, inputs: string[]): Promise<void> {
  const [target, ...sources] = await Promise.all([out, ...inputs].map((name) => stat(name).catch(() => null)));
  if (target?.isFile() && sources.some((source) => source?.ino === target.ino && source.dev === target.dev))
    throw new UsageError(`--out ${out} is also an input, and would be overwritten; choose another name`);
}

/** Refuses an export that `fetch` could not write at its end. This part needs no service, so it answers at once. */
export async function checkOut(inputs: string[], flags: ExportOptions): Promise<void> {
  if (flags.out !== undefined) {
    await Promise.all([checkApart(flags.out, inputs), checkExport(flags)]);
    const partial = await (flags.changed ? withheldOut(flags.out) : partialOut(flags.out, process.env));
    return partial === undefined ? undefined : checkApart(partial, inputs);
  }
  const [flag] = Object.keys(exportFlagsIn(flags));
  if (flag) throw new UsageError(`--${flag} says what --out writes; add --out FILE, or --out - for stdout`);
}

/** Refuses a misspelt `--rows` or `--fields`. A run that exists may hold any fields, and hooks may give any. */
export async function checkOutNames(
  { context: { store } }: Client,
  inputs: string[],
  flags: ExportOptions & { run?: string; policy?: Policy | string; hooks?: unknown },
): Promise<void> {
  if (flags.out === undefined || flags.hooks || inputs.length === 0) return;
  if (flags.run === undefined || !(await store.runs.find(flags.run)))
    await checkNamesAhead(store, { inputs, policy: flags.policy }, flags);
}

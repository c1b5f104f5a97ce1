import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { messageOf, UnusableError, UsageError } from '@steadfetch/core';
import type { TransformOptions, TransformResult } from 'jiti';

/** The user's functions that a policy refers to by name. */
export type NamedHooks = Record<string, unknown>;

export interface LoadedHooks {
  named: NamedHooks;
  /** The module that they came from, which a thread can load too. */
  file?: string;
}

const EXTENSIONS = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts'];

export const hasHook = (hooks: NamedHooks, name: string): boolean =>
  Object.hasOwn(hooks, name) && typeof hooks[name] === 'function';

/** Throws `UnusableError`, which blocks the run, where this worker lacks the hook. */
export function namedHook(hooks: NamedHooks, name: string): (argument: unknown) => unknown {
  if (hasHook(hooks, name)) return hooks[name] as (argument: unknown) => unknown;
  throw new UnusableError(
    `a worker lacks the hook ${name}; start every worker with --hooks and a file that exports it`,
  );
}

/** An error's message, with the line of `file` that it came through, or else the first line that is not a library's. */
export function explainError(error: unknown, file?: string): string {
  const stack = error instanceof Error ? (error.stack ?? '') : '';
  const frames = [...stack.matchAll(/^\s+at (?:.*? \(|async )?(.+):(\d+):\d+\)?$/gm)].map(([, place = '', line]) => ({
    place: place.startsWith('file:') ? decodeURIComponent(new URL(place).pathname) : place,
    line,
  }));
  const frame = file
    ? frames.find(({ place }) => path.basename(place) === path.basename(file))
    : frames.find(({ place }) => !/^node:|[\\/]node_modules[\\/]/.test(place));
  const message = messageOf(error).replace(/\s+/g, ' ').trim().slice(0, 500);
  return frame ? `${message} (${path.basename(frame.place)}:${frame.line})` : message;
}

/** Compiled modules by their source. Threads inherit it, which spares each the time and memory of loading the compiler. */
const compiled = (getEnvironmentData('steadfetch.compiled') ?? new Map()) as Map<string, TransformResult>;
setEnvironmentData('steadfetch.compiled', compiled);

async function importModule(file: string): Promise<NamedHooks> {
  const { createJiti } = await import('jiti');
  // The cache on disk would be in the temporary folder, where another user could replace the code.
  const compile = createJiti(file, { fsCache: false }).options.transform as (
    options: TransformOptions,
  ) => TransformResult;
  const transform = (options: TransformOptions): TransformResult => {
    const key = `${options.filename} ${options.async} ${options.source}`;
    const result = compiled.get(key) ?? compile(options);
    if (!result.error) compiled.set(key, result);
    return result;
  };
  return createJiti(file, { fsCache: false, transform }).import<NamedHooks>(file);
}

/** Takes the library's option `hooks`: the functions themselves, or the path of a module that exports them. */
export async function loadHooks(given: NamedHooks | string = {}): Promise<LoadedHooks> {
  if (typeof given === 'object' && given !== null) return { named: given };
  if (typeof given !== 'string')
    throw new UsageError('hooks must be an object of functions by name, or the path of a file that exports them');
  const refuse = (cause: string): never => {
    throw new UsageError(`cannot load the hooks file ${given}: ${cause}`);
  };
  if (!EXTENSIONS.includes(path.extname(given))) refuse('its name must end in .js, .mjs or .ts');
  const file = await realpath(given).catch((error: NodeJS.ErrnoException) =>
    refuse(error.code === 'ENOENT' ? 'there is no such file' : error.message),
  );
  const exported = await importModule(file).catch((error: unknown) => refuse(explainError(error, file)));
  const named = { ...(exported.default as NamedHooks), ...exported };
  if (!Object.keys(named).some((name) => hasHook(named, name)))
    refuse('it exports no function; write `export function NAME(page) { ... }`');
  return { named, file };
}

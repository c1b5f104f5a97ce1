import { UsageError } from '@steadfetch/core';
import { checkInput, type Entry, readInput, toEntry } from '@steadfetch/formats';
import type { Files, Input } from './api.ts';

type Warn = (message: string) => void;

const isFiles = (input: Input): input is Files => typeof input === 'object' && input !== null && 'files' in input;

async function* fromFiles({ files, ...options }: Files, onWarning: Warn): AsyncGenerator<Entry[]> {
  for (const file of files) yield* readInput(file, { ...options, onWarning });
}

async function* fromValues(values: Iterable<unknown> | AsyncIterable<unknown>): AsyncGenerator<Entry[]> {
  let index = 0;
  for await (const value of values) yield [toEntry(value, `urls[${index++}]`)];
}

/** Ends as soon as `signal` aborts, also while the source waits for a pipe. */
async function* until<T>(signal: AbortSignal, source: AsyncGenerator<T>): AsyncGenerator<T> {
  let interrupt = (): void => {};
  const onAbort = (): void => interrupt();
  signal.addEventListener('abort', onAbort);
  try {
    while (!signal.aborted) {
      const next = await new Promise<IteratorResult<T> | null>((resolve, reject) => {
        interrupt = () => resolve(null);
        source.next().then(resolve, reject);
      });
      if (!next || next.done) return;
      yield next.value;
    }
  } finally {
    signal.removeEventListener('abort', onAbort);
    source.return(undefined).catch(() => {});
  }
}

/** An input's entries. Files are checked first, so that one that cannot be read whole adds nothing. */
export async function entriesOf(input: Input, signal: AbortSignal, onWarning: Warn): Promise<AsyncIterable<Entry[]>> {
  if (isFiles(input)) {
    for (const file of input.files) await checkInput(file, input);
    return until(signal, fromFiles(input, onWarning));
  }
  // A string is iterable too, letter by letter.
  const values = typeof input === 'string' ? [input] : (input ?? []);
  if (typeof values === 'object' && (Symbol.iterator in values || Symbol.asyncIterator in values))
    return until(signal, fromValues(values));
  throw new UsageError('the URLs must be an array, an iterable or an async iterable, or { files: [...] }');
}

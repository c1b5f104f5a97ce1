// What a reading thread runs. It is an entry of the build.
import { Console } from 'node:console';
import { parentPort } from 'node:worker_threads';
import { messageOf } from '@steadfetch/core';
import { explainError, loadHooks } from '../../process/named-hooks.ts';
import { type Hook, type PageInput, type Reading, readContent } from './content.ts';
import { type ParserCall, parserHook } from './parser.ts';

export type FileParser = ParserCall & { file: string };

export interface ThreadTask extends PageInput {
  parser?: FileParser;
  /** The thread posts it when it has loaded the hooks file and begins to read. */
  id?: number;
}

/** `unusable`: the hooks file has changed since the process began, and no longer gives this parser. */
export type ThreadReply = Reading | { type: 'unusable'; why: string };

let loading: ReturnType<typeof loadHooks> | undefined;

// A parser's `console.log` must not get between the results of `--out -` or `--sample`.
globalThis.console = new Console(process.stderr);

// An error in a timer that a parser left behind would end the thread while it reads some other page.
process.on('uncaughtException', (error) => console.error(`a hook left an error uncaught: ${explainError(error)}`));

async function read({ answer, parser, id, ...input }: ThreadTask): Promise<ThreadReply> {
  let hook: Hook | undefined;
  if (parser) {
    try {
      loading ??= loadHooks(parser.file);
      hook = parserHook(await loading, parser);
    } catch (error) {
      loading = undefined;
      return { type: 'unusable', why: messageOf(error) };
    }
  }
  if (id !== undefined) parentPort?.postMessage(id);
  // A Buffer arrives as a plain Uint8Array.
  const body = Buffer.from(answer.body.buffer);
  return readContent({ ...input, answer: { ...answer, body } }, hook);
}

/** The reply is JSON, which the main thread parses in less time than it takes to receive as many objects. */
export default async (task: ThreadTask): Promise<string> => JSON.stringify(await read(task));

import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { rulesOf, yaml } from '@steadfetch/config';
import { type JsonObject, type Result, UsageError } from '@steadfetch/core';
import { findRun } from '@steadfetch/producer';
import { hasOtherHost, listUrls, type Store, type UrlRow, type UrlSet } from '@steadfetch/store';
import { changedPolicyText } from '../policy-text.ts';
import type { Filled } from './filled.ts';
import { changesOf, type Placement, placeRules } from './rule-targets.ts';
import type { Extracted, ThreadInput, ThreadOutput } from './rules-thread.ts';

export interface Trial {
  /** `error` says why a page failed `expect`. */
  pages: ({ url: string; position: number; error: string | null } & Extracted)[];
  filled: Filled[];
  placements: Placement[];
  /** The run's whole policy with the rules merged in, as the text of a file. */
  policy: string;
}

const MOST_PAGES = 20;
const MOST_BODY_BYTES = 16 << 20;
const TIME_LIMIT_SECONDS = 3;
const MEMORY_LIMIT_MB = 256;
const MOST_THREADS = 2;
/** Node runs the thread itself, so even the TypeScript sources need the built file. */
const THREAD = new URL(
  import.meta.url.endsWith('.ts') ? '../../../../dist/rules-thread.js' : './rules-thread.js',
  import.meta.url,
);

const running = new Set<Worker>();

/** The bytes that the site sent, after decompression. Null where none are stored. */
export const bodyBytes = ({ body, body_base64 }: Result): Buffer | null =>
  body_base64 !== undefined ? Buffer.from(body_base64, 'base64') : body === null ? null : Buffer.from(body);

/** A selector can take minutes and cannot be interrupted, so rules run on a thread that can be ended. */
async function runThread(input: ThreadInput): Promise<ThreadOutput> {
  // Someone who types has no more use for an earlier trial, so the oldest gives way.
  for (const oldest of [...running].slice(0, 1 - MOST_THREADS)) void oldest.terminate();
  const thread = new Worker(THREAD, { workerData: input, resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB } });
  running.add(thread);
  const stop = new AbortController();
  const refuse = (why: string): void => stop.abort(new UsageError(why));
  thread.once('exit', () => refuse('newer trials took its place; try again'));
  let timer: NodeJS.Timeout | undefined;
  // The thread's first message says that it has started. The time that this took is not the rules' fault.
  thread.once('message', () => {
    timer = setTimeout(
      refuse,
      TIME_LIMIT_SECONDS * 1000,
      `the rules were stopped after ${TIME_LIMIT_SECONDS} s; simplify them, or choose smaller pages`,
    );
  });
  try {
    for await (const [output] of on(thread, 'message', { signal: stop.signal })) if (output) return output;
    throw stop.signal.reason;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY')
      throw new UsageError(
        `the rules were stopped at ${MEMORY_LIMIT_MB} MB of memory; simplify them, or choose smaller pages`,
      );
    throw (error as Error).name === 'AbortError' ? stop.signal.reason : error;
  } finally {
    clearTimeout(timer);
    running.delete(thread);
    void thread.terminate();
  }
}

/** Pages that failed `expect` are those that most need other rules, so they come first, with up to half of the places. */
async function storedPages(store: Store, name: string, set: UrlSet, most: number) {
  const [run, { policy: fleet }] = await Promise.all([findRun(store, name), store.fleet.controls()]);
  const firstOf = async (part: UrlSet): Promise<UrlRow[]> =>
    (set.state ?? part.state) === part.state ? listUrls(store.db, run.id, { ...set, ...part }, { after: 0 }, most) : [];
  const [failed, ok] = await Promise.all([firstOf({ state: 'failed', withBody: true }), firstOf({ state: 'ok' })]);
  const rows = [...failed.slice(0, Math.max(Math.ceil(most / 2), most - ok.length)), ...ok].slice(0, most);
  return { run, fleet, rules: rulesOf(fleet, run), rows };
}

/** The `extract` that applies to the first stored page of a set, as YAML to start from. */
export async function rulesInForce(store: Store, name: string, set: UrlSet): Promise<string> {
  const { rules, rows } = await storedPages(store, name, set, 1);
  const { extract } = rows[0] ? rules.forPage(rows[0].url) : rules.for('').settings;
  if (Object.keys(extract).length === 0) return '';
  return yaml().stringify(extract, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd();
}

/** Applies rules, written as under `extract`, to the first stored pages of a set. Throws `UsageError` for bad or costly ones. */
export async function tryRules(store: Store, name: string, set: UrlSet, text: string): Promise<Trial> {
  const { run, fleet, rules, rows } = await storedPages(store, name, { ...set, withBody: true }, MOST_PAGES);
  const pages: (ThreadInput['pages'][number] & { row: UrlRow; stored: JsonObject })[] = [];
  let bytes = 0;
  for (const row of rows) {
    if (bytes > MOST_BODY_BYTES) break;
    const result = await store.results.one(run.id, row.position);
    const body = result && bodyBytes(result);
    if (!result || !body) continue;
    bytes += body.length;
    const { charset, locale } = rules.forPage(row.url, result.final_url ?? row.url);
    pages.push({
      row,
      stored: result.data,
      url: result.final_url ?? row.url,
      contentType: result.content_type,
      charset,
      locale,
      body,
    });
  }
  const output = await runThread({ rules: text, pages });
  if ('refusal' in output) throw new UsageError(output.refusal);

  const tried = pages.map(({ row: { url, position, error }, url: finalUrl, stored }, i) => ({
    url,
    finalUrl,
    stored,
    position,
    error,
    ...(output.pages[i] as Extracted),
  }));
  const host = rows[0]?.host;
  const onlyHost = host && !(await hasOtherHost(store.db, run.id, host)) ? host : undefined;
  const placements = placeRules({ fleet, run: run.policy }, output.rules, tried, { ...set, onlyHost });
  return {
    pages: tried,
    filled: output.filled,
    placements,
    policy: changedPolicyText(run.policy, changesOf(placements, output.rules)),
  };
}

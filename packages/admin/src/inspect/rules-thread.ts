// The entry of the thread on which `tryRules` applies extraction rules.
import { parentPort, workerData } from 'node:worker_threads';
import { parsePolicy } from '@steadfetch/config';
import { extract, loadParsers, Page } from '@steadfetch/content';
import { type Extract, type Json, type JsonObject, PolicyError } from '@steadfetch/core';
import { countFilled, type Filled } from './filled.ts';

export interface ThreadInput {
  /** YAML, as it stands under `extract`. */
  rules: string;
  pages: { url: string; contentType: string | null; charset: string; locale: string | null; body: Uint8Array }[];
}

export interface Extracted {
  data: JsonObject;
  /** Set where the page was too large for the rules to read it whole. */
  problem: string | null;
}

export type ThreadOutput = { rules: Extract; pages: Extracted[]; filled: Filled[] } | { refusal: string };

const HEAD = ['defaults:', '  extract:'];
/** The server has no memory limit of its own, so it is sent no more of a value than a page can show. */
const MOST_VALUE_CHARS = 4000;
const MOST_LIST_CHARS = 50_000;

function parseRules(text: string): Extract {
  const policy = [...HEAD, ...text.split(/\r\n?|\n/).map((line) => `    ${line}`)].join('\n');
  return parsePolicy(Buffer.from(policy), 'rules').defaults?.extract ?? {};
}

function shortened(value: Json): Json {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return text.length > (Array.isArray(value) ? MOST_LIST_CHARS : MOST_VALUE_CHARS)
    ? text.slice(0, MOST_VALUE_CHARS)
    : value;
}

function applyTo({ url, contentType, charset, locale, body }: ThreadInput['pages'][number], rules: Extract): Extracted {
  const headers = { 'content-type': contentType ?? '' };
  const page = new Page(url, { type: 'answer', status: 200, headers, body: Buffer.from(body) }, charset, locale);
  return { data: extract(page, rules), problem: page.pastLimit };
}

function shortenedPage({ data, problem }: Extracted): Extracted {
  const fields = Object.entries(data).map(([name, value]) => [name, shortened(value)]);
  return { data: Object.fromEntries(fields), problem };
}

function run({ rules: text, pages }: ThreadInput): ThreadOutput {
  try {
    const rules = parseRules(text);
    loadParsers();
    parentPort?.postMessage(null);
    const whole = pages.map((page) => applyTo(page, rules));
    return { rules, pages: whole.map(shortenedPage), filled: countFilled(whole.map(({ data }) => data)) };
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    const inTyped = error.message.replace(/^rules:(\d+)/gm, (_, line) => `line ${Math.max(1, line - HEAD.length)}`);
    return { refusal: inTyped.replaceAll('defaults.extract.', '') };
  }
}

parentPort?.postMessage(run(workerData));

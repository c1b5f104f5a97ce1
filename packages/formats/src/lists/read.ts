import { Readable } from 'node:stream';
import { InputError } from '@steadfetch/core';
import { type Entry, toEntry } from '../entries/entry.ts';
import { lookAhead } from '../input/ahead.ts';
import { atMost, type Bytes, openFile, statInput, unpack } from '../input/bytes.ts';
import { decode, isEncoding, splitLines } from '../input/text.ts';
import { inMib, LIMITS } from '../limits.ts';
import { isFullUrl, shown, unwrap } from '../url.ts';

export interface InputOptions {
  /** The column or key that holds the URL: a name, or a number from 1. */
  urlColumn?: string;
  encoding?: string;
  stdin?: Readable;
  /** Is told of a part of the input that has URLs, and is not read. */
  onWarning?: (message: string) => void;
}

type Form = 'xml' | 'json' | 'lines';

/** A control character follows the magic word, which tells it from a header such as `PAR1,url`. */
const PARQUET = /^PAR1(?![\t\r\n])\p{Cc}/u;

const isAddress = (input: string): boolean => /^(?:sitemap:|https?:|[a-z][a-z\d+.-]+:\/\/)/i.test(unwrap(input));
const isStdin = (input: string): boolean => input === '-' || input === '/dev/stdin';

/** The form that text has, by its first characters; none while they could still begin several. */
function formOf(start: string): Form | undefined {
  if (/^(?:[[{]\s*|<[\w:-]*|\{[^\n]*\n?\s*|)$/.test(start) && !/^\{.*\}\s*$/.test(start)) return undefined;
  if (/^<(?:[?!]|[\w-]+(?::[\w-]+)?(?:[\s>]|\/>))/.test(start)) return 'xml';
  return /^(?:\[\s*(?:["{[\]]|(?:null|\d+)\s*,)|\{(?:[^\n]*[[{,])?[ \r]*\n\s*(?:"|(?<= )\{))/.test(start)
    ? 'json'
    : 'lines';
}

/** The encoding that an XML document declares. A declaration that can be read as ASCII is not in UTF-16. */
function declaredEncoding({ start }: Bytes): string | undefined {
  const label = /^\s*<\?xml[^>]*encoding=["'](?!utf-?16)([\w-]+)/i.exec(start)?.[1];
  return label && isEncoding(label) ? label : undefined;
}

/** An input's text, and which form it has. */
async function sniff(
  bytes: Bytes,
  name: string,
  { encoding = declaredEncoding(bytes), fatal }: { encoding?: string; fatal?: boolean },
): Promise<{ form: Form; start: string; all: AsyncIterable<string> }> {
  let [start, size] = ['', 0];
  const { all } = await lookAhead(decode(bytes, name, { encoding, fatal }), (text) => {
    if (size === 0 && text.slice(0, 512).split('\0').length > 5) {
      throw new InputError(
        `${name} is not text; save it as CSV or, if it is UTF-16, add --encoding utf-16le or utf-16be`,
      );
    }
    size += text.length;
    start = (start + text).replace(/^(?:\s+|(?:#|\/\/ |```)[^\r\n]*[\r\n]){1,1000}/, '').slice(0, 4096);
    return formOf(start) || start.length === 4096 || size > LIMITS.line ? 'enough' : 'more';
  });
  return { form: formOf(start) ?? 'lines', start, all };
}

interface Opened {
  form: Form | 'workbook' | 'parquet';
  batches: AsyncIterable<Entry[]>;
}

// Each parser is loaded when its form is met, which keeps the start of a command short.
async function open(stream: Readable, input: string, options: InputOptions): Promise<Opened> {
  const name = isStdin(input) ? 'stdin' : input;
  const { urlColumn, encoding } = options;
  const bytes = await unpack(stream, name);
  if (bytes.start.startsWith('PK\x03\x04')) {
    return {
      form: 'workbook',
      batches: (await import('../excel/workbook.ts')).readWorkbook(bytes.chunks, name, options),
    };
  }
  if (PARQUET.test(bytes.start)) {
    const path = !bytes.wasGzipped && (await isRereadable(input)) ? input : undefined;
    const { readParquet } = await import('../tables/parquet.ts');
    return { form: 'parquet', batches: readParquet({ chunks: bytes.chunks, path }, name, urlColumn) };
  }
  const { form, all } = await sniff(bytes, name, { encoding });
  if (form === 'xml') return { form, batches: (await import('./sitemap.ts')).readXmlSitemap(all, name) };
  if (form === 'json') return { form, batches: (await import('./json.ts')).readJson(all, name, urlColumn) };
  return { form, batches: (await import('../tables/delimited.ts')).readLines(splitLines(all, name), name, urlColumn) };
}

async function* nonEmpty(batches: AsyncIterable<Entry[]>): AsyncGenerator<Entry[]> {
  for await (const batch of batches) if (batch.length > 0) yield batch;
}

/** Streams a URL, `sitemap:URL`, a file, or `-` for stdin, in batches. */
export async function* readInput(input: string, options: InputOptions = {}): AsyncIterable<Entry[]> {
  if (isAddress(input)) return yield [toEntry(input, 'argument')];
  const stream = isStdin(input) ? (options.stdin ?? process.stdin) : await openFile(input);
  try {
    yield* nonEmpty((await open(stream, input, options)).batches);
  } finally {
    stream.destroy();
  }
}

/** Whether an input can be read again. Stdin and a pipe cannot. */
export const isRereadable = async (input: string): Promise<boolean> =>
  isAddress(input) || (!isStdin(input) && (await statInput(input)).isFile());

/** Refuses a file that `readInput` would refuse part of the way through. What can be read only once is left alone. */
export async function checkInput(input: string, options: InputOptions = {}): Promise<void> {
  if (isAddress(input) || !(await isRereadable(input))) return;
  const [first, second] = [await openFile(input), await openFile(input)];
  try {
    const { form, batches } = await open(first, input, { ...options, onWarning: undefined });
    // One fault spoils a whole document, but only one line of a list: past its layout, that need only decode.
    for await (const _ of nonEmpty(batches)) if (form === 'lines') break;
    if (form === 'lines') for await (const _ of decode(await unpack(second, input), input, options));
  } finally {
    first.destroy();
    second.destroy();
  }
}

/** Streams the entries of a sitemap that was fetched from `url`. */
export async function* readSitemap(body: Buffer, url: string): AsyncIterable<Entry[]> {
  const name = shown(url);
  const { readTextSitemap, readXmlSitemap } = await import('./sitemap.ts');
  const { start, chunks } = await unpack(Readable.from([body]), name);
  const limited = atMost(
    chunks,
    LIMITS.sitemap,
    `${name} is larger than ${inMib(LIMITS.sitemap)}, the limit for a sitemap`,
  );
  // Nobody can mend a site's bytes, so a bad one costs only the URL that it is in.
  const text = await sniff({ start, chunks: limited }, name, { fatal: false });
  if (text.form === 'xml') return yield* nonEmpty(readXmlSitemap(text.all, name, url));
  if (!text.start.split(/[\r\n]/).some(isFullUrl)) {
    throw new InputError(
      `${name} is not a sitemap: neither XML nor a list of URLs; a site's robots.txt usually names its sitemaps`,
    );
  }
  yield* nonEmpty(readTextSitemap(text.all, name));
}

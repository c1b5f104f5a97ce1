import { isDocument, Page } from '@steadfetch/content';
import { type Settings, UnusableError } from '@steadfetch/core';
import { usableCores } from '../../process/cores.ts';
import type { LoadedHooks } from '../../process/named-hooks.ts';
import { isEmpty, type PageInput, type Reading, type ResultFields, readContent } from './content.ts';
import type { Documents } from './documents.ts';
import { parserHook } from './parser.ts';
import { ReadingQueue } from './queue.ts';
import type { Threads } from './threads.ts';

/** Below this size, handing a page to a thread costs about as much as reading it. */
const SMALL_BYTES = 8 << 10;
/** Above this size, reading a page would hold up the main thread for some 50 ms. */
const LARGE_BYTES = 4 << 20;
/** Markdown and the article cost about this many times what selectors do. */
const PROSE_COST = 4;

const prose = new WeakMap<Settings['extract'], boolean>();

function readsProse(extract: Settings['extract']): boolean {
  if (!prose.has(extract)) prose.set(extract, /::(markdown|article)/.test(JSON.stringify(extract)));
  return prose.get(extract) as boolean;
}

/** The work that a page's rules mean, in bytes to parse. */
function costOf({ answer, rules: { extract, expect }, crawl, document }: PageInput): number {
  if (document) return document.type === 'read' ? (document.markdown?.length ?? 0) : 0;
  if (isEmpty(extract) && !expect.selector && !crawl) return 0;
  return answer.body.length * (readsProse(extract) ? PROSE_COST : 1);
}

/** Reads each page where that is cheapest and holds up nothing else. A light run starts no thread. */
export class PageReader {
  #threads?: Promise<Threads>;
  #documents?: Promise<Documents>;
  readonly #queue = new ReadingQueue(usableCores() - 1, (input) => this.#onThread(input, 'readShared'));

  /** `signal` ends the threads, and rejects what they were reading. */
  constructor(
    private readonly hooks: LoadedHooks,
    private readonly signal: AbortSignal,
  ) {}

  /** `fieldsFor` gives the page's result for a parser. */
  async read(
    page: Omit<PageInput, 'rules'>,
    { charset, locale, extract, expect, parser, timeouts }: Settings,
    fieldsFor: () => ResultFields,
  ): Promise<Reading> {
    const { hooks } = this;
    const input: PageInput = { ...page, rules: { charset, locale, extract, expect } };
    // A parser's `select` cannot wait, so a document is read ahead for any parser.
    const mayNeedText = parser !== null || readsProse(extract);
    if (mayNeedText && isDocument(new Page(page.url, page.answer, charset))) {
      this.#documents ??= import('./documents.ts').then(({ Documents }) => new Documents(this.signal));
      input.document = await (await this.#documents).read(page.url, page.answer.body, timeouts.total_seconds);
    }
    if (parser === null) return this.#byRules(input);
    const call = { name: parser, fields: fieldsFor(), seconds: timeouts.total_seconds };
    const { file } = hooks;
    // A closure cannot be handed to a thread.
    if (file === undefined) return readContent(input, parserHook(hooks, call));
    return this.#started().then((threads) => threads.readAlone(input, { ...call, file }));
  }

  async #byRules(input: PageInput): Promise<Reading> {
    const cost = costOf(input);
    if (cost < SMALL_BYTES) return readContent(input);
    return cost < LARGE_BYTES ? this.#queue.read(input) : this.#onThread(input, 'readAlone');
  }

  async #onThread(input: PageInput, how: 'readShared' | 'readAlone'): Promise<Reading> {
    const threads = await this.#started().catch(() => null);
    try {
      if (threads) return await threads[how](input);
    } catch (error) {
      if (!(error instanceof UnusableError)) throw error;
    }
    // No thread can be started, as when sockets have taken every file descriptor.
    return readContent(input);
  }

  #started(): Promise<Threads> {
    this.#threads ??= import('./threads.ts').then(({ Threads }) => new Threads(this.signal));
    return this.#threads;
  }
}

import { hasFileRule, type Result, UsageError } from '@steadfetch/core';
import { groupLinks, type Revision, rulesHashOf, type StoredDetails } from '@steadfetch/store';
import type { LoadedRun } from '../process/controls.ts';
import { hasHook } from '../process/named-hooks.ts';
import { settingsOfUrl } from '../request/file-settings.ts';
import { filledOf } from './filled.ts';
import { parsersOf, type UserHooks } from './hooks.ts';
import { crawlOf, NO_LINKS, storedData } from './read.ts';
import { LOGIN_FORM_IN_PLACE } from './reading/content.ts';
import { PageReader } from './reading/reader.ts';

// This file is an entry of the package, so that `extract` need not load the queue and the transport.
export { loadHooks } from '../process/named-hooks.ts';

/** Reads a run's stored bodies again, by the same code as a worker reads an answer. */
export class StoredPageReader {
  readonly #reader: PageReader;

  /** Throws where `hooks` lacks a parser of the run. `signal` ends the threads. */
  constructor(
    private readonly run: Pick<LoadedRun, 'policy' | 'options' | 'rules'>,
    private readonly hooks: UserHooks,
    signal: AbortSignal,
  ) {
    for (const name of parsersOf(run.policy)) this.#require(name);
    this.#reader = new PageReader(hooks, signal);
  }

  /** What the result should be under the run's rules. It must have a body. */
  async revise(result: Result, details: StoredDetails): Promise<Revision> {
    const { run } = this;
    const { body: text, body_base64, data: _, ...rest } = result;
    const { seq, finalUrl, status, headers, change, fetched_at } = details;
    const settings = settingsOfUrl(run.rules, result.url, finalUrl, { ...details, found_on: result.found_on });
    if (settings.parser !== null) this.#require(settings.parser);
    const body = body_base64 === undefined ? Buffer.from(text ?? '') : Buffer.from(body_base64, 'base64');
    // The links of an `ok` page are stored already, but they are kept together with its files and what its parser follows.
    const crawl =
      result.state !== 'ok' || settings.parser !== null || hasFileRule(settings.extract)
        ? crawlOf(run, details, details)
        : null;
    // Only a sign-in sees the site's login form, so what the worker found stands.
    const isLoginForm = result.error === LOGIN_FORM_IN_PLACE;
    const reading = await this.#reader.read(
      { url: finalUrl, askedUrl: result.url, isLoginForm, answer: { type: 'answer', status, headers, body }, crawl },
      settings,
      () => ({
        ...rest,
        state: 'ok',
        reason: null,
        error: null,
        change,
        changed: change !== 'same',
        fetched_at: fetched_at.toISOString(),
      }),
    );
    const filled = reading.type === 'unreadable' ? undefined : filledOf(reading.data ?? null, settings, reading);
    const seen = { seq, attempts: result.attempts, filled };
    if (reading.type !== 'read')
      return { ...seen, state: 'failed', error: reading.why, layer: reading.type === 'invalid' ? 'origin' : null };

    const { data, links, followed } = reading;
    const linking = links || followed.length > 0 ? groupLinks(details, links ?? NO_LINKS, followed, run) : null;
    return {
      ...seen,
      state: 'ok',
      data: storedData(data, settings),
      rules_hash: rulesHashOf(settings),
      ...(linking?.groups.length && { all_links: JSON.stringify(linking.groups), link_counts: linking.counts }),
    };
  }

  #require(name: string): void {
    if (!hasHook(this.hooks.named, name))
      throw new UsageError(`the policy names the parser ${name}; give --hooks and a file that exports it`);
  }
}

// What decides whether a copy can stand for its page.

import { createHash } from 'node:crypto';
import type { Rules } from '@steadfetch/config';
import { hasFileRule, type RunOptions, type Settings, VERSION } from '@steadfetch/core';

const hashes = new WeakMap<Settings, string>();

/** Stands for all that turns a body into `data`. A release may read the same rules better, so it counts too. */
export function rulesHashOf(settings: Settings): string {
  let hash = hashes.get(settings);
  if (!hash) {
    const { extract, expect, charset, locale, parser } = settings;
    const rules = JSON.stringify([extract, expect, charset, locale, parser, VERSION]);
    hash = createHash('sha256').update(rules).digest('base64url').slice(0, 12);
    hashes.set(settings, hash);
  }
  return hash;
}

/** What a copy must be like for the ledger to take it as a URL's result, under `max_age_seconds`. */
export interface Reuse {
  max_age_seconds: number;
  rules_hash: string;
  keeps_body: boolean;
  archive: string | null;
}

/** Undefined also where only a worker can reuse a copy, because its links are wanted or a parser must read it. */
export function reuseOf(url: string, rules: Rules, { follow, checkLinks }: RunOptions): Reuse | undefined {
  if (follow || checkLinks) return undefined;
  const settings = rules.forPage(url);
  const { max_age_seconds, parser, store } = settings;
  // Only a worker adds the files that a page names, and the URLs that its parser follows.
  if (max_age_seconds === 0 || parser !== null || hasFileRule(settings.extract)) return undefined;
  return { max_age_seconds, rules_hash: rulesHashOf(settings), keeps_body: store === 'body', archive: rules.archive };
}

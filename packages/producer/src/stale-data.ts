import { isDeepStrictEqual } from 'node:util';
import type { Policy } from '@steadfetch/core';
import type { Store } from '@steadfetch/store';

/** The parts of a policy that decide a page's data, and whether it is `ok`. */
function readingRulesOf({ defaults, targets }: Policy): unknown {
  const rules = Object.entries({ '': defaults, ...targets }).map(([name, target]) => {
    const { extract = {}, expect = {}, parser, charset, locale } = target ?? {};
    return [name, JSON.stringify({ extract, expect, parser, charset, locale })];
  });
  return Object.fromEntries(rules.filter(([, written]) => written !== '{"extract":{},"expect":{}}'));
}

/** Whether pages that were read under one policy may have other data under the other. */
export const readsDifferently = (before: Policy, after: Policy): boolean =>
  !isDeepStrictEqual(readingRulesOf(before), readingRulesOf(after));

/** For a run whose reading rules have changed. There is none if it has no result yet. */
export async function staleDataWarnings(store: Store, name: string): Promise<string[]> {
  const run = await store.progress.run(name);
  if (!run || run.ok + run.failed === 0) return [];
  return [
    `the run's stored data came from the old rules; \`steadfetch extract ${name}\` works it out again from the stored bodies`,
  ];
}

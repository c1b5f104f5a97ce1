// What a run has left out, or taken by mistake, that its counts of results do not show.
import { Rules } from '@steadfetch/config';
import type { Policy } from '@steadfetch/core';
import { includeName, type RunRow, ruleName, type Store } from '@steadfetch/store';
import { dataWarnings } from './data-warnings.ts';

/** This many URLs that end at one path are seldom what was wanted. */
const MANY_REDIRECTS = 10;
const NAMED_TARGETS = 5;

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** The warnings of a run's summary. */
export async function gapsOf(store: Store, run: RunRow): Promise<string[]> {
  const { options, not_followed, broken_chains } = run;
  const warnings = dataWarnings(run);
  const goOn = (flag: string): string => `to go on, repeat the command with --run ${run.name} and a larger ${flag}`;
  if (not_followed.max_pages > 0)
    warnings.push(
      `--max-pages ${options.maxPages} left out ${counted(not_followed.max_pages, 'link')}; ${goOn('--max-pages')}`,
    );
  if (not_followed.max_depth > 0) {
    const bound = options.maxDepth === undefined ? 'the default --max-depth of 5' : `--max-depth ${options.maxDepth}`;
    warnings.push(`${bound} left out ${counted(not_followed.max_depth, 'link')}; ${goOn('--max-depth')}`);
  }
  if (broken_chains > 0) {
    warnings.push(
      `${counted(broken_chains, 'broken chain')}: a next page failed, so the pages after it are missing; \`steadfetch retry\` goes on from there`,
    );
  }
  const [targets, matched] = await Promise.all([
    store.crawls.redirectTargets(run.id, MANY_REDIRECTS, NAMED_TARGETS),
    store.crawls.matched(run.id),
  ]);
  for (const { target, urls } of targets)
    warnings.push(`${counted(urls, 'URL')} were redirected to ${target}; that is often a login form or an error page`);
  if (run.state !== 'done') return warnings;

  const rulesIn = (policy: Policy): string[] =>
    options.follow === 'links' ? new Rules({}, policy).valuesOf('links').flat() : [];
  const rules = rulesIn(run.policy);
  // The fleet's policy has rules for other runs' hosts too, so only those that were tried count.
  const fromFleet = rulesIn((await store.fleet.controls()).policy)
    .map(ruleName)
    .filter((name) => name in matched);
  for (const name of new Set([...rules.map(ruleName), ...fromFleet]))
    if (!matched[name]) warnings.push(`${name} matched nothing; check the rule, and the path of its target`);
  for (const name of (options.include ?? []).map(includeName)) {
    if (!matched[name])
      warnings.push(
        `${name} matched nothing; a pattern that starts with / or * must match a link's whole path and query`,
      );
  }
  return warnings;
}

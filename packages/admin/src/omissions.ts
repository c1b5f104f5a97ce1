// What a run has left out, or taken by mistake, that its counts of results do not show.
import { Rules } from '@steadfetch/config';
import type { Policy } from '@steadfetch/core';
import { counted, goOnWith, judgeRun } from '@steadfetch/policy';
import { includeName, NEXT_PAGE, type RunRow, ruleName, type Store } from '@steadfetch/store';
import { dataWarnings } from './data-warnings.ts';
import { urlPatternsOf } from './url-patterns.ts';

/** This many URLs that end at one path are seldom what was wanted. */
const MANY_REDIRECTS = 10;
const NAMED_TARGETS = 5;
const SHOWN_PATTERNS = 3;

/** A limit that the user gave is no problem, but what it left out is said. */
function capWarnings({ name, options, not_followed }: RunRow): string[] {
  const { max_pages = 0, max_depth = 0, long_chain = 0 } = not_followed;
  const caps = [
    ['--max-pages', options.maxPages, max_pages],
    ['--max-depth', options.maxDepth, max_depth - long_chain],
  ] as const;
  return caps
    .filter(([, limit, links]) => limit !== undefined && links > 0)
    .map(([flag, limit, links]) => `${flag} ${limit} left out ${counted(links, 'link')}; ${goOnWith(name, flag)}`);
}

/** Where a cap has turned links away, what the run's URLs were spent on. */
async function shapeWarnings(store: Store, run: RunRow): Promise<string[]> {
  if (!run.not_followed.max_pages && !run.not_followed.max_depth) return [];
  const shapes = (await urlPatternsOf(store, run)).slice(0, SHOWN_PATTERNS);
  if (!shapes.some(({ urls }) => urls > 1)) return [];
  const list = shapes.map(({ pattern, urls }) => `'${pattern}' (${counted(urls, 'URL')})`).join(', ');
  return [`the commonest URLs of the run are ${list}; if one of them is not wanted, give it to --exclude`];
}

/** Under `--follow next`, the signs that a chain ended before the list did. */
function nextWarnings(run: RunRow, matched: Record<string, boolean>): string[] {
  if (run.options.follow !== 'next' || run.ok === 0) return [];
  if (run.not_followed.led_back || run.skipped_duplicates > 0)
    return [
      "a next page led back to a page that the run has, which ended its chain; if pages are missing, check the policy's next rule",
    ];
  if (matched[NEXT_PAGE]) return [];
  return [
    '--follow next found no next page at all; if there are more pages, give the policy a next rule that matches, or correct the one it has',
  ];
}

/** The warnings of a run's summary, beginning with the messages of its problems. */
export async function omissionsOf(store: Store, run: RunRow): Promise<string[]> {
  const { options } = run;
  const { problems, accepted } = judgeRun(run);
  const warnings = [
    ...[...problems, ...accepted].map(({ message }) => message),
    ...dataWarnings(run),
    ...capWarnings(run),
    ...(await shapeWarnings(store, run)),
  ];
  const [targets, matched] = await Promise.all([
    store.crawls.redirectTargets(run.id, MANY_REDIRECTS, NAMED_TARGETS),
    store.crawls.matched(run.id),
  ]);
  for (const { target, urls } of targets)
    warnings.push(`${counted(urls, 'URL')} were redirected to ${target}; that is often a login form or an error page`);
  if (run.state !== 'done') return warnings;

  warnings.push(...nextWarnings(run, matched));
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

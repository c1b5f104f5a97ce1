// When a crawl's bounds change, it goes on from its stored pages. None of them is fetched again.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { isSignedIn } from '@steadfetch/config';
import { type FoundLinks, type Policy, RUN_OPTIONS, type RunOptions, type Work } from '@steadfetch/core';
import {
  type CrawlBounds,
  groupLinks,
  type LinkCounts,
  type Store,
  type StoredLinks,
  ungroupLinks,
} from '@steadfetch/store';
import type { Plan } from './opening.ts';

interface Means {
  store: Store;
  signal: AbortSignal;
  /** Stores one batch, and makes jobs of its work. Resolves to null if the run has been cancelled. */
  write(pages: Parameters<Store['crawls']['followAgain']>[1]): Promise<Work | null>;
  onWarning(message: string): void;
}

const differ = (a: RunOptions, b: RunOptions, keys: (keyof RunOptions)[]): boolean =>
  keys.some((key) => !isDeepStrictEqual(a[key], b[key]));

const BOUNDS = RUN_OPTIONS.map(({ key }) => key).filter((key) => key !== 'since' && key !== 'failUnder');

/** What decides which links a run follows: its options, and a hash of its own policy's rules for links. */
export function boundsOf(
  { baseline: _, ...options }: RunOptions,
  { defaults = {}, targets = {} }: Policy,
): CrawlBounds {
  const rules = Object.entries({ '': defaults, ...targets })
    .map(([name, { links, next, drop_params }]) => [name, JSON.stringify({ links, next, drop_params })])
    .filter(([, keys]) => keys !== '{}');
  return { ...options, linkRules: createHash('sha256').update(JSON.stringify(rules)).digest('base64url') };
}

/** The links in a stored body. The parsers are loaded only now, which keeps the start of a command short. */
async function linksInBody(
  { url, finalUrl, headers, request }: StoredLinks,
  body: Buffer,
  plan: Plan,
): Promise<FoundLinks> {
  const { findLinks, Page } = await import('@steadfetch/content');
  const page = new Page(finalUrl, { type: 'answer', status: 200, headers, body }, plan.rules.forPage(url).charset);
  const signedIn = isSignedIn(plan.rules, finalUrl, request?.headers);
  return findLinks(page, { ...plan.options, signedIn, request: { ...request, url } }, plan.rules.forPage(finalUrl));
}

/** A page's links under the new bounds, and by how much that changes the run's counts. */
async function regroup(
  page: StoredLinks,
  plan: Plan,
): Promise<{ seq: number; all_links: string; link_counts: LinkCounts }> {
  const { found, records } = ungroupLinks(page.groups ?? []);
  const files = found.links.filter(({ kind }) => kind === 'file');
  const read = page.body && (await linksInBody(page, page.body, plan));
  const { groups, counts } = groupLinks(
    page,
    read ? { ...read, links: [...files, ...read.links] } : found,
    records,
    plan,
  );
  for (const { left_out, urls } of page.groups ?? [])
    if (left_out && left_out !== 'links_rule')
      counts.not_followed[left_out] = (counts.not_followed[left_out] ?? 0) - urls.length;
  return { seq: page.seq, all_links: JSON.stringify(groups), link_counts: counts };
}

/** Judges the links of a run's stored pages anew, if they were last judged under other bounds, `before`, or have changed. */
export async function followAgain(run: number, plan: Plan, before: CrawlBounds, means: Means): Promise<void> {
  const { store, signal } = means;
  const bounds = boundsOf(plan.options, plan.policy ?? plan.existing?.policy ?? {});
  // A stored run may have no record of its link rules, and they then count as unchanged.
  const otherRules = (before.linkRules ?? bounds.linkRules) !== bounds.linkRules;
  if (!otherRules && !differ(before, bounds, BOUNDS) && !(await store.crawls.hasNewLinks(run))) return;
  // The stored links are all that the page had, unless other kinds of link are wanted now.
  const needsBodies = otherRules || differ(before, plan.options, ['follow', 'checkLinks']);
  const readsLinks = plan.options.follow !== undefined || plan.options.checkLinks === true;
  let bodiless = 0;
  await store.crawls.resetCaps(run);
  const total = (await store.runs.find(plan.name))?.total ?? 0;
  for await (const pages of store.crawls.pages(run, total, needsBodies)) {
    bodiless += pages.filter((page) => readsLinks && !page.body && (needsBodies || !page.groups)).length;
    const linking = pages.filter((page) => page.groups || (readsLinks && page.body));
    const written = await means.write(await Promise.all(linking.map((page) => regroup(page, plan))));
    if (!written || signal.aborted) return;
  }
  await store.crawls.followed(run, bounds);
  if (bodiless > 0) {
    means.onWarning(
      `${bodiless} stored pages have no body to read links from; to follow those too, start a new run with the same input`,
    );
  }
}

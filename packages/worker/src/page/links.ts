import type { FoundLinks, UrlRecord } from '@steadfetch/core';
import { type Claim, groupLinks, type PageLinks } from '@steadfetch/store';
import type { LoadedRun } from '../process/controls.ts';
import { KnownLinks } from './known-links.ts';

export type CrawlClaim = Pick<Claim, 'depth' | 'request' | 'session' | 'seed'> &
  Partial<Pick<Claim, 'found_on_digest'>>;

const known = new KnownLinks();
/** Each reading of a run's controls has its own name in `known`, as its bounds or its database may have changed. */
const scopes = new WeakMap<LoadedRun, string>();
let lastScope = 0;

function scopeOf(run: LoadedRun): string {
  if (!scopes.has(run)) scopes.set(run, String(++lastScope));
  return scopes.get(run) as string;
}

/** Whether the run reads its pages' links. */
export const readsLinks = ({ options }: Pick<LoadedRun, 'options'>): boolean =>
  options.follow !== undefined || options.checkLinks === true;

/** What a commit carries for a page's links, and for the `records` that its parser follows. */
export function linksToCommit(
  { url, finalUrl, run, sameBody }: { url: string; finalUrl: string; run: LoadedRun; sameBody: boolean },
  { depth, request, session, seed }: CrawlClaim,
  found: FoundLinks,
  records: UrlRecord[],
): PageLinks {
  const page = {
    url,
    finalUrl,
    request,
    seed,
    session: session?.name ?? null,
    sameBody,
  };
  const { groups, counts } = groupLinks(page, found, records, run);
  const wanted = groups.filter((group) => run.options.checkLinks || !group.left_out);
  const counted = Object.keys(counts.not_followed).length + Object.keys(counts.matched).length > 0;
  return {
    all_links: JSON.stringify(groups),
    // Only the ledger can tell that a next page leads back to one that the run has.
    links:
      run.options.follow === 'next' && !run.options.checkLinks ? wanted : known.unknown(scopeOf(run), depth, wanted),
    links_depth: depth,
    link_counts: counted ? counts : undefined,
  };
}

/** Called once a page is on disk, so that later pages need not send the same links. */
export function rememberLinks(run: LoadedRun, { links, links_depth }: PageLinks): void {
  known.add(scopeOf(run), links_depth, links);
}

/** A database that has failed over may have lost its last commits, so nothing that they held counts as known. */
export function forgetLinks(run: LoadedRun): void {
  scopes.delete(run);
}

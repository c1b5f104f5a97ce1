import { findLinks, type Page } from '@steadfetch/content';
import { hostOf, type Settings } from '@steadfetch/core';
import { type Addition, additionOf, type Claim, type StoredPage } from '@steadfetch/store';
import type { Run } from '../process/controls.ts';

const DEFAULT_LINK_DEPTH = 5;

const withoutWww = (host: string): string => host.replace(/^www\./, '');

/** The URLs that a crawl adds from the page at `url`. They keep its route and session, and on its origin its headers. */
export function linksOf(
  page: Page,
  url: string,
  claim: Pick<Claim, 'depth' | 'request' | 'session'>,
  run: Run,
  settings: Settings,
): Pick<StoredPage, 'links' | 'links_later'> {
  const { follow, maxDepth = follow === 'links' ? DEFAULT_LINK_DEPTH : Infinity } = run.options;
  if (!follow || claim.depth >= maxDepth) return {};
  const home = hostOf(url);
  // A site that sends its visitors to www., or from there, is still that site.
  const hosts = new Set([home, hostOf(page.url)].filter((host) => withoutWww(host) === withoutWww(home)));
  const origin = `${new URL(url).origin}/`;
  const { headers, route } = claim.request ?? {};
  const session = claim.session?.name ?? undefined;
  const links = findLinks(page, follow, settings.next).flatMap((link): Addition[] => {
    const host = hostOf(link);
    if (!hosts.has(host) || link === page.url) return [];
    return [
      additionOf(
        { url: link, route, session, headers: link.startsWith(origin) ? headers : undefined },
        host,
        run.rules,
      ),
    ];
  });
  return links.length > 0 ? { links, links_later: maxDepth !== Infinity } : {};
}

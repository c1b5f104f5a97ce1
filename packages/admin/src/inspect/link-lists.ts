// A crawl's dead and left-out links, each once, with the pages that have it.
import type { LeftOutLink, Link } from '@steadfetch/core';
import type { RunRow, Store } from '@steadfetch/store';
import { deadLinksOf } from '../links.ts';

/** A link as its first page has it, with the number of its pages and the first few of them. */
export type Linked<Row> = Row & { pages: number; firstPages: string[] };

export interface LinkList<Row> {
  /** Those with the most pages come first. */
  links: Linked<Row>[];
  /** The number of pages that were read. Null if no other page could add to the list. */
  sampledPages: number | null;
}

export type DeadLink = Omit<Link, 'text'> & { text?: string };

/** Each link of a page costs a look-up, so a large crawl is not read whole. A download is. */
const SAMPLED_PAGES = 1000;
const SEARCHED_PAGES = 200;
const NAMED_PAGES = 5;
const MOST_UNSAMPLED_LINKS = 200;

async function byUrl<Row extends { url: string; found_on: string }>(
  rows: AsyncIterable<Row> | Iterable<Row>,
): Promise<Linked<Row>[]> {
  const links = new Map<string, Linked<Row>>();
  for await (const row of rows) {
    const link = links.get(row.url) ?? { ...row, pages: 0, firstPages: [] as string[] };
    links.set(row.url, link);
    if (++link.pages <= NAMED_PAGES) link.firstPages.push(row.found_on);
  }
  return [...links.values()].sort((a, b) => b.pages - a.pages);
}

const sampledOf = (run: RunRow): number | null => (run.total > SAMPLED_PAGES ? SAMPLED_PAGES : null);

/** A link that none of the sampled pages has comes with the page on which it was first found. */
export async function listDeadLinks(store: Store, run: RunRow): Promise<LinkList<DeadLink>> {
  if (run.failed + run.link_checks.failed === 0) return { links: [], sampledPages: null };
  const sampledPages = sampledOf(run);
  const sampled = await byUrl(deadLinksOf(store, run, sampledPages ?? undefined));
  const known = new Set(sampled.map(({ url }) => url));
  const others = sampledPages ? await store.crawls.deadLinks(run.id, MOST_UNSAMPLED_LINKS) : [];
  return { links: [...sampled, ...(await byUrl(others.filter(({ url }) => !known.has(url))))], sampledPages };
}

export async function listLeftOut(store: Store, run: RunRow): Promise<LinkList<LeftOutLink>> {
  const sampledPages = sampledOf(run);
  return { links: await byUrl(store.crawls.leftOut(run.id, sampledPages ?? undefined)), sampledPages };
}

/** The left-out links whose URL contains `search`, wherever in the crawl they are. */
export async function searchLeftOut(store: Store, run: RunRow, search: string): Promise<LinkList<LeftOutLink>> {
  const { links, hasMore } = await store.crawls.searchLeftOut(run.id, search, SEARCHED_PAGES);
  return { links: await byUrl(links), sampledPages: hasMore ? SEARCHED_PAGES : null };
}

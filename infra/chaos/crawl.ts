// The site that the trial crawls, and the pages and depths that its crawl must end with.

export const CRAWL_PAGES = 60;
export const MAX_DEPTH = 4;
/** It answers late, and has the shortest way to pages that a longer way has reached by then. */
export const SLOW_PAGE = 2;

/** A binary tree, with links back to the front page and from the slow page down to the tree's lower levels. */
export const linksOf = (page: number): number[] =>
  [0, 2 * page + 1, 2 * page + 2, ...(page === SLOW_PAGE ? [7, 15, 19] : [])].filter((to) => to < CRAWL_PAGES);

/** Each page within `MAX_DEPTH`, with its least number of links from the front page. */
export function depths(): Map<number, number> {
  const found = new Map([[0, 0]]);
  for (const [page, depth] of found)
    for (const to of linksOf(page)) if (depth < MAX_DEPTH && !found.has(to)) found.set(to, depth + 1);
  return found;
}

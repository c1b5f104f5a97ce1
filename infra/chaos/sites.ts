import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { CRAWL_PAGES, linksOf, SLOW_PAGE } from './crawl.ts';

export interface SitePlan {
  name: string;
  pages: number;
  latencyMs: number;
  concurrency: number;
  rate?: number;
  /** The requests, counted from 1, that get a 429. */
  refuses?: number[];
  /** Every page is a POST, or a step of a session, or is found by a crawl. */
  role?: 'posts' | 'sessions' | 'crawl';
  /** Some pages are missing, and some fail before they work. */
  rough?: boolean;
}

/** One request as the site saw it. Times are those of `performance.now()`. */
export interface Hit {
  path: string;
  /** The name of the process that sent it. */
  worker: string;
  cookie?: string;
  at: number;
  answeredAt: number;
  status?: number;
}

export interface Site extends SitePlan {
  host: string;
  /** In the order of arrival, with those for robots.txt. */
  hits: Hit[];
  close(): void;
}

export const PAUSE_MS = 2000;
export const SESSIONS = 2;

/** With no fault, each site takes up to nine seconds. They are slow rather than large, to spare the CPU. */
export const PLANS: SitePlan[] = [
  { name: 'plain', pages: 64, latencyMs: 500, concurrency: 4 },
  { name: 'rough', pages: 30, latencyMs: 350, concurrency: 2, rough: true },
  // Its requests are still in flight when a wiped Redis is back.
  { name: 'slow', pages: 10, latencyMs: 1500, concurrency: 2 },
  { name: 'paced', pages: 40, latencyMs: 5, concurrency: 2, rate: 5 },
  // Few pages follow a 429, since the pace that is learnt from it would set the length of the trial.
  { name: 'brief', pages: 6, latencyMs: 400, concurrency: 1, refuses: [6] },
  { name: 'strict', pages: 9, latencyMs: 600, concurrency: 1, refuses: [9] },
  { name: 'limited', pages: 30, latencyMs: 400, concurrency: 3, refuses: [26] },
  { name: 'orders', pages: 24, latencyMs: 600, concurrency: 2, role: 'posts' },
  { name: 'shop', pages: 20, latencyMs: 700, concurrency: 2, role: 'sessions' },
  { name: 'crawled', pages: CRAWL_PAGES, latencyMs: 400, concurrency: 3, role: 'crawl' },
];

export const pageNumber = (path: string): number => Number(path.slice(1));
export const isMissing = (site: SitePlan, page: number): boolean => site.rough === true && page % 10 === 3;
export const bodyOf = (site: SitePlan, page: number): string => {
  const links = site.role === 'crawl' ? linksOf(page).map((to) => `<a href=/${to}>${to}</a>`) : [];
  return `<html><h1>${site.name} № ${page}</h1>${links.join('')}</html>`;
};
export const cookieOf = (page: number): string => `visitor=${page % SESSIONS}`;

export async function startSite(plan: SitePlan): Promise<Site> {
  const hits: Hit[] = [];
  let pausedUntil = 0;

  const statusOf = (path: string, arrival: number): number => {
    const page = pageNumber(path);
    if (path === '/robots.txt' || isMissing(plan, page)) return 404;
    if (plan.refuses?.includes(arrival)) return 429;
    const failures = plan.rough && page % 5 === 1 ? 1 + (page % 2) : 0;
    return hits.filter((hit) => hit.path === path).length <= failures ? 500 : 200;
  };

  const server = http.createServer({ keepAliveTimeout: 300_000 }, async (request, response) => {
    const { url: path = '', headers } = request.resume();
    const at = performance.now();
    const hit: Hit = { path, worker: String(headers['x-worker']), cookie: headers.cookie, at, answeredAt: Infinity };
    const status = statusOf(path, hits.push(hit));
    // A request that comes inside a pause keeps its slot to the end of it, which bounds how many may rightly come.
    const slowness = plan.role === 'crawl' && path === `/${SLOW_PAGE}` ? 6 : 1;
    await sleep(Math.max(plan.latencyMs * slowness, pausedUntil - at));
    Object.assign(hit, { status, answeredAt: performance.now() });
    if (status === 429) {
      pausedUntil = hit.answeredAt + PAUSE_MS;
      response.setHeader('retry-after', PAUSE_MS / 1000);
    }
    const page = pageNumber(path);
    if (plan.role === 'sessions' && page < SESSIONS) response.setHeader('set-cookie', cookieOf(page));
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' });
    response.end(status === 200 ? bodyOf(plan, page) : 'No.');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { ...plan, host, hits, close: () => server.close().closeAllConnections() };
}

/** The input as JSON Lines, with the sites mixed evenly so that any part of it holds some of each. */
export function listOf(sites: Site[]): string[] {
  const records = sites
    .filter(({ role }) => role !== 'crawl')
    .flatMap((site) =>
      Array.from({ length: site.pages }, (_, page) => ({
        place: page / site.pages,
        record: {
          url: `http://${site.host}/${page}`,
          ...(site.role === 'posts' && { method: 'POST', body: `order=${page}` }),
          ...(site.role === 'sessions' && { session: `visitor-${page % SESSIONS}` }),
        },
      })),
    );
  return records.sort((a, b) => a.place - b.place).map(({ record }) => `${JSON.stringify(record)}\n`);
}

/** Its patience is such that no fault and no slow machine gives a URL a reason to fail. */
export const policyOf = (sites: Site[]): object => ({
  allow_private: ['127.0.0.1/32'],
  defaults: {
    headers: { 'X-Worker': '${CHAOS_WORKER}' },
    max_attempts: 10,
    deadline_seconds: 600,
    base_backoff_seconds: 0.1,
    max_backoff_seconds: 1,
    breaker: { cooldown_seconds: 1 },
  },
  targets: Object.fromEntries(
    sites.map((site) => [site.host, { max_concurrency: site.concurrency, max_rate: site.rate ?? null }]),
  ),
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

interface Reply {
  status: number;
  headers?: Record<string, string>;
}

/** `nth` counts the requests for that page, from 1. */
type Behaviour = (page: number, nth: number) => Reply;

export interface Site {
  about: string;
  host: string;
  urls: string[];
  /** What the site itself has seen. */
  seen: { requests: number; early: number };
  close(): void;
}

const LATENCY_MS = 40;
/** A request that arrives this soon after a Retry-After was already on its way. */
const IN_FLIGHT_MS = 250;

function limited(perSecond: number): Behaviour {
  let [tokens, last] = [perSecond, performance.now()];
  return () => {
    const now = performance.now();
    [tokens, last] = [Math.min(perSecond, tokens + ((now - last) / 1000) * perSecond), now];
    if (tokens < 1) return { status: 429, headers: { 'retry-after': '1' } };
    tokens--;
    return { status: 200 };
  };
}

function outage(ms: number): Behaviour {
  let began: number | undefined;
  return () => {
    began ??= performance.now();
    return { status: performance.now() - began < ms ? 503 : 200 };
  };
}

async function serve(about: string, pages: number, behave: Behaviour): Promise<Site> {
  const seen = { requests: 0, early: 0 };
  const counts = new Map<number, number>();
  let toldAt = -Infinity;
  const server = createServer((request, response) => {
    const page = Number(request.url?.split('/').at(-1));
    if (Number.isNaN(page)) return void response.writeHead(404).end();
    seen.requests++;
    const sinceTold = performance.now() - toldAt;
    if (sinceTold > IN_FLIGHT_MS && sinceTold < 1000) seen.early++;
    const nth = (counts.get(page) ?? 0) + 1;
    counts.set(page, nth);
    const { status, headers } = behave(page, nth);
    setTimeout(() => {
      if (status === 429) toldAt = performance.now();
      response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers });
      response.end(
        status === 200 ? `<!doctype html><title>Item ${page}</title><p class="price">${page * 3 + 5}.00</p>` : '',
      );
    }, LATENCY_MS);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const urls = Array.from({ length: pages }, (_, page) => `http://${host}/item/${page}`);
  return { about, host, urls, seen, close: () => server.close().closeAllConnections() };
}

/** Five sites on loopback, each misbehaving in its own way. */
export const startSites = (): Promise<Site[]> =>
  Promise.all([
    serve('healthy, with 4 dead links', 200, (page) => ({ status: page % 50 === 49 ? 404 : 200 })),
    serve('flaky: 1 page in 5 fails at first', 100, (page, nth) => ({
      status: page % 5 === 2 && nth === 1 ? 500 : 200,
    })),
    serve('allows 15 requests a second', 120, limited(15)),
    serve('down for its first 5 s', 100, outage(5000)),
    serve('down for good', 100, () => ({ status: 503 })),
  ]);

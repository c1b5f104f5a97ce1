import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { certificate, type Listener, listen } from './loopback.ts';

/** One request that an origin received. */
export interface Hit {
  method: string;
  path: string;
  headers: http.IncomingHttpHeaders;
  body: string;
  /** Counts the requests for this path, from 1. */
  nth: number;
  /** `Date.now()` on arrival. */
  at: number;
  /** The client's address, which is a test proxy's own where one is used. */
  from: string;
  /** For a handler that returns `silence` and writes the answer itself. */
  response: http.ServerResponse;
}

export interface Page {
  status?: number;
  headers?: http.OutgoingHttpHeaders;
  body?: string | Buffer;
  delayMs?: number;
}

/** A status, a page, bytes to send before closing, or a fault. Nothing means `pageOf(path)`. */
export type Reply = number | Page | { raw: string | Buffer } | 'reset' | 'close' | 'silence' | undefined;
export type Handler = (hit: Hit) => Reply | Promise<Reply>;

export interface OriginOptions {
  /** Another loopback address than 127.0.0.1. */
  ip?: string;
  /** Speaks HTTPS, under `certificate(ip)`. */
  tls?: boolean;
  /** Answers /robots.txt. The default is 404. */
  robots?: Handler;
}

export interface Origin extends Listener {
  /** Every request but those for /robots.txt. */
  hits: Hit[];
  robotsHits: Hit[];
  /** The most requests that were unanswered at one time. */
  readonly peak: number;
  url(path?: string): string;
  /** `/page/0`, `/page/1` and so on. */
  urls(count: number, prefix?: string): string[];
  hitsOf(path: string): Hit[];
}

export const pageOf = (path: string): string => `<!doctype html><html><body><h1>This is ${path}</h1></body></html>`;

async function play(reply: Reply, { path, response }: Hit, answering: () => void): Promise<void> {
  const { socket } = response;
  if (reply === 'silence') return;
  if (reply === 'close') return void socket?.destroy();
  // A TLS socket cannot send a reset, so it is cut.
  if (reply === 'reset') return void (socket && 'encrypted' in socket ? socket.destroy() : socket?.resetAndDestroy());
  if (typeof reply === 'object' && 'raw' in reply) return void socket?.end(reply.raw);

  const { status = 200, headers, body, delayMs }: Page = typeof reply === 'number' ? { status: reply } : (reply ?? {});
  if (delayMs) await sleep(delayMs);
  answering();
  response.statusCode = status;
  response.setHeader('content-type', 'text/html; charset=utf-8');
  for (const [name, value] of Object.entries(headers ?? {})) if (value !== undefined) response.setHeader(name, value);
  response.end(body ?? (status === 200 ? pageOf(path) : (http.STATUS_CODES[status] ?? '')));
}

/** Starts a site that answers as `handler` says, until the test ends. */
export async function startOrigin(handler: Handler = () => 200, options: OriginOptions = {}): Promise<Origin> {
  const { ip, tls = false, robots = (): Reply => 404 } = options;
  const hits: Hit[] = [];
  const robotsHits: Hit[] = [];
  const seen = new Map<string, number>();
  const unanswered = new Set<http.ServerResponse>();
  let peak = 0;

  const serve = async (request: http.IncomingMessage, response: http.ServerResponse): Promise<void> => {
    const { method = '', url: path = '', headers } = request;
    const [at, from] = [Date.now(), request.socket.remoteAddress ?? ''];
    // A request stops counting before its answer is written, because the client may act on that answer at once.
    const answering = (): void => void unanswered.delete(response);
    peak = Math.max(peak, unanswered.add(response.once('close', answering)).size);
    const body = await buffer(request).catch(() => null);
    if (!body) return;

    const nth = (seen.get(path) ?? 0) + 1;
    seen.set(path, nth);
    const hit = { method, path, headers, body: body.toString(), nth, at, from, response };
    const [log, answer] = path === '/robots.txt' ? [robotsHits, robots] : [hits, handler];
    log.push(hit);
    await play(await answer(hit), hit, answering);
  };

  const settings = { maxHeaderSize: 2 ** 20, keepAliveTimeout: 60_000 };
  const server = tls
    ? https.createServer({ ...settings, ...certificate(ip) }, serve)
    : http.createServer(settings, serve);
  const listener = await listen(server, ip);
  const url = (path = '/'): string => `${tls ? 'https' : 'http'}://${listener.host}${path}`;
  return {
    ...listener,
    hits,
    robotsHits,
    get peak() {
      return peak;
    },
    url,
    urls: (count, prefix = '/page/') => Array.from({ length: count }, (_, index) => url(prefix + index)),
    hitsOf: (path) => hits.filter((hit) => hit.path === path),
  };
}

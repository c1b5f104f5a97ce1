// Playwright sends `page.request` and `route.fetch()` from Node, where the browser's interception does not see them.
// They are therefore sent to a server on loopback, which hands them to the job's `send` as any request of the page.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { type Answer, header, type Reply, UnusableError } from '@steadfetch/core';
import type { APIResponse, BrowserContext, Request } from 'playwright-core';
import type { PageRequest } from './job.ts';
import { decodedHeaders, isRedirect } from './messages.ts';

type HookRequest = Pick<PageRequest, 'url' | 'method' | 'headers' | 'body'>;

interface FetchOptions {
  url?: string;
  request?: Request;
  headers?: Record<string, string>;
  maxRedirects?: number;
}

/** One call of the hook's. `url` follows its redirects, and `error` says why it got no answer. */
interface Call {
  url: URL;
  cookie: string | undefined;
  maxRedirects: number;
  context: BrowserContext;
  error?: unknown;
}

/** These describe the connection to the loopback server. */
const OF_THE_HOP = ['host', 'connection', 'cookie', 'accept-encoding', 'content-length', 'transfer-encoding'];

const without = <Value>(headers: Record<string, Value>, names: string[]): Record<string, Value> =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)));

export class HookRequests {
  /** By their paths on the server, which no other program can guess. */
  readonly #calls = new Map<string, Call>();
  #server?: Promise<Server>;

  constructor(
    private readonly send: (request: HookRequest) => Promise<Reply>,
    private readonly maxRedirects: number,
  ) {}

  /** Every request that Playwright makes for a context passes through the one method that this replaces. */
  readonly divert = (context: BrowserContext): void => {
    const api = context.request as unknown as { _innerFetch?: (options: object) => Promise<APIResponse> };
    const fetch = api._innerFetch?.bind(api);
    if (!fetch)
      throw new UnusableError(
        "this version of playwright-core would let a hook's requests pass by the route; install the one that steadfetch's package.json names",
      );
    api._innerFetch = async (options: FetchOptions) => {
      const url = new URL(options.url ?? options.request?.url() ?? '');
      const cookie = Object.entries(options.headers ?? {}).find(([name]) => /^cookie$/i.test(name))?.[1];
      const call: Call = { url, cookie, context, maxRedirects: options.maxRedirects ?? this.maxRedirects };
      this.#server ??= this.#listen();
      const { port } = (await this.#server).address() as AddressInfo;
      const path = `/${randomUUID()}`;
      this.#calls.set(path, call);
      try {
        // The policy's time-outs apply in place of Playwright's, which would count a wait for the host's limits.
        const local = {
          url: `http://127.0.0.1:${port}${path}${url.search}`,
          maxRedirects: 0,
          maxRetries: 0,
          timeout: 0,
        };
        return Object.assign(await fetch({ ...options, ...local }), { url: () => call.url.href });
      } catch (error) {
        throw call.error ?? error;
      } finally {
        this.#calls.delete(path);
      }
    };
  };

  async close(): Promise<void> {
    (await this.#server)?.close().closeAllConnections();
  }

  async #listen(): Promise<Server> {
    const server = createServer((incoming, outgoing) => {
      const call = this.#calls.get(incoming.url?.split('?', 1)[0] ?? '');
      if (!call) return void outgoing.destroy();
      this.#answer(call, incoming)
        .then(({ status, headers, body }) => {
          // Playwright would keep a cookie as the loopback server's.
          outgoing.writeHead(status, without(decodedHeaders(headers), ['set-cookie', 'connection'])).end(body);
        })
        .catch((error: unknown) => {
          call.error = error;
          outgoing.destroy();
        });
    });
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    return server;
  }

  /** Follows redirects as Playwright does, with the browser's cookies. */
  async #answer(call: Call, incoming: IncomingMessage): Promise<Answer> {
    // Playwright has added the option `params` to the query.
    call.url.search = new URL(incoming.url ?? '', call.url).search;
    let method = incoming.method ?? 'GET';
    let headers = without(incoming.headers as Record<string, string>, OF_THE_HOP);
    let body: Buffer | undefined = await buffer(incoming);
    for (let redirects = 0; ; redirects++) {
      const { url, context } = call;
      if (!/^https?:$/.test(url.protocol)) throw new Error(`${url.protocol} is no web address`);
      const cookie = (redirects === 0 && call.cookie) || (await cookiesFor(context, url));
      const reply = await this.send({
        url,
        method,
        headers: { ...headers, ...(cookie && { cookie }) },
        body: body?.length ? body : undefined,
      });
      if (reply.type === 'failure') throw new Error(`the request to ${url.host} failed: ${reply.message}`);
      await keepCookies(context, url, reply);
      if (!isRedirect(reply) || call.maxRedirects === 0) return reply;
      if (redirects >= call.maxRedirects) throw new Error(`more than ${call.maxRedirects} redirects (max_redirects)`);
      call.url = new URL(header(reply.headers, 'location') ?? '', url);
      if (call.url.origin !== url.origin) headers = { accept: '*/*', 'content-type': headers['content-type'] ?? '' };
      if (reply.status === 303 ? method !== 'HEAD' : reply.status < 303 && method === 'POST')
        [method, body] = ['GET', undefined];
      if (!body?.length) delete headers['content-type'];
    }
  }
}

const cookiesFor = async (context: BrowserContext, url: URL): Promise<string> =>
  (await context.cookies(url.href)).map(({ name, value }) => `${name}=${value}`).join('; ');

async function keepCookies(context: BrowserContext, url: URL, { headers }: Answer): Promise<void> {
  for (const line of [headers['set-cookie'] ?? []].flat()) {
    const { CookieJar } = await import('tough-cookie');
    // The jar refuses a cookie for another site, and works out the domain and path of one that names none.
    const cookie = await new CookieJar().setCookie(line, url.href, { ignoreError: true });
    if (!cookie) continue;
    const { key: name, value, secure, httpOnly } = cookie;
    const expiry = cookie.expiryTime() ?? Infinity;
    const place = { domain: `${cookie.hostOnly ? '' : '.'}${cookie.domain}`, path: cookie.path ?? '/' };
    const expires = expiry === Infinity ? -1 : Math.max(1, expiry / 1000);
    // A browser ignores a cookie that it finds invalid.
    await context.addCookies([{ name, value, secure, httpOnly, expires, ...place }]).catch(() => {});
  }
}

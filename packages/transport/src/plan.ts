import type { AllowPrivate } from '@steadfetch/core';
import { ACCEPT_ENCODING } from './codings.ts';
import { basicToken, type ProxyAddress, proxyHeaders, unescaped } from './proxy-address.ts';
import type { Request } from './request.ts';
import { Exit, type Way } from './routes.ts';

/** How one request goes over its exit. */
export interface Plan {
  way: Way;
  /** What is asked for: the target, or the API's endpoint. */
  url: URL;
  /** The request goes to the proxy in absolute form, because many refuse a tunnel to port 80. */
  forwarded: boolean;
  /** The addresses that the first hop may have. */
  allow: AllowPrivate;
  /** The proxy or API, as messages name it. */
  middleman: string | undefined;
  /** Whoever answers on the connection, as messages name it. */
  peer: string;
  connectionKey: string;
}

export function planOf({ url, exit, sessionId = '', allowPrivate }: Request): Plan {
  const way = Exit.wayOf(exit);
  const { api, proxy } = way;
  const forwarded = proxy !== undefined && proxy.scheme !== 'socks5' && url.protocol === 'http:';
  const middleman = api ? `the API ${exit.id}` : proxy && `the proxy ${exit.id}`;
  const allow = middleman ? true : allowPrivate;
  const peer = middleman && (api || forwarded) ? middleman : url.host;
  // With `allow` in the key, a connection to a private address never serves a stricter policy.
  const connectionKey = `${url.protocol}${url.host} ${exit.key} ${sessionId} ${allow}`;
  return { way, url, forwarded, allow, middleman, peer, connectionKey };
}

/** As `href` has it, because `search` drops a lone `?`. */
export function pathOf({ url, forwarded }: Plan): string {
  const { href } = url;
  const fragment = href.indexOf('#');
  const path = href.slice(href.indexOf('/', url.protocol.length + 2), fragment < 0 ? undefined : fragment);
  return forwarded ? `http://${url.host}${path}` : path;
}

/** These describe the connection or the body's framing, which are decided here. */
const FRAMING = new Set(['connection', 'content-length', 'expect', 'keep-alive', 'transfer-encoding', 'upgrade']);
const BEYOND_LATIN_1 = /[\u0100-\uffff]/;

/** Names and values in turn. */
export function headersOf(request: Request, { url, forwarded }: Plan, proxy: ProxyAddress | undefined): string[] {
  const login = (url.username || url.password) && basicToken(unescaped(url.username), unescaped(url.password));
  const headers: Record<string, string> = { host: url.host, 'accept-encoding': ACCEPT_ENCODING, ...request.headers };
  if (login && !headers.authorization) headers.authorization = `Basic ${login}`;
  if (forwarded && proxy) Object.assign(headers, proxyHeaders(proxy));

  const list: string[] = [];
  for (const name in headers) {
    const value = headers[name] ?? '';
    if (!FRAMING.has(name)) list.push(name, BEYOND_LATIN_1.test(value) ? Buffer.from(value).toString('latin1') : value);
  }
  return list;
}

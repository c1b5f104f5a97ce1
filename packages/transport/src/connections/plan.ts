import { type AllowPrivate, BUILT_IN, type Settings, type TlsSettings } from '@steadfetch/core';
import { acceptEncoding } from '../body/codings.ts';
import type { Request } from '../request.ts';
import { basicToken, type ProxyAddress, proxyHeaders, unescaped } from '../routes/proxy-address.ts';
import { Exit, type ExitSettings } from '../routes/routes.ts';
import type { TlsFacts } from '../tls/explain.ts';
import type { Handshake } from '../tls/handshake.ts';

/** How one request goes over its exit. */
export interface Plan {
  exitSettings: ExitSettings;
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
  tls: TlsSettings;
  http2: Settings['http2'];
  /** The same for requests that may reach the same addresses, and that all go direct or all through a proxy. */
  scope: string;
  /** The same for requests that make the same handshake with the same host. */
  hostKey: string;
  connectionKey: string;
}

export function planOf(request: Request): Plan {
  const { url, exit, sessionId = '', allowPrivate, tls = BUILT_IN.tls, http2 = BUILT_IN.http2 } = request;
  const exitSettings = Exit.settingsOf(exit);
  const { api, proxy } = exitSettings;
  const forwarded = proxy !== undefined && proxy.scheme !== 'socks5' && url.protocol === 'http:';
  const middleman = api ? `the API ${exit.id}` : proxy && `the proxy ${exit.id}`;
  const allow = middleman ? true : allowPrivate;
  const peer = middleman && (api || forwarded) ? middleman : url.host;
  const handshake = url.protocol === 'https:' ? JSON.stringify([tls, http2, exitSettings.caFile]) : exitSettings.caFile;
  const hostKey = `${url.protocol}${url.host} ${handshake}`;
  // A connection to a private address, or with a certificate that was not verified, never serves a stricter policy.
  const connectionKey = `${hostKey} ${exit.key} ${sessionId} ${allow}`;
  const scope = `${allowPrivate} ${proxy !== undefined}`;
  return { exitSettings, url, forwarded, allow, middleman, peer, tls, http2, scope, hostKey, connectionKey };
}

/** `handshake` is the one with the target. Until it has begun, an error of TLS is the proxy's. */
export const tlsFactsOf = ({ exitSettings, tls }: Plan, handshake: Handshake | undefined): TlsFacts => ({
  side: exitSettings.api || !handshake ? 'route' : exitSettings.proxy ? 'proxied' : 'target',
  certificateAsked: handshake?.certificateAsked ?? false,
  certificateGiven: tls.cert_file !== null,
});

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
  const headers: Record<string, string> = { host: url.host, 'accept-encoding': '', ...request.headers };
  headers['accept-encoding'] = acceptEncoding(request.headers['accept-encoding']);
  if (login && !headers.authorization) headers.authorization = `Basic ${login}`;
  if (forwarded && proxy) Object.assign(headers, proxyHeaders(proxy));

  const list: string[] = [];
  for (const name in headers) {
    const value = headers[name] ?? '';
    if (!FRAMING.has(name)) list.push(name, BEYOND_LATIN_1.test(value) ? Buffer.from(value).toString('latin1') : value);
  }
  return list;
}

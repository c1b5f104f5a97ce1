import { SESSION_PLACEHOLDER } from '@steadfetch/core';
import { fillSession } from '../providers/session-id.ts';

export interface ProxyAddress {
  scheme: 'http' | 'https' | 'socks5';
  /** An IPv6 address is in brackets. */
  hostname: string;
  port: number;
  user: string;
  password: string;
}

const SCHEMES = new Map<string, [ProxyAddress['scheme'], number]>([
  ['http', ['http', 80]],
  ['https', ['https', 443]],
  ['socks5', ['socks5', 1080]],
  ['socks5h', ['socks5', 1080]],
]);

const HOST = String.raw`(?<hostname>\[[\da-f:.]+\]|[\w.{}-]+)`;
// `new URL` would end the credentials at a `/`, `?` or `#` in the password, and take the rest for the host.
const URL_FORM = new RegExp(String.raw`^(?:(?<user>[^:]*)(?::(?<password>.*))?@)?${HOST}(?::(?<port>\d+))?/?$`, 'i');
const LIST_FORM = new RegExp(String.raw`^${HOST}:(?<port>\d+):(?<user>[^:]*):(?<password>.*)$`, 'i');

/** Undoes percent-encoding. A `%` that begins no valid escape stands for itself. */
export const unescaped = (text: string): string =>
  text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });

function split(text: string): ProxyAddress | null {
  const [, written, rest = ''] = /^(?:([a-z\d]+):\/\/)?(.*)$/i.exec(text.trim()) ?? [];
  const known = SCHEMES.get(written?.toLowerCase() ?? 'http');
  const asUrl = URL_FORM.exec(rest)?.groups;
  const asList = asUrl?.port ? undefined : LIST_FORM.exec(rest)?.groups;
  const parts = asList ?? asUrl;
  if (!known || !parts?.hostname || !(written || parts.port)) return null;

  const port = Number(parts.port ?? known[1]);
  if (port < 1 || port > 65_535) return null;
  const { hostname, user = '', password = '' } = parts;
  const credentials = asList ? { user, password } : { user: unescaped(user), password: unescaped(password) };
  return { scheme: known[0], hostname, port, ...credentials };
}

/** Changes each part that may hold `{session}`. */
const mapParts = (proxy: ProxyAddress, change: (part: string) => string): ProxyAddress => ({
  ...proxy,
  hostname: change(proxy.hostname),
  user: change(proxy.user),
  password: change(proxy.password),
});

/** Reads `scheme://user:password@host:port`, `host:port` or `host:port:user:password`. Null if it is none of them. */
export function parseProxy(text: string): ProxyAddress | null {
  // The colon of `{session:8}` separates nothing, so it is hidden while the text is split.
  const hidden = text.replace(SESSION_PLACEHOLDER, (placeholder) => placeholder.replace(':', '__'));
  const proxy = hidden.includes('{session:') ? null : split(hidden);
  return proxy && mapParts(proxy, (part) => part.replaceAll('{session__', '{session:'));
}

export const inSession = (proxy: ProxyAddress, id: string): ProxyAddress =>
  mapParts(proxy, (part) => fillSession(part, id));

export const basicToken = (user: string, password: string): string =>
  Buffer.from(`${user}:${password}`).toString('base64');

export const proxyHeaders = ({ user, password }: ProxyAddress): Record<string, string> =>
  user || password ? { 'proxy-authorization': `Basic ${basicToken(user, password)}` } : {};

/** A user name counts where it is long or alone: some providers put the key there. */
export function proxySecrets({ user, password }: ProxyAddress): string[] {
  if (!user && !password) return [];
  return [basicToken(user, password), password, ...(user.length >= 8 || !password ? [user] : [])];
}

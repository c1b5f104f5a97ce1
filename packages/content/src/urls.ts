import { whatwg } from './libraries.ts';

/** Null where the reference is no URL. */
export function resolve(reference: string, base: string): URL | null {
  try {
    return new URL(reference, base);
  } catch {
    return null;
  }
}

/** Resolves a link as a browser does: its path is sent as UTF-8, and its query in the encoding of its page. */
export function resolveOn(page: { base: string; encoding: string }, reference: string): URL | null {
  const url = resolve(reference, page.base);
  if (!url?.search || !/\P{ASCII}/u.test(reference) || /^(UTF-|replacement)/.test(page.encoding)) return url;
  const query = /^[^?#]*\?([^#]*)/.exec(reference.replace(/[\t\n\r]/g, '').trim())?.[1];
  if (query) url.search = `?${whatwg().percentEncodeAfterEncoding(page.encoding, query, ' "#\'<>')}`;
  return url;
}

/** What a page's relative links are relative to, given the `href` of its first `<base>`. */
export function baseOf(href: string | undefined, url: string): string {
  const base = href === undefined ? null : resolve(href, url);
  return base && isWeb(base) ? base.href : url;
}

export const isWeb = (url: URL): boolean => url.protocol === 'http:' || url.protocol === 'https:';

/** Escapes the bytes past ASCII in a Latin-1 string, such as a header's value. */
export const escapeBytes = (bytes: string): string =>
  bytes.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

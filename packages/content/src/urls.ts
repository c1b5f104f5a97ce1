/** Null where the reference is no URL. */
export function resolve(reference: string, base: string): URL | null {
  try {
    return new URL(reference, base);
  } catch {
    return null;
  }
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

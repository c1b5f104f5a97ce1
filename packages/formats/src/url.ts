import { withoutAnchor } from '@steadfetch/core';
import { LIMITS } from './limits.ts';

const SPACE = /[\s\p{Cc}\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069]/u;
const QUOTE_PAIRS = new Set(['""', "''", '``', '<>', '“”', '„“', '””', '‘’', '«»']);
const WEB_SCHEME = /^https?:/i;
const BARE_HOST =
  /^(?:\/\/)?(?:(?:[\p{L}\p{M}\p{N}_-]{1,63}\.){1,20}(\p{L}[\p{L}\p{M}]{1,23}|xn--[a-z\d-]+)\.?|(?:\d{1,3}\.){3}\d{1,3}|\[[\da-f:.]+\]|localhost)(?::\d{1,5})?(?:[/?#]|$)/iu;
/** No top-level domain has one of these names, so `photo.jpg` is a file and not a host. */
const FILE_ENDING = /^(?:html?|php|aspx?|jsp|txt|[ct]sv|jsonl?|js|css|xml|gz|xlsx?|docx?|pdf|jpe?g|png|gif|webp|svg)$/i;

/** Without the visible and invisible spaces at its ends. */
export function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && SPACE.test(text.charAt(start))) start++;
  while (start < end && SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** Without the spaces and pairs of quotes around it. */
export function unwrap(text: string): string {
  let inner = trim(text);
  for (let pairs = 0; pairs < 4 && inner.length > 1 && QUOTE_PAIRS.has(inner.charAt(0) + inner.at(-1)); pairs++) {
    inner = trim(inner.slice(1, -1));
  }
  return inner;
}

/** Whether text is a URL that lacks its scheme, such as `example.com/x`. */
export function isBareUrl(text: string): boolean {
  const match = BARE_HOST.exec(text);
  return match !== null && !FILE_ENDING.test(match[1] ?? '');
}

export const isFullUrl = (cell: string): boolean => /^(?:sitemap:\s*)?https?:\/\//i.test(unwrap(cell));
export const looksLikeUrl = (cell: string): boolean => isFullUrl(cell) || isBareUrl(unwrap(cell));

/** The first URL in a line that cannot be parsed. The rest of such a line may hold a credential. */
export const urlWithin = (line: string): string =>
  /https?:\/\/[^\s"',;|]*(?:[^\s"]*@[^\s"',;|]*)?/i.exec(line)?.[0] ?? '';

/** Text that is fit for a message: short, on one line, and without a user name or password. */
export function shown(text: string): string {
  const [at, colon] = [text.lastIndexOf('@'), text.indexOf(':')];
  const slashes = text.indexOf('//');
  const start = slashes >= 0 && slashes <= colon + 1 && slashes < at ? slashes + 2 : 0;
  // An address, or a handle in a path such as example.com/@name.
  const harmless = /^mailto:/i.test(text) || /^[^:@]*\/$/.test(text.slice(start, at));
  const safe = colon >= 0 && colon < at && !harmless ? `${text.slice(0, start)}***${text.slice(at)}` : text;
  return (safe.length > 200 ? `${safe.slice(0, 199)}…` : safe).replace(/[\p{Cc}\p{Cs}]/gu, ' ');
}

export interface Address {
  url: string;
  /** From the URL's user name and password. */
  authorization?: string;
}

/** Normalises a URL, or says in a string why it is none. With `bare`, a missing scheme means https. */
export function parseUrl(typed: string, bare: boolean): Address | string {
  if (typed.length > LIMITS.url) return `url is longer than ${LIMITS.url} characters`;
  let text = unwrap(typed);
  if (text === '') return 'url is empty';

  if (/\shttps?:\/\/|^[^?#]*[,;|]https?:\/\//i.test(text))
    return 'url holds more than one URL, or other text before it';
  if (!WEB_SCHEME.test(text) && isBareUrl(text)) {
    if (!bare) return 'url has no scheme; start it with https://';
    text = `https://${text.replace(/^\/\//, '')}`;
  }
  let url: URL;
  try {
    url = new URL(text);
  } catch {
    return WEB_SCHEME.test(text)
      ? 'url has an invalid host or port'
      : 'url is not a web address such as https://example.com/page';
  }
  if (url.protocol !== 'https:' && url.protocol !== 'http:') return 'url must start with http:// or https://';
  if (/^https?:\/\/https?:?\/\//i.test(text)) return 'url has its scheme twice';
  const authorization = url.username || url.password ? takeCredentials(url) : undefined;
  const whole = withoutAnchor(url.href);
  if (whole.length > LIMITS.url) return `url is longer than ${LIMITS.url} characters once it is percent-encoded`;
  return { url: whole, authorization };
}

function takeCredentials(url: URL): string {
  // decodeURIComponent would throw on a password such as ab%zz.
  const bytes = `${url.username}:${url.password}`.replace(/%([\da-f]{2})/gi, (_: string, hex: string): string =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  url.username = '';
  url.password = '';
  return `Basic ${Buffer.from(bytes, 'latin1').toString('base64')}`;
}

// The one place that decides where a header, a query parameter or a sign-in may go, for every kind of request.
import { withoutWww } from '@steadfetch/core';

/** The input that a request descends from, by links, sitemaps, redirects or a page's own requests. */
export interface Descent {
  /** The host that gets the credentials in `defaults`, with its `www.`. Null where only a site has led to the URL's host. */
  inputHost: string | null;
  inputIsHttps: boolean;
}

/** Something to send, and what it was given in. */
export interface Given {
  source: 'record' | 'defaults' | 'target';
  isCredential: boolean;
}

/**
 * Whether a request for `url` may carry it. `start` is where its redirects began. For a browser's request that is the
 * page, and for a sign-in the site that needs it.
 */
export function mayCarry({ source, isCredential }: Given, url: URL, start: URL, descent: Descent): boolean {
  const isPlain = url.protocol === 'http:';
  if (isPlain && (start.protocol === 'https:' || (isCredential && descent.inputIsHttps))) return false;
  if (source === 'record') return url === start || url.origin === start.origin;
  if (source === 'target') return true;
  const isAt = (host: string | null): boolean => host !== null && withoutWww(host) === withoutWww(url.host);
  return isAt(start.host) && (!isCredential || isAt(descent.inputHost));
}

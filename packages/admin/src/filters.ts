import { normalisePattern } from '@steadfetch/config';
import { UsageError, withoutAnchor } from '@steadfetch/core';

/** A host as a user types it, in the form that the ledger has. A URL stands for its host. */
export function hostPattern(text: string): string {
  const pattern = normalisePattern((text.includes('://') && URL.parse(text)?.host) || text);
  if (pattern) return pattern;
  throw new UsageError(`"${text}" is not a host; write it as example.com, example.com:8080 or *.example.com`);
}

/** A filter as a user gives it, with its host and URL in the ledger's form. */
export function normalised<Given extends { host?: string; url?: string }>(filter: Given): Given {
  const url =
    filter.url === undefined ? undefined : URL.parse(filter.url.includes('://') ? filter.url : `https://${filter.url}`);
  if (url === null) throw new UsageError('the URL to look for is not valid; write it as https://example.com/page');
  if (url) url.username = url.password = '';
  return {
    ...filter,
    host: filter.host === undefined ? undefined : hostPattern(filter.host),
    url: url && withoutAnchor(url.href),
  };
}

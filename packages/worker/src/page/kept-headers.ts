import { type Headers, header } from '@steadfetch/core';

/**
 * The headers that are stored with a page: its validators, those that steer a crawl, and the one that names its file. They
 * are needed when its body is read again, and a 304 need not repeat them.
 */
export function keptHeadersOf(headers: Headers): Headers | undefined {
  const { link, refresh, 'x-robots-tag': robots } = headers;
  const kept = {
    etag: header(headers, 'etag'),
    'last-modified': header(headers, 'last-modified'),
    link: link && /next/i.test(String(link)) ? [link].flat().join(', ') : undefined,
    refresh,
    'x-robots-tag': robots,
    'content-disposition': header(headers, 'content-disposition'),
  };
  return Object.values(kept).some(Boolean) ? kept : undefined;
}

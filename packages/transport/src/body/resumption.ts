// When the rest of a file may be asked for, and whether an answer is that rest (RFC 9110, 13.1.5 and 14.4).
import { type Headers, header } from '@steadfetch/core';

/** One version of a file, by the headers of its 200. */
export interface Version {
  headers: Headers;
  /** The value for If-Range. */
  validator: string;
  size: number;
}

const isEncoded = (headers: Headers): boolean => !/^(identity)?$/i.test(String(headers['content-encoding'] ?? ''));

/** A weak ETag may stand for other bytes. So may a date, if the file changed within the second in which it was sent. */
function validatorOf(headers: Headers): string | undefined {
  const [etag, modified, date] = ['etag', 'last-modified', 'date'].map((name) => header(headers, name));
  if (etag && !/^w\//i.test(etag)) return etag;
  return modified === date ? undefined : modified;
}

/** Undefined where a download of this 200 could not go on safely. */
export function versionOf(headers: Headers): Version | undefined {
  const size = Number(header(headers, 'content-length'));
  const validator = validatorOf(headers);
  const refusesRanges = /^none$/i.test(header(headers, 'accept-ranges') ?? '');
  return validator && size > 0 && !isEncoded(headers) && !refusesRanges ? { headers, validator, size } : undefined;
}

/** Whether a 206 goes on from byte `from` of that version. Some servers ignore If-Range, so the validators are compared. */
export function continues(version: Version, from: number, headers: Headers): boolean {
  const [, first, size] = /^bytes[ =](\d+)-\d+\/(\d+)$/i.exec(header(headers, 'content-range') ?? '') ?? [];
  const [etag, modified] = ['etag', 'last-modified'].map((name) => header(version.headers, name));
  // A 206 must repeat the ETag, and may leave out the date.
  const isSame =
    header(headers, 'etag') === etag &&
    (version.validator === etag || (header(headers, 'last-modified') ?? modified) === modified);
  return isSame && Number(first) === from && Number(size) === version.size && !isEncoded(headers);
}

import { hostRegex } from '@steadfetch/config';
import type { Change, Filter, Layer, Reason, ResultState } from '@steadfetch/core';
import { searchCondition } from './search.ts';

/**
 * A set of a run's URLs. Lists, counts, retries and exports all turn it into SQL with `conditionOf`, so they cannot
 * disagree. A field that is undefined matches anything, and one that is null matches the URLs that have no such value.
 */
export interface UrlSet {
  state?: ResultState;
  /** One host on one port. */
  host?: string;
  /** As in a policy's targets: it also covers www. and every port, and may be `*.domain`. */
  hostPattern?: string;
  reason?: Reason;
  layer?: Layer | null;
  status?: { from: number; to: number } | null;
  /** One error text, by the id that `CAUSE_ID` gives it. */
  cause?: string;
  url?: string;
  /** Text that the URL contains, letter for letter. */
  contains?: string;
  /** Text that the URL contains, in any letter case and percent-encoded or not. */
  search?: string;
  /** As `search`, for the address at which a URL's redirects ended. */
  redirectedTo?: string;
  /** Its body is stored, whether or not the page passed `expect`. */
  withBody?: true;
  /** The list of this name in its data is not empty. */
  withItems?: string;
  positions?: number[];
  depth?: number;
  change?: Change;
  /** Whether a retry would send again a request that the site may have acted on. */
  unsafe?: boolean;
}

/** An error can be too long for a link, so links name it by a hash. */
export const CAUSE_ID = "left(md5(coalesce(error, '')), 12)";

/** `request` is matched as text, since a JSON operator fails on a body that holds a NUL. Its first key is the method. */
export const METHOD = `coalesce(substring(u.request::text from '^[{]"method":"([^"]+)'), 'GET')`;

/**
 * Its request must not be sent twice, and may have left. `unsafe` follows the policy's `idempotent`, but it speaks only
 * for the URL's own request, and not for one that a script sent or a redirect led to.
 */
export const UNSAFE = `(u.reason is not null and ((u.reason = 'unsafe_to_retry' and (${METHOD} = 'GET' or exists (
    select from steadfetch.evidence e where e.run = u.run and e.seq = u.seq and e.request_url <> u.url)))
  or (u.unsafe and (u.reason in ('unsafe_to_retry', 'worker_crashed') or u.retry_checkpoint is not null
    or (u.attempts > 0 and u.reason not in ('dns', 'tls', 'blocked_address', 'proxy_refused'))))))`;

/** The set that the filter of `retry` means: failed URLs, or with a reason also skipped ones. */
export const setOfFilter = ({ host, reason, layer, url, search, positions }: Filter): UrlSet => ({
  state: reason ? undefined : 'failed',
  hostPattern: host,
  contains: search,
  reason,
  layer,
  url,
  positions,
});

const ofResponse = (condition: string): string =>
  `(select ${condition} from steadfetch.responses where run = u.run and seq = u.seq)`;

/** The condition on `steadfetch.urls u`, in a query whose `$1` is the run. Its parameters are appended to `values`. */
export function conditionOf(set: UrlSet, values: unknown[]): string {
  const place = (value: unknown): string => `$${values.push(value)}`;
  const test = <Value>(value: Value | undefined, sql: (value: Value) => string): string[] =>
    value === undefined ? [] : [sql(value)];
  const equal = (column: string, given: unknown): string[] =>
    test(given, (value) => (value === null ? `${column} is null` : `${column} = ${place(value)}`));
  return [
    "u.run = $1 and u.kind = 'page'",
    // This lets the index of URLs that did not succeed be used.
    ...(set.state === 'failed' || set.state === 'skipped' || set.reason ? ['u.reason is not null'] : []),
    ...equal('u.state', set.state),
    ...equal('u.host', set.host),
    ...equal('u.reason', set.reason),
    ...equal('u.layer', set.layer),
    ...equal('u.url', set.url),
    ...equal('u.depth', set.depth),
    ...equal(CAUSE_ID, set.cause),
    ...equal(UNSAFE, set.unsafe),
    ...equal('(select change from steadfetch.stored_results where run = u.run and seq = u.seq)', set.change),
    ...test(set.status, (status) =>
      status ? `u.http_status between ${place(status.from)} and ${place(status.to)}` : 'u.http_status is null',
    ),
    ...test(set.hostPattern, (pattern) => `u.host ~ ${place(hostRegex(pattern))}`),
    ...test(set.positions, (positions) => `u.seq = any(${place(positions)})`),
    ...test(set.contains, (text) => `strpos(u.url, ${place(text)}) > 0`),
    ...test(set.search, (text) => searchCondition('u.url', text, place)),
    ...test(
      set.redirectedTo,
      (text) => `u.seq in (
        select seq from steadfetch.responses where run = $1 and ${searchCondition('final_url', text, place)}
        union all select seq from steadfetch.urls
        where run = $1 and reason is not null and final_url <> url and ${searchCondition('final_url', text, place)})`,
    ),
    ...test(set.withBody, () => ofResponse('form is not null')),
    ...test(set.withItems, (list) => ofResponse(`coalesce(data::json ->> ${place(list)}::text, '[]') <> '[]'`)),
  ].join(' and ');
}

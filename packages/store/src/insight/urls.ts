import type { Layer, Reason, ResultState } from '@steadfetch/core';
import type { Database } from '../database.ts';

export interface UrlQuery {
  state: ResultState;
  /** As in a policy's targets. */
  host?: string;
  reason?: Reason;
  layer?: Layer;
  status?: number;
  /** Text that the URL contains. */
  search?: string;
}

export interface UrlRow {
  position: number;
  url: string;
  attempts: number;
  reason: Reason | null;
  layer: Layer | null;
  error: string | null;
  http_status: number | null;
}

export interface UrlGroup {
  host: string;
  reason: Reason;
  layer: Layer | null;
  status: number | null;
  urls: number;
  /** One of the group's errors. */
  error: string | null;
  /** The URLs of all groups, also of those past the limit. */
  total: number;
}

function whereOf(query: UrlQuery, values: unknown[]): string {
  const test = (value: unknown, sql: (place: string) => string): string[] =>
    value === undefined ? [] : [sql(`$${values.push(value)}`)];
  return [
    // This lets the index of URLs that did not succeed be used.
    ...(query.state === 'failed' || query.state === 'skipped' ? ['reason is not null'] : []),
    ...test(query.state, (value) => `state = ${value}`),
    ...test(query.reason, (value) => `reason = ${value}`),
    ...test(query.layer, (value) => `layer = ${value}`),
    ...test(query.status, (value) => `http_status = ${value}`),
    ...test(query.search, (value) => `strpos(url, ${value}) > 0`),
    ...test(query.host, (value) => `steadfetch.host_matches(host, ${value})`),
  ].join(' and ');
}

/** The next URLs that match, in input order. */
export function listUrls(db: Database, run: number, query: UrlQuery, after: number, most: number): Promise<UrlRow[]> {
  const values: unknown[] = [run, after, most];
  return db.rows(
    `select seq as position, url, attempts, reason, layer, error, http_status from steadfetch.urls
     where run = $1 and seq > $2 and ${whereOf(query, values)} order by seq limit $3`,
    values,
  );
}

/** Failed or skipped URLs that match, by host and cause, the largest groups first. */
export function urlGroups(db: Database, run: number, query: UrlQuery, most: number): Promise<UrlGroup[]> {
  const values: unknown[] = [run, most];
  return db.rows(
    `select host, reason, layer, status, urls, total, (select error from steadfetch.urls where run = $1 and seq = g.first)
     from (select host, reason, layer, http_status as status, count(*) as urls, sum(count(*)) over () as total, min(seq) as first
           from steadfetch.urls where run = $1 and seq > 0 and ${whereOf(query, values)}
           group by 1, 2, 3, 4 order by urls desc, first limit $2) g`,
    values,
  );
}

import type { Filter } from '@steadfetch/core';

/** The condition on `urls` for a filter. Its parameters are appended to `values`. */
export function finishedWhere(filter: Filter, values: unknown[]): string {
  const test = (value: unknown, sql: (place: string) => string): string[] =>
    value === undefined ? [] : [sql(`$${values.push(value)}`)];
  return [
    'reason is not null',
    ...(filter.reason ? test(filter.reason, (value) => `reason = ${value}`) : ["state = 'failed'"]),
    ...test(filter.host, (value) => `steadfetch.host_matches(host, ${value})`),
    ...test(filter.layer, (value) => `layer = ${value}`),
    ...test(filter.url, (value) => `url = ${value}`),
    ...test(filter.search, (value) => `strpos(url, ${value}) > 0`),
    ...test(filter.positions, (value) => `seq = any(${value})`),
  ].join(' and ');
}

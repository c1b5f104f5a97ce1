import type { Layer, Reason } from '@steadfetch/policy';

/** Which of a run's URLs that did not succeed are meant. With no `reason`, only failed ones are, not skipped ones. */
export interface Filter {
  /** As in a policy's targets: it also covers www. and every port, and may be `*.domain`. */
  host?: string;
  reason?: Reason;
  layer?: Layer;
  url?: string;
  /** Text that the URL contains. */
  search?: string;
  /** Places in the run's input, from 1. */
  positions?: number[];
}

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

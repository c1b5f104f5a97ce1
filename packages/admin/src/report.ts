import { rulesOf } from '@steadfetch/config';
import type { Report } from '@steadfetch/core';
import { adviseHost, adviseSessions } from '@steadfetch/policy';
import { runTotals, type Store } from '@steadfetch/store';
import { rowOf } from './status.ts';

/** Counting this many URLs' attempts takes a few seconds. */
const MOST_URLS = 1_000_000;

const rounded = (value: number): number => Number(value.toPrecision(10));
const ratio = (part: number, whole: number): number => (whole > 0 ? rounded(part / whole) : 0);
const priced = <Row extends { cost: number }>(row: Row): Row => ({ ...row, cost: rounded(row.cost) });

export async function reportOf(store: Store, name: string, most = MOST_URLS): Promise<Report> {
  const run = await rowOf(store, name);
  const [tally, { policy }] = await Promise.all([runTotals(store.db, run, most), store.fleet.controls()]);
  const { covered, tried, stored, requests, sessions, hosts } = tally;
  const rules = rulesOf(policy, run);
  const proxied = tally.by_route.reduce((sum, { route, bytes }) => sum + (route === 'direct' ? 0 : bytes), 0);
  return {
    run_id: name,
    total: run.total,
    sampled_urls: covered < run.total ? covered : null,
    requests: run.requests,
    success_rate: ratio(stored, tried),
    retries_per_success: ratio(requests - tried, stored),
    proxy_bytes_per_success: ratio(proxied, run.ok),
    bytes: run.bytes,
    cost: rounded(run.cost),
    sessions: sessions.began,
    session_interruption_rate: ratio(sessions.interrupted, sessions.began),
    status_rates: tally.classes.map((row) => ({
      target_host: row.host,
      request_class: row.request_class,
      requests: row.requests,
      403: ratio(row.forbidden, row.requests),
      407: ratio(row.refused, row.requests + row.uncounted),
      429: ratio(row.limited, row.requests),
    })),
    latency_ms: tally.latency,
    recovery: hosts.flatMap(({ host, recovery }) => recovery.map((row) => ({ target_host: host, ...row }))),
    by_host: tally.by_host.map(priced),
    by_route: tally.by_route.map(priced),
    advice: [
      ...hosts.flatMap((host) => adviseHost(host, rules.for(host.host).settings, run.total / covered)),
      ...adviseSessions(sessions.began, sessions.interrupted, rules.for('').settings),
    ],
  };
}

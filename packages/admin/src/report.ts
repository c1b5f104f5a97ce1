import { type Rules, rulesOf } from '@steadfetch/config';
import type { Advice, Report } from '@steadfetch/core';
import { adviseHost, adviseRoute, adviseSessions, isOftenLimited } from '@steadfetch/policy';
import { answersBySecond, routeBlocks, runTotals } from '@steadfetch/store';
import type { Context } from './context.ts';
import { currentExits, exitsOf } from './inspect/routes.ts';
import { changedPolicyText } from './policy-text.ts';
import { rowOf } from './status.ts';
import { urlPatternsOf } from './url-patterns.ts';

/** This many URLs' attempts are counted in about 0.2 s, and give a rate to within half a percentage point. */
const SAMPLE_URLS = 50_000;

const rounded = (value: number): number => Number(value.toPrecision(10));
const ratio = (part: number, whole: number): number => (whole > 0 ? rounded(part / whole) : 0);
const priced = <Row extends { cost: number }>(row: Row): Row => ({ ...row, cost: rounded(row.cost) });

/** Advice on the route that blocks the run, and on its other routes that have an exit whose credentials are refused. */
async function routeAdvice({ store, gate }: Context, name: string, rules: Rules, routes: string[]): Promise<Advice[]> {
  const blocks = (await routeBlocks(store.db)).filter(({ run }) => run === name);
  // The rest of the report needs only Postgres, so it is given also while Redis is down.
  const exits = routes.some((route) => route !== 'direct') ? await currentExits(gate).catch(() => []) : [];
  const refused = routes
    .flatMap((route) => exitsOf(exits, route, rules.routes[route]))
    .filter(({ health }) => health === 'refused');
  const problems = new Map([
    ...refused.map(({ route, id, error }): [string, string] => [route, `its exit ${id} is refused (${error})`]),
    ...blocks.map(({ route, reason }): [string, string] => [route, reason]),
  ]);
  return [...problems].map(([route, problem]) => adviseRoute(route, problem));
}

export async function reportOf(context: Context, name: string, most = SAMPLE_URLS): Promise<Report> {
  const { store } = context;
  const run = await rowOf(store, name);
  const [totals, { policy }] = await Promise.all([runTotals(store.db, run, most), store.fleet.controls()]);
  const { covered, tried, stored, requests, sessions, hosts } = totals;
  const rules = rulesOf(policy, run);
  const proxied = totals.by_route.reduce((sum, { route, bytes }) => sum + (route === 'direct' ? 0 : bytes), 0);
  const limited = hosts.filter(isOftenLimited).map(({ host }) => host);
  const seconds = limited.length > 0 ? await answersBySecond(store.db, run.id, limited) : [];
  const advice = [
    ...(await routeAdvice(
      context,
      name,
      rules,
      totals.by_route.map(({ route }) => route),
    )),
    ...hosts.flatMap((one) =>
      adviseHost(
        one,
        rules.for(one.host).settings,
        seconds.filter(({ host }) => host === one.host),
      ),
    ),
    ...adviseSessions(sessions.began, sessions.interrupted, rules.for('').settings),
  ];
  const changes = advice.flatMap(({ target_host: target, policy: keys }) => (keys ? [{ target, keys }] : []));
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
    status_rates: totals.classes.map((row) => ({
      target_host: row.host,
      request_class: row.request_class,
      requests: row.requests,
      403: ratio(row.forbidden, row.requests),
      407: ratio(row.refused, row.requests + row.uncounted),
      429: ratio(row.limited, row.requests),
    })),
    latency_ms: totals.latency,
    recovery: hosts.flatMap(({ host, recovery }) => recovery.map((row) => ({ target_host: host, ...row }))),
    by_host: totals.by_host.map(priced),
    by_route: totals.by_route.map(priced),
    url_patterns: await urlPatternsOf(store, run),
    advice,
    advised_policy: changes.length > 0 ? changedPolicyText(run.policy, changes) : null,
  };
}

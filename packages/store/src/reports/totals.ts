import type { RouteType } from '@steadfetch/core';
import type { HostTotals } from '@steadfetch/policy';
import type { Database } from '../database/database.ts';
import { attemptsWhere } from '../results/evidence.ts';

interface Spend {
  requests: number;
  bytes: number;
  cost: number;
}

export interface RunTotals {
  /** How many of the run's URLs the figures from evidence cover. */
  covered: number;
  tried: number;
  stored: number;
  requests: number;
  classes: {
    host: string;
    request_class: string;
    requests: number;
    forbidden: number;
    refused: number;
    limited: number;
    /** The 407s that were a route's fault, and so are not among `requests`. */
    uncounted: number;
  }[];
  hosts: HostTotals[];
  latency: { route_type: RouteType; requests: number; p50: number; p95: number }[];
  sessions: { began: number; interrupted: number };
  by_host: (Spend & { target_host: string })[];
  by_route: (Spend & { route: string })[];
}

const MOST_HOSTS = 100;
/** A sample is made of stretches of the input, since every nth URL could fall in step with a list's order of hosts. */
const STRETCH = 100;

const list = (query: string): string => `(select coalesce(json_agg(r), '[]') from (${query}) r)`;

const totalsOf = (evidence: string): string => `
  with e as materialized (
    select seq, host, request_class, attempt, counted, http_status, duration_ms, route_type,
      decision = 'stored' as stored from ${evidence}
  ), classes as (
    select host, request_class, count(*) filter (where counted) as requests,
      count(*) filter (where counted and http_status = 403) as forbidden,
      count(*) filter (where http_status = 407) as refused,
      count(*) filter (where counted and http_status = 429) as limited,
      count(*) filter (where not counted and http_status = 407) as uncounted
    from e group by 1, 2
  ), hosts as (
    select host, sum(requests) as requests, sum(forbidden) as forbidden, sum(limited) as limited
    from classes group by 1 order by sum(requests + uncounted) desc, 1 limit ${MOST_HOSTS}
  ), retries as materialized (
    select host, attempt, count(*) as tried, count(*) filter (where stored) as recovered
    from e where counted and attempt > 1 and host in (select host from hosts) group by 1, 2
  )
  select count(distinct seq) filter (where counted) as tried, count(distinct seq) filter (where stored) as stored,
    count(*) filter (where counted) as requests,
    ${list(`select host, request_class, requests, forbidden, refused, limited, uncounted from classes
      where host in (select host from hosts) order by requests desc, 1, 2 limit ${5 * MOST_HOSTS}`)} as classes,
    ${list(`select *, ${list('select attempt, tried, recovered from retries where host = h.host order by 1')} as recovery
      from hosts h order by requests desc, host`)} as hosts,
    ${list(`select route_type, count(*) as requests, percentile_disc(0.5) within group (order by duration_ms) as p50,
      percentile_disc(0.95) within group (order by duration_ms) as p95 from e where counted group by 1 order by 2 desc`)} as latency,
    (select json_build_object('began', count(*), 'interrupted', count(*) filter (where interrupted))
      from steadfetch.sessions where run = $1 and began) as sessions,
    ${list(`select host as target_host, requests, bytes, cost from steadfetch.lanes l, steadfetch.counters_of(l.id)
      where run = $1 and bytes + requests > 0
      order by cost desc, bytes desc limit ${MOST_HOSTS}`)} as by_host,
    ${list('select route, requests, bytes, cost from steadfetch.route_spend where run = $1 order by cost desc, bytes desc')} as by_route
  from e`;

/** Counts a run's attempts: all of them, or past `most` URLs those of about that many, spread over the input. */
export async function runTotals(db: Database, run: { id: number; total: number }, most: number): Promise<RunTotals> {
  if (run.total <= most) {
    const [all] = await db.rows<RunTotals>(totalsOf(`${attemptsWhere('run = $1')} s`), [run.id]);
    return { ...(all as RunTotals), covered: run.total };
  }
  const stretches = Math.max(1, Math.floor(most / STRETCH));
  const starts = Array.from({ length: stretches }, (_, i) => Math.floor((i * run.total) / stretches));
  const sampled = `unnest($2::int[]) start,
    lateral ${attemptsWhere(`run = $1 and seq > start and seq <= start + ${STRETCH}`)} s`;
  const [sample] = await db.rows<RunTotals>(totalsOf(sampled), [run.id, starts]);
  return { ...(sample as RunTotals), covered: Math.min(run.total, stretches * STRETCH) };
}

import pg from 'pg';
import { depths } from './crawl.ts';
import { bodyOf, isMissing, type Site } from './sites.ts';

interface Result {
  url: string;
  state: string;
  reason: string | null;
  error: string | null;
  http_status: number | null;
  body: string | null;
  depth: number;
}

/** Queries that must find no row once the run is over. */
const DISCREPANCIES = {
  "a run's counters differ from the ledger": `
    select to_jsonb(r) - 'policy' as run, to_jsonb(u) as ledger from steadfetch.runs r, lateral (
      select count(*) as total, count(*) filter (where state = 'ok') as ok, count(*) filter (where state = 'failed') as failed,
        count(*) filter (where state = 'skipped') as skipped, sum(attempts) as requests
      from steadfetch.urls where run = r.id) u
    where (r.total, r.ok, r.failed, r.skipped, r.requests, r.claimed, r.queued)
      is distinct from (u.total, u.ok, u.failed, u.skipped, u.requests, 0, 0)`,
  "a lane's counters differ from the ledger": `
    select l.host, c.pending, l.live, c.requests, to_jsonb(u) as ledger from steadfetch.lanes l, steadfetch.counters_of(l.id) c, lateral (
      select count(*) filter (where state = 'pending') as pending, sum(attempts) as requests
      from steadfetch.urls where lane = l.id) u
    where (c.pending, l.live, c.requests) is distinct from (u.pending, u.pending > 0, u.requests)`,
  "a URL's attempts differ from its evidence": `
    select url, attempts from steadfetch.urls u
    where attempts <> (select count(*) from steadfetch.evidence where run = u.run and seq = u.seq and counted)
      + (select count(*) from steadfetch.first_attempts where run = u.run and seq = u.seq)`,
  'a page is stored for no success': `
    select url from steadfetch.pages where idem_key not in (select idem_key from steadfetch.results where state = 'ok')`,
  'left in backlog': 'select b.* from steadfetch.lanes l, steadfetch.backlog_of(l.id) b',
  'left in claims': 'select * from steadfetch.claims',
};

/** A connection for each statement, since the server does not last. */
export async function query<Row extends pg.QueryResultRow>(url: string, text: string): Promise<Row[]> {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  try {
    return (await client.query<Row>(text)).rows;
  } finally {
    await client.end();
  }
}

function isRight(site: Site, page: number, { state, reason, http_status, body }: Result): boolean {
  if (isMissing(site, page)) return state === 'failed' && reason === 'http_status' && http_status === 404;
  if (site.role === 'posts' && state === 'failed') return reason === 'unsafe_to_retry';
  const served = site.hits.some((hit) => hit.path === `/${page}` && hit.status === 200);
  return served && state === 'ok' && body === bodyOf(site, page);
}

/** Everything that is wrong in Postgres at the end of a run. */
export async function audit(database: string, sites: Site[]): Promise<string[]> {
  const problems: string[] = [];
  const results = await query<Result>(
    database,
    'select url, state, reason, error, http_status, body, depth from steadfetch.results',
  );
  const depthsOf = (site: Site): [page: number, depth: number][] =>
    site.role === 'crawl' ? [...depths()] : Array.from({ length: site.pages }, (_, page) => [page, 0]);
  const urls = sites.flatMap(depthsOf).length;
  if (results.length !== urls) problems.push(`${results.length} results for ${urls} URLs`);
  for (const site of sites) {
    const wrong = depthsOf(site).flatMap(([page, depth]) => {
      const own = results.filter((result) => result.url === `http://${site.host}/${page}`);
      return own.length === 1 && own[0]?.depth === depth && isRight(site, page, own[0] as Result)
        ? []
        : [{ page, results: own }];
    });
    if (wrong.length > 0)
      problems.push(`${site.name}: ${wrong.length} wrong results, such as ${JSON.stringify(wrong.slice(0, 2))}`);
  }
  for (const [what, text] of Object.entries(DISCREPANCIES)) {
    const rows = await query(database, `${text} limit 3`);
    if (rows.length > 0) problems.push(`${what}: ${JSON.stringify(rows)}`);
  }
  return problems;
}

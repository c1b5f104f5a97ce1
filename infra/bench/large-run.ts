export const RUN = 'large';

const HTML = `<html><h1>A product</h1><p class="price">9.99</p>${'<p>Some words about it.</p>'.repeat(8)}</html>`;

/**
 * SQL that makes a nightly crawl in mid-run: 85% of its URLs stored, 4% failed after three attempts, 1% skipped, and the
 * last 10% pending. One page in a hundred has changed. Nothing is fetched, and its hosts do not exist.
 */
export const largeRun = (urls: number, hosts: number): string[] => [
  `insert into steadfetch.runs (name, queue, state, options, policy)
   values ('${RUN}', 'steadfetch-fetch', 'running', '{"follow": "links", "sincePattern": "large-*"}',
     '{"defaults": {"extract": {"title": "h1", "price": ".price"}}}')`,
  `insert into steadfetch.urls (run, seq, lane, priority, depth, found_on, attempts, http_status, size, key, url, variant, host,
     state, reason, layer, error)
   select 1, n, n % ${hosts} + 1, 0, log(n)::int, nullif(n / 10, 0),
     case state when 'ok' then 1 when 'failed' then 3 else 0 end,
     case state when 'ok' then 200 when 'failed' then 500 end, ${HTML.length} * (state = 'ok')::int,
     sha256(convert_to('${RUN}:' || url, 'UTF8')), url, '', host, state,
     case state when 'failed' then 'attempts_exhausted' when 'skipped' then 'robots' end,
     case when state in ('failed', 'skipped') then 'origin' end,
     case state when 'failed' then 'HTTP 500' when 'skipped' then 'disallowed by robots.txt' end
   from generate_series(1, ${urls}) n, lateral (select 'shop' || n % ${hosts} || '.invalid' as host) h,
     lateral (select 'https://' || host || '/products/item-' || n || '?colour=red' as url,
       case when n > ${urls} * 0.9 then 'pending' when n % 97 < 4 then 'failed' when n % 97 = 4 then 'skipped' else 'ok' end as state) u`,
  `insert into steadfetch.bodies (digest, form, text)
   select key, 'text', '${HTML}' || seq from steadfetch.urls where state = 'ok'`,
  `insert into steadfetch.responses (run, seq, accepted, http_status, content_type, digest, form, data, change, fetched_at,
     attempt_id, duration_ms, bytes_received, route_type)
   select 1, seq, true, 200, 'text/html', key, 'text', '{"title": "A product", "price": "9.99"}',
     case when seq % 100 = 0 then 'changed' else 'same' end, now() - (${urls} - seq) * interval '5 ms',
     nextval('steadfetch.evidence_id_seq'), 20 + seq % 400, 900, 'direct'
   from steadfetch.urls where state = 'ok'`,
  `insert into steadfetch.evidence (captured_at, run, seq, attempt, http_status, duration_ms, bytes_received, counted, host,
     request_class, decision, route_type, error)
   select now() - (${urls} - seq) * interval '5 ms', 1, seq, attempt, http_status, 20 + seq % 400, 900, true, host, 'default',
     case when attempt < 3 then 'backoff_same_policy' else 'give_up' end, 'direct', error
   from steadfetch.urls, generate_series(1, attempts) attempt where state <> 'ok'`,
  `insert into steadfetch.lanes (id, run, host, gate, live) overriding system value
   select lane, 1, host, host, bool_or(state = 'pending') from steadfetch.urls group by lane, host`,
  `insert into steadfetch.lane_counters (lane, size, pending, requests, bytes)
   select lane, 4, count(*) filter (where state = 'pending'), sum(attempts), sum(attempts) * 900 from steadfetch.urls group by lane`,
  'insert into steadfetch.starved_lanes (lane, run, priority) select id, 1, 0 from steadfetch.lanes where live',
  `update steadfetch.urls set in_order = true where state = 'pending'`,
  `insert into steadfetch.progress select 1, date_trunc('second', now()) - n * interval '1 s', 190, 8, 2, 16
   from generate_series(1, ${urls} / 220) n`,
  `update steadfetch.runs set (total, ok, failed, skipped, requests, bytes) = (
     select count(*), count(*) filter (where state = 'ok'), count(*) filter (where state = 'failed'),
       count(*) filter (where state = 'skipped'), sum(attempts), sum(attempts) * 900 from steadfetch.urls)`,
  'vacuum analyze',
];

/** The pages that are timed, by what they show. */
export const pagesOf = (urls: number): Record<string, string> => ({
  Runs: '/',
  'Failures of all runs': '/failures',
  Hosts: '/hosts',
  Routes: '/routes',
  Workers: '/workers',
  Overview: `/runs/${RUN}`,
  Failures: `/runs/${RUN}/urls`,
  "One host's failures": `/runs/${RUN}/urls?host=shop1.invalid&match=exact`,
  'Search in failures': `/runs/${RUN}/urls?search=ITEM-97`,
  Data: `/runs/${RUN}/urls?state=ok`,
  'Data, last page': `/runs/${RUN}/urls?state=ok&after=${urls}`,
  'Search in data, no match': `/runs/${RUN}/urls?state=ok&search=nothing`,
  Pending: `/runs/${RUN}/urls?state=pending`,
  'A URL': `/runs/${RUN}/urls/10`,
  Crawl: `/runs/${RUN}/crawl`,
  'Try rules': `/runs/${RUN}/rules?rules=title:+h1`,
  Report: `/runs/${RUN}/report`,
  'Report, by the API': `/api/runs/${RUN}/report`,
  Policy: `/runs/${RUN}/policy`,
  'Changed pages': `/runs/${RUN}/urls?state=ok&change=changed`,
  Changes: `/runs/${RUN}/changes`,
});

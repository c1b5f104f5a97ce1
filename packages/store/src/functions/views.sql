-- A view is replaced and never dropped, so that users' own views and grants survive. Add columns only at the end.

-- Public: one row for each URL.
create or replace view steadfetch.results as
select r.name as run_id, encode(u.key, 'hex') as idem_key, u.url,
  case when u.reason is null then p.final_url else u.final_url end as final_url, u.state, u.reason, u.error, u.http_status,
  u.attempts, coalesce(p.content_type, k.content_type) as content_type, coalesce(p.html, k.html) as body,
  translate(encode(coalesce(p.raw, k.raw), 'base64'), e'\n', '') as body_base64,
  coalesce(p.data::jsonb, '{}') as data, p.changed, p.fetched_at,
  -- One NUL or half a surrogate pair would make an operator on this column fail for the whole run.
  coalesce(regexp_replace(u.meta::text, '(?<!\\)((?:\\\\)*)\\u(?:0000|d[89a-f]..)', '\1\\ufffd', 'g'), '{}')::jsonb as meta,
  u.host as target_host, u.seq as position,
  coalesce(p.change,
    (select steadfetch.change_from(e.data, p.data, p.changed) from steadfetch.pages e
      where p.changed is not null and e.idem_key = encode(steadfetch.key_in(r.options ->> 'since', u.url || u.variant), 'hex')),
    case p.changed when true then 'new' when false then 'same' end) as change,
  u.depth, (select url from steadfetch.urls where run = u.run and seq = u.found_on) as found_on,
  a.warc_file, a.warc_offset, a.warc_length
from steadfetch.urls u
join steadfetch.runs r on r.id = u.run
left join steadfetch.pages p on p.idem_key = encode(u.key, 'hex')
left join steadfetch.archived a on a.key = u.key and u.state <> 'pending'
left join steadfetch.rejected_pages k on u.reason = 'invalid_content' and k.idem_key = encode(u.key, 'hex')
where u.seq > 0;

-- Public: one row for each page and link of a run with --check-links. A link has the result of its URL's page, or else of
-- its check. One that is a duplicate has that of the page which it redirects to.
create or replace view steadfetch.links as
select r.name as run_id, page.url as found_on, link.url, link.text,
  coalesce(result.state, case g.left_out when 'sign_out' then 'skipped' else 'pending' end) as state,
  result.reason, result.http_status, l.seq as position
from steadfetch.runs r
join steadfetch.page_links l on l.run = r.id
cross join lateral (select url from steadfetch.urls where run = l.run and seq = l.seq limit 1) page
cross join json_to_recordset(l.links::json) g (urls text[], texts text[], variant text, left_out text)
cross join unnest(g.urls, g.texts) link (url, text)
left join lateral (
  select seq, duplicate_of from steadfetch.urls where key = sha256(convert_to(r.name || ':' || link.url || g.variant, 'UTF8'))
  union all select seq, null from steadfetch.urls where final_key = sha256(convert_to(r.name || ':' || link.url || g.variant, 'UTF8'))
  union all select seq, null from steadfetch.urls
  where key = sha256(convert_to(r.name || ':' || link.url || g.variant || ' check', 'UTF8')) limit 1) target on true
left join lateral (
  select state, reason, http_status from steadfetch.urls
  where run = r.id and seq = coalesce(target.duplicate_of, target.seq) limit 1) result on true
where r.options @> '{"checkLinks": true}';

-- Public: one row for each attempt.
create or replace view steadfetch.attempts as
select r.name as run_id, u.url, e.host as target_host, e.request_class,
  case when e.session_id is null then 'rotating' else 'sticky' end as session_mode, e.session_scope, e.session_id,
  e.attempt, e.layer, e.http_status, e.error, e.retry_after, e.duration_ms, e.bytes_received, e.decision, e.wait_ms,
  e.exit as proxy_route_id, e.captured_at, e.response_headers, e.body_excerpt,
  encode(u.key, 'hex') as idem_key, e.seq as position, e.id, coalesce(e.request_url, u.url) as request_url
from steadfetch.evidence e
join steadfetch.runs r on r.id = e.run
left join steadfetch.urls u on u.run = e.run and u.seq = e.seq;

-- The workers whose heartbeat is recent.
create or replace view steadfetch.live_workers as select * from steadfetch.workers where seen_at > now() - interval '6 seconds';

-- A view is replaced and never dropped, so that users' own views and grants survive. Add columns only at the end.

-- Public: one row for each URL.
create or replace view steadfetch.results as
select r.name as run_id, encode(u.key, 'hex') as idem_key, u.url,
  case when u.reason is null then p.final_url else u.final_url end as final_url, u.state, u.reason, u.error, u.http_status,
  u.attempts, p.content_type, p.html as body, translate(encode(p.raw, 'base64'), e'\n', '') as body_base64,
  coalesce(p.data::jsonb, '{}') as data, p.changed, p.fetched_at,
  -- One NUL or half a surrogate pair would make an operator on this column fail for the whole run.
  coalesce(regexp_replace(u.meta::text, '(?<!\\)((?:\\\\)*)\\u(?:0000|d[89a-f]..)', '\1\\ufffd', 'g'), '{}')::jsonb as meta,
  u.host as target_host, u.seq as position,
  coalesce(p.change,
    (select steadfetch.change_from(e.data, p.data, p.changed) from steadfetch.pages e
      where p.changed is not null and e.idem_key = encode(steadfetch.key_in(r.options ->> 'since', u.url || u.variant), 'hex')),
    case p.changed when true then 'new' when false then 'same' end) as change
from steadfetch.urls u
join steadfetch.runs r on r.id = u.run
left join steadfetch.pages p on p.idem_key = encode(u.key, 'hex');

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

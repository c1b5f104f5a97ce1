-- Public: one row for each URL.
create view steadfetch.results as
select r.name as run_id, encode(u.key, 'hex') as idem_key, u.url, p.final_url, u.state, u.reason, u.error, u.http_status,
  u.attempts, p.content_type, p.html as body, translate(encode(p.raw, 'base64'), e'\n', '') as body_base64,
  coalesce(p.data::jsonb, '{}') as data, p.changed, p.fetched_at,
  -- One NUL or half a surrogate pair would make an operator on this column fail for the whole run.
  coalesce(regexp_replace(u.meta::text, '(?<!\\)((?:\\\\)*)\\u(?:0000|d[89a-f]..)', '\1\\ufffd', 'g'), '{}')::jsonb as meta,
  u.host as target_host, u.seq as position
from steadfetch.urls u
join steadfetch.runs r on r.id = u.run
left join steadfetch.pages p on p.idem_key = encode(u.key, 'hex');

-- Public: one row for each attempt.
create view steadfetch.attempts as
select r.name as run_id, u.url, e.host as target_host, e.request_class,
  case when e.session_id is null then 'rotating' else 'sticky' end as session_mode, e.session_scope, e.session_id,
  e.attempt, e.layer, e.http_status, e.error, e.retry_after, e.duration_ms, e.bytes_received, e.decision, e.wait_ms,
  e.exit as proxy_route_id, e.captured_at, e.response_headers, e.body_excerpt,
  encode(u.key, 'hex') as idem_key, e.seq as position, e.id
from steadfetch.evidence e
join steadfetch.runs r on r.id = e.run
left join steadfetch.urls u on u.run = e.run and u.seq = e.seq;

-- Whether a host is one that a user means by `name`, which as in a policy also covers www., every port, and *.domain.
create function steadfetch.host_matches(_host text, _name text) returns boolean language sql immutable as $$
  select _host = _name or _host = 'www.' || _name
    or starts_with(_host, _name || ':') or starts_with(_host, 'www.' || _name || ':')
    or (starts_with(_name, '*.') and (right(_host, length(_name) - 1) = substr(_name, 2)
      or strpos(_host, substr(_name, 2) || ':') > 0))
$$;

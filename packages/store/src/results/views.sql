-- A view is replaced and never dropped, so that users' own views and grants survive. Add columns only at the end.

-- A result, in the types in which it is stored. Exports read this, and the public views are made of it.
create or replace view steadfetch.stored_results as
select u.run, u.seq, encode(u.key, 'hex') as idem_key, u.url, u.host,
  case when u.reason is not null then u.final_url when p.accepted then coalesce(p.final_url, u.url) end as final_url,
  u.state, u.reason, u.error, u.http_status, u.attempts, p.content_type, p.digest, p.form, p.charset, b.text, b.raw,
  case when p.accepted then p.data end as data,
  compared.change, compared.change <> 'same' as changed,
  case when p.accepted then p.fetched_at end as fetched_at,
  u.meta, u.depth, (select url from steadfetch.urls where run = u.run and seq = u.found_on) as found_on,
  b.warc_file, b.warc_offset, b.warc_length, p.accepted, p.headers, p.rules_hash, p.filled, p.stored_changed,
  (select coalesce(e.data, '{}') from steadfetch.copy_of(u.run, u.key, u.url || u.variant) e where compared.change is distinct from 'new') as was
from steadfetch.urls u
left join steadfetch.responses p on p.run = u.run and p.seq = u.seq
left join steadfetch.bodies b on b.digest = p.digest and b.form = p.form
cross join lateral (
  select case when p.accepted then p.change
    -- It redirects to a page that another URL of the crawl has, and so has no response of its own.
    when u.reason = 'duplicate' then (
      select 'moved'::text from steadfetch.copy_of(u.run, u.key, u.url || u.variant) e where steadfetch.has_moved(u.url, e.final_url, u.final_url))
    end as change) compared
where u.kind = 'page';

-- Public: one row for each URL.
create or replace view steadfetch.results as
select r.name as run_id, s.idem_key, s.url, s.final_url, s.state, s.reason, s.error, s.http_status, s.attempts, s.content_type,
  s.text as body, translate(encode(s.raw, 'base64'), e'\n', '') as body_base64, coalesce(s.data::jsonb, '{}') as data, s.changed, s.fetched_at,
  -- One NUL or half a surrogate pair would make an operator on this column fail for the whole run.
  coalesce(regexp_replace(s.meta::text, '(?<!\\)((?:\\\\)*)\\u(?:0000|d[89a-f]..)', '\1\\ufffd', 'g'), '{}')::jsonb as meta,
  s.host as target_host, s.seq as position, s.change, s.depth, s.found_on, s.warc_file, s.warc_offset, s.warc_length, s.was::jsonb as was
from steadfetch.stored_results s
join steadfetch.runs r on r.id = s.run and r.expires_at is null;

-- Public: one row for each URL that has a page. It has the undocumented columns too, since a user's `select *` names them.
create or replace view steadfetch.pages as
select s.idem_key collate "C" as idem_key, r.name as run_id, s.url, s.final_url, s.http_status, s.content_type, s.text as html, s.raw, s.data,
  s.headers ->> 'etag' as etag, s.headers ->> 'last-modified' as last_modified, s.headers ->> 'link' as link, s.rules_hash,
  coalesce(s.stored_changed, s.changed) as changed, s.fetched_at, s.change, null::json as link_directives, s.filled as tally
from steadfetch.stored_results s
join steadfetch.runs r on r.id = s.run and r.expires_at is null
where s.accepted;

-- The attempts that responses stand for, with the columns of `evidence`.
create or replace view steadfetch.first_attempts as
select p.attempt_id as id, p.fetched_at as captured_at, p.run, p.seq, 1 as attempt, p.http_status, p.duration_ms, null::bigint as wait_ms,
  p.bytes_received, true as counted,
  (select host from steadfetch.urls where run = p.run and seq = p.seq) as host,
  (select coalesce(request_class, 'default') from steadfetch.urls where run = p.run and seq = p.seq) as request_class,
  'stored'::text as decision, p.route_type, null::text as layer, null::text as error, null::text as retry_after, p.exit,
  null::text as session_id, null::text as session_scope, null::jsonb as response_headers, null::text as body_excerpt, null::text as request_url
from steadfetch.responses p
where p.attempt_id is not null;

-- Public: one row for each attempt.
create or replace view steadfetch.attempts as
select r.name as run_id, u.url, e.host as target_host, e.request_class,
  case when e.session_id is null then 'rotating' else 'sticky' end as session_mode, e.session_scope, e.session_id,
  e.attempt, e.layer, e.http_status, e.error, e.retry_after, e.duration_ms, e.bytes_received, e.decision, e.wait_ms,
  e.exit as proxy_route_id, e.captured_at, e.response_headers, e.body_excerpt,
  encode(u.key, 'hex') as idem_key, e.seq as position, e.id, coalesce(e.request_url, u.url) as request_url
from steadfetch.runs r
cross join lateral (
  select * from steadfetch.evidence where run = r.id union all select * from steadfetch.first_attempts where run = r.id) e
left join steadfetch.urls u on u.run = r.id and u.seq = e.seq
where r.expires_at is null;

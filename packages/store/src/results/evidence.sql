create or replace function steadfetch.store_evidence(_attempts json) returns void language plpgsql as $$
begin
  insert into steadfetch.evidence (captured_at, run, seq, attempt, http_status, duration_ms, wait_ms, bytes_received, counted,
    host, request_class, decision, route_type, layer, error, retry_after, exit, session_id, session_scope,
    response_headers, body_excerpt, request_url)
  select to_timestamp(at_ms / 1000), a.run, a.seq, attempt, a.http_status, duration_ms, wait_ms, bytes_received, counted,
    coalesce(a.host, u.host), coalesce(u.request_class, 'default'), decision, route_type, layer, error, retry_after, exit,
    session_id, session_scope, response_headers, body_excerpt, request_url
  from json_to_recordset(_attempts) a (
      run int, seq int, attempt int, counted boolean, decision text, at_ms float8, duration_ms int, wait_ms float8,
      host text, request_url text, http_status int, bytes_received bigint, layer text, error text, retry_after text,
      route_type text, exit text, session_id text, session_scope text, response_headers jsonb, body_excerpt text),
    lateral (select host, request_class from steadfetch.urls where run = a.run and seq = a.seq limit 1) u
  order by at_ms;
end $$;

-- Gives first attempts rows of their own in `evidence`, since the responses that stand for them may be replaced.
create or replace function steadfetch.write_first_attempts(_run int, _seqs int[]) returns void language plpgsql as $$
begin
  insert into steadfetch.evidence overriding system value select * from steadfetch.first_attempts where run = _run and seq = any(_seqs);
  update steadfetch.responses set attempt_id = null where run = _run and seq = any(_seqs) and attempt_id + 0 is not null;
end $$;

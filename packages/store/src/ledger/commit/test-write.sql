-- Writes a page, a URL and an attempt, and rolls them back. If Postgres refuses even this, then a refused commit is no
-- single page's fault.
create or replace function steadfetch.test_write() returns void language plpgsql as $$
declare
  digest bytea := uuid_send(gen_random_uuid());
begin
  set constraints all immediate;
  insert into steadfetch.bodies (digest, form, text) values (digest, 'text', '<!doctype html><title>A test</title>');
  insert into steadfetch.responses (run, seq, fetched_at, http_status, accepted, change, digest, form, content_type)
  values (0, pg_backend_pid(), now(), 200, true, 'new', digest, 'text', 'text/html');
  insert into steadfetch.urls (run, seq, lane, priority, depth, key, url, variant, host)
  values (0, pg_backend_pid(), 0, 0, 0, digest, 'https://steadfetch.invalid/', '', 'steadfetch.invalid');
  update steadfetch.urls set state = 'ok', attempts = 1, http_status = 200 where run = 0 and seq = pg_backend_pid();
  insert into steadfetch.evidence (captured_at, run, seq, attempt, duration_ms, bytes_received, counted, host, request_class,
    decision, route_type)
  values (now(), 0, 0, 1, 0, 0, true, 'steadfetch.invalid', 'default', 'stored', 'direct');
  raise sqlstate 'SF000';
exception when sqlstate 'SF000' then
  return;
end $$;

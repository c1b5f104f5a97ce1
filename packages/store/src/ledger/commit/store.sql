-- The verb `store`: the URL has its page. `size` is the bytes of its body, by which exports bound what they read at once.
create or replace function steadfetch.store_urls(_urls json) returns steadfetch.url_change[] language plpgsql as $$
declare
  changes steadfetch.url_change[];
begin
  with stored as (
    update steadfetch.urls u set state = 'ok', reason = null, layer = null, error = null, final_url = null,
      checkpoint = null, retry_checkpoint = null, duplicate_of = null,
      attempts = u.attempts + s.counted::int,
      http_status = s.http_status,
      size = s.size,
      final_key = case when s.redirected then u.final_key end
    from json_to_recordset(_urls) s (run int, seq int, counted boolean, http_status int, size int, redirected boolean),
      lateral (select ctid as tid, state from steadfetch.urls where run = s.run and seq = s.seq limit 1) old
    where u.ctid = old.tid
    returning (u.run, u.seq, u.lane, u.session, u.kind, old.state, u.state, u.kind = 'page')::steadfetch.url_change as change)
  select array_agg(change) into changes from stored;
  return changes;
end $$;

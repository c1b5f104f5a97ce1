-- The verbs `fail` and `skip`, which differ only in the `state` that they give.

-- `attempted` says that a request was made, so that `http_status` and `final_url` replace the stored ones even if they are
-- null. A null `layer` or `error` keeps the stored one. `retry_checkpoint` is what the command `retry` begins with.
create type steadfetch.ending as (
  run int, seq int, state text, reason text, layer text, error text,
  counted boolean, attempted boolean, http_status int, final_url text, retry_checkpoint text, size int
);

-- A URL that was fetched again, and still has the page of its last success, is `ok` again with that page.
create or replace function steadfetch.fail_urls(_endings steadfetch.ending[]) returns steadfetch.url_change[] language plpgsql as $$
declare
  changes steadfetch.url_change[];
begin
  with found as materialized (
    select e.*, old.tid, old.state as old_state,
      (select http_status from steadfetch.responses where run = e.run and seq = e.seq and accepted) as stored_status
    from unnest(_endings) e, lateral (select ctid as tid, state from steadfetch.urls where run = e.run and seq = e.seq limit 1) old
  ), failed as (
    update steadfetch.urls u set state = f.state, reason = f.reason, checkpoint = null,
      attempts = u.attempts + f.counted::int,
      layer = coalesce(f.layer, u.layer),
      error = coalesce(f.error, u.error),
      http_status = case when f.attempted then f.http_status else u.http_status end,
      final_url = case when f.attempted then f.final_url else coalesce(f.final_url, u.final_url) end,
      retry_checkpoint = f.retry_checkpoint::json,
      size = coalesce(f.size, 0),
      duplicate_of = case when f.reason = 'duplicate' then u.duplicate_of end
    from found f where u.ctid = f.tid and f.stored_status is null
    returning (u.run, u.seq, u.lane, u.session, u.kind, f.old_state, u.state,
      u.kind = 'page' and f.reason <> 'cancelled')::steadfetch.url_change as change
  ), ok_again as (
    update steadfetch.urls u set state = 'ok', layer = null, error = null, checkpoint = null,
      attempts = u.attempts + f.counted::int,
      http_status = f.stored_status
    from found f where u.ctid = f.tid and f.stored_status is not null
    returning (u.run, u.seq, u.lane, u.session, u.kind, f.old_state, u.state, false)::steadfetch.url_change
  )
  select array(table failed union all table ok_again) into changes;
  return changes;
end $$;

-- The verb `retry`: the URL stays pending, and its job is delayed. `wait`, `restart` and `send` save the same things.
--
-- `checkpoint` is what its next job starts from. It is JSON that is stored unread, and so is `retry_checkpoint`.
-- `attempted` says that a request was made, so that `http_status` replaces the stored one even if it is null.
create or replace function steadfetch.save_checkpoints(_urls json) returns void language plpgsql as $$
begin
  update steadfetch.urls u set
    attempts = u.attempts + c.counted::int,
    layer = coalesce(c.layer, u.layer),
    error = coalesce(c.error, u.error),
    http_status = case when c.attempted then c.http_status else u.http_status end,
    final_url = case when not c.attempted then u.final_url end,
    checkpoint = c.checkpoint::json,
    retry_checkpoint = c.retry_checkpoint::json,
    is_retry = u.is_retry or c.attempted or c.checkpoint is not null
  from json_to_recordset(_urls) c (
      run int, seq int, counted boolean, attempted boolean, http_status int, layer text, error text, checkpoint text, retry_checkpoint text),
    lateral (select ctid as tid from steadfetch.urls where run = c.run and seq = c.seq limit 1) found
  -- A URL that has only been turned away has nothing to save.
  where u.ctid = found.tid and (c.attempted or c.checkpoint is not null or u.checkpoint is not null);
end $$;

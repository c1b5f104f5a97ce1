-- Makes a single, with its URL, in one transaction. Returns its id and what was claimed.
create or replace function steadfetch.open_single(_name text, _policy json, _options jsonb, _queue text, _urls json, _seconds float8)
returns json language plpgsql as $$
declare
  -- The policy is set apart from this, because applying one wakes every host of the fleet that waits.
  _run int := steadfetch.open_run(_name, null, _options, false, _queue, _name);
  added json;
begin
  update steadfetch.runs set policy = _policy, expires_at = now() + _seconds * interval '1 second' where id = _run;
  perform steadfetch.copy_policy_keys(_run);
  added := steadfetch.add_input(_name, _urls);
  perform steadfetch.close_producer(_name, true);
  return json_build_object('run', _run, 'work', added -> 'work');
end $$;

-- Cancels the singles whose time is up, and those `_abandoned` by their callers. Marks for removal, and returns, a batch of
-- those whose results nobody will read. A caller has a minute beyond its time to read one.
create or replace function steadfetch.expire_singles(_abandoned int[]) returns int[] language plpgsql as $$
declare
  _run int;
  marked int[];
begin
  if _abandoned = '{}' and not exists (select from steadfetch.runs where expires_at < now()) then return '{}'; end if;
  perform steadfetch.lock_ledger();
  update steadfetch.runs set expires_at = '-infinity' where id = any(_abandoned) and expires_at is not null;
  for _run in select id from steadfetch.runs where expires_at < now() and closed_at is null loop
    perform steadfetch.change_state(_run, '{running,paused,blocked}', 'cancelled');
    perform steadfetch.cancel_urls(_run, null, 0);
    perform steadfetch.finish_or_block(array[_run]);
  end loop;
  with batch as (
    update steadfetch.runs set pruning = true where id = any(array(
      select id from steadfetch.runs where expires_at < now() - interval '1 minute' and closed_at is not null limit 1000))
    returning id)
  select coalesce(array_agg(id), '{}') into marked from batch;
  return marked;
end $$;

-- The row that answers a client: its own if that is under a day old, else a file that another client has read within a
-- day, else its own as it stands.
create or replace function steadfetch.robots_for(_origin text, _client text) returns setof steadfetch.robots language sql stable as $$
  select * from steadfetch.robots
  where origin = _origin and (client = _client or (fetched_at > now() - interval '1 day' and not refused))
  order by (fetched_at > now() - interval '1 day') is true desc, client = _client desc, fetched_at desc
  limit 1
$$;

-- For each origin and client, returns the robots.txt if that is under a day old. Otherwise the worker gets the lease to
-- read it, unless another has that lease or a backoff is running.
create or replace function steadfetch.lease_robots(_worker text, _keys json) returns json language plpgsql as $$
begin
  perform set_config('synchronous_commit', 'off', true); -- a lease need not outlive a crash
  insert into steadfetch.robots as r (origin, client, reader)
  select origin, client, _worker from json_to_recordset(_keys) as k (origin text, client text)
  where not exists (select from steadfetch.robots_for(k.origin, k.client) where fetched_at > now() - interval '1 day' offset 0)
  order by origin, client
  on conflict (origin, client) do update set reader = _worker, rules = null, fetched_at = null
  where coalesce(r.fetched_at < now() - interval '1 day', true) and coalesce(r.retry_at <= now() + interval '50 ms', true)
    and not exists (select from steadfetch.live_workers where id = r.reader);
  return (select json_agg(json_build_object('rules', rules, 'refused', refused, 'ageMs', steadfetch.ms(now()) - steadfetch.ms(fetched_at),
      'mine', reader = _worker, 'busy', reader is not null, 'failures', failures, 'error', error,
      'failingSince', steadfetch.ms(failing_since), 'waitMs', steadfetch.ms(retry_at) - steadfetch.ms(now())) order by n)
    from rows from (json_to_recordset(_keys) as (origin text, client text)) with ordinality k (origin, client, n),
      steadfetch.robots_for(k.origin, k.client));
end $$;

-- Ends leases: with the rules, with an error and a backoff, or with neither.
create or replace function steadfetch.save_robots(_readings json) returns void language plpgsql as $$
begin
  perform set_config('synchronous_commit', 'off', true);
  insert into steadfetch.robots as r (origin, client, rules, refused, fetched_at, failures, failing_since, retry_at, error)
  select origin, client, rules, refused is true, case when rules is not null then now() end, (error is not null)::int,
    case when error is not null then now() end, now() + "waitMs" * interval '1 ms', error
  from json_to_recordset(_readings) as x (origin text, client text, rules text, refused boolean, error text, "waitMs" float8)
  order by origin, client
  on conflict (origin, client) do update set reader = null, rules = excluded.rules, refused = excluded.refused,
    fetched_at = excluded.fetched_at, retry_at = excluded.retry_at,
    failures = case when excluded.rules is null then r.failures + excluded.failures else 0 end,
    failing_since = case when excluded.rules is null then coalesce(r.failing_since, excluded.failing_since) end,
    error = case when excluded.rules is null then coalesce(excluded.error, r.error) end;
end $$;

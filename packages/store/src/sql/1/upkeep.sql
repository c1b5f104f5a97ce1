-- A worker's heartbeat. It advances its queue's runs' clocks, ends or blocks them, and fills windows that have opened.
create function steadfetch.tick(_worker json) returns json language plpgsql as $$
declare
  me steadfetch.workers := json_populate_record(null::steadfetch.workers, _worker);
  work json;
begin
  insert into steadfetch.workers values (me.id, me.name, me.queue, me.slots, me.busy, me.epoch, me.orphans, me.resolved, now(), now())
  on conflict (id) do update
  set slots = me.slots, busy = me.busy, epoch = me.epoch, orphans = me.orphans, resolved = me.resolved, seen_at = now();

  if exists (select from steadfetch.runs where closed_at is null and queue = me.queue) then
    perform steadfetch.lock_books();
    update steadfetch.runs set ticked_at = clock_timestamp(), clock_ms = clock_ms
      + least(greatest(steadfetch.ms(clock_timestamp()) - steadfetch.ms(ticked_at), 0), 1000)
    where closed_at is null and queue = me.queue and state = 'running';
    perform steadfetch.settle(array(select id from steadfetch.runs where closed_at is null and queue = me.queue));
    work := steadfetch.claim(me.queue, '{}');
  end if;

  return json_build_object(
    'now', steadfetch.ms(clock_timestamp()),
    'version', (select version from steadfetch.fleet),
    'clocks', (select coalesce(json_object_agg(id, clock_ms), '{}') from steadfetch.runs where closed_at is null),
    'agreed', not exists (select from steadfetch.live_workers where epoch <> me.epoch),
    'resolved', array(select distinct resolved from steadfetch.live_workers where resolved is not null limit 3),
    'work', work);
end $$;

-- Mends what a crash can leave, short of lost jobs, and reports runs that have made no progress for `_stall_ms`.
create function steadfetch.sweep(_queue text, _stall_ms float8) returns void language plpgsql as $$
declare
  run_ids int[] := array(select id from steadfetch.runs where closed_at is null and queue = _queue and state = 'running');
  idle bigint[];
begin
  delete from steadfetch.workers where seen_at < now() - interval '1 hour';
  if exists (select from steadfetch.producers where until < now() - interval '1 hour') then
    perform steadfetch.lock_books();
    with gone as (delete from steadfetch.producers where until < now() - interval '1 hour' returning run)
    update steadfetch.sessions
    set state = case when name is not null then '{"broken": "its input stopped in mid-list for over an hour"}'::json end
    where run = any(array(select run from gone)) and head is null and state is not null;
  end if;
  perform steadfetch.hand_over(id, heir) from steadfetch.runs r
  where closed_at is null and heir = _queue and not exists (select from steadfetch.live_workers where queue = r.queue);
  if run_ids = '{}' then return; end if;
  -- Lanes that have URLs and that nothing would wake.
  idle := array(select id from steadfetch.lanes l where run = any(run_ids) and live and starved_at is null
    and not exists (select from steadfetch.claims where gate = l.gate and queue = _queue and due_at is null offset 0)
    and not exists (select from steadfetch.waits where gate = l.gate and queue = _queue and lane in (0, l.id) offset 0)
    and (held > 0 or exists (select from steadfetch.backlog where lane = l.id offset 0)) limit 1000);

  perform steadfetch.lock_books();
  perform steadfetch.stir(idle);
  perform steadfetch.tally(array(
    select (run, null, id, null, null, false, 0, 0, 0, 0, 0, null, null, false)::steadfetch.change
    from steadfetch.lanes where id = any(idle) and held > 0));
  perform steadfetch.release(array(select ticket from steadfetch.claims c where queue <> _queue and run = any(run_ids)
    and not exists (select from steadfetch.live_workers where queue = c.queue)));
  with stalled as (
    update steadfetch.runs set progress_ms = null where id = any(run_ids) and clock_ms - progress_ms > _stall_ms returning id)
  select array_agg(id) into run_ids from stalled;
  perform steadfetch.notify(id, 'stalled') from unnest(run_ids) id;
end $$;

-- For each origin: its robots.txt if that is under a day old; else, if nobody is reading it and no backoff is running,
-- the turn to read it.
create function steadfetch.lease_robots(_worker text, _origins text[]) returns json language plpgsql as $$
begin
  perform set_config('synchronous_commit', 'off', true); -- a lease need not outlive a crash
  insert into steadfetch.robots as r (origin, reader)
  select origin, _worker from unnest(_origins) o (origin)
  where not exists (select from steadfetch.robots where origin = o.origin and fetched_at > now() - interval '1 day' offset 0)
  order by origin
  on conflict (origin) do update set reader = _worker, rules = null, fetched_at = null
  where coalesce(r.fetched_at < now() - interval '1 day', true) and coalesce(r.retry_at <= now() + interval '50 ms', true)
    and not exists (select from steadfetch.live_workers where id = r.reader);
  return (select json_agg(json_build_object('rules', rules, 'ageMs', steadfetch.ms(now()) - steadfetch.ms(fetched_at),
      'mine', reader = _worker, 'busy', reader is not null, 'failures', failures, 'error', error,
      'failingSince', steadfetch.ms(failing_since), 'waitMs', steadfetch.ms(retry_at) - steadfetch.ms(now())) order by n)
    from unnest(_origins) with ordinality o (name, n), lateral (select * from steadfetch.robots where origin = o.name limit 1) r);
end $$;

-- Ends turns: with the rules, with an error and a backoff, or with neither.
create function steadfetch.save_robots(_readings json) returns void language plpgsql as $$
begin
  perform set_config('synchronous_commit', 'off', true);
  insert into steadfetch.robots as r (origin, rules, fetched_at, failures, failing_since, retry_at, error)
  select origin, rules, case when rules is not null then now() end, (error is not null)::int,
    case when error is not null then now() end, now() + "waitMs" * interval '1 ms', error
  from json_to_recordset(_readings) as x (origin text, rules text, error text, "waitMs" float8) order by origin
  on conflict (origin) do update set reader = null, rules = excluded.rules, fetched_at = excluded.fetched_at,
    retry_at = excluded.retry_at,
    failures = case when excluded.rules is null then r.failures + excluded.failures else 0 end,
    failing_since = case when excluded.rules is null then coalesce(r.failing_since, excluded.failing_since) end,
    error = case when excluded.rules is null then coalesce(excluded.error, r.error) end;
end $$;

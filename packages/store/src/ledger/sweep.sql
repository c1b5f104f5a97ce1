-- Wakes a run's lanes that have URLs and that nothing else would wake. Each call looks at a thousand from a random place,
-- and a thousand from the start. The caller holds the ledger lock.
create or replace function steadfetch.wake_idle_lanes(_run int, _queue text) returns void language plpgsql as $$
declare
  oldest bigint := (select last_value from steadfetch.oldest_ticket);
  start bigint := (select min(id) + random() * (max(id) - min(id)) from steadfetch.lanes where run = _run and live);
begin
  perform steadfetch.wake_lanes(_run, array(
    select id from (
      (select id, gate from steadfetch.lanes where run = _run and live and id < start order by id limit 1000)
      union all
      (select id, gate from steadfetch.lanes where run = _run and live and id >= start order by id limit 1000)) l
    where not exists (select from steadfetch.starved_lanes where lane = l.id offset 0)
      and not exists (select from steadfetch.claims
        where gate = l.gate and queue = _queue and ticket >= oldest and due_at is null and not cancelled offset 0)
      and not exists (select from steadfetch.waits where gate = l.gate and queue = _queue and lane in (0, l.id) offset 0)
      and exists (select from steadfetch.backlog_of(l.id) offset 0)));
end $$;

-- Mends what a crash can leave, other than lost jobs, and reports runs that have made no progress for `_stall_ms`.
create or replace function steadfetch.sweep(_queue text, _stall_ms float8) returns void language plpgsql as $$
declare
  run_ids int[] := array(select id from steadfetch.runs where closed_at is null and queue = _queue and state = 'running');
begin
  perform steadfetch.skip_flush();
  perform steadfetch.lock_ledger();
  -- Tickets are given out under the ledger lock, so no lower one can appear later.
  perform setval('steadfetch.oldest_ticket', min(ticket)) from steadfetch.claims
  where ticket >= (select last_value from steadfetch.oldest_ticket) and due_at is null and not cancelled;

  delete from steadfetch.workers where seen_at < now() - interval '1 hour';
  with gone as (delete from steadfetch.producers where until < now() - interval '1 hour' returning run)
  update steadfetch.sessions
  set state = case when name is not null then '{"broken": "its input stopped in mid-list for over an hour"}'::json end
  where run = any(array(select run from gone)) and head is null and state is not null;
  perform steadfetch.move_to_queue(id, next_queue) from steadfetch.runs r
  where closed_at is null and next_queue = _queue and not exists (select from steadfetch.live_workers where queue = r.queue);
  if run_ids = '{}' then return; end if;

  perform steadfetch.wake_idle_lanes(id, _queue) from unnest(run_ids) id;
  perform steadfetch.release(array(select ticket from steadfetch.open_claims c where queue <> _queue and run = any(run_ids)
    and not exists (select from steadfetch.live_workers where queue = c.queue)));
  with stalled as (
    update steadfetch.runs set progress_ms = null where id = any(run_ids) and clock_ms - progress_ms > _stall_ms returning id)
  select array_agg(id) into run_ids from stalled;
  perform steadfetch.notify(id, 'stalled') from unnest(run_ids) id;
end $$;

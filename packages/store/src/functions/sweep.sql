-- Mends what a crash can leave, other than lost jobs, and reports runs that have made no progress for `_stall_ms`.
create or replace function steadfetch.sweep(_queue text, _stall_ms float8) returns void language plpgsql as $$
declare
  run_ids int[] := array(select id from steadfetch.runs where closed_at is null and queue = _queue and state = 'running');
  idle bigint[];
begin
  delete from steadfetch.workers where seen_at < now() - interval '1 hour';
  if exists (select from steadfetch.producers where until < now() - interval '1 hour') then
    perform steadfetch.lock_ledger();
    with gone as (delete from steadfetch.producers where until < now() - interval '1 hour' returning run)
    update steadfetch.sessions
    set state = case when name is not null then '{"broken": "its input stopped in mid-list for over an hour"}'::json end
    where run = any(array(select run from gone)) and head is null and state is not null;
  end if;
  perform steadfetch.move_to_queue(id, next_queue) from steadfetch.runs r
  where closed_at is null and next_queue = _queue and not exists (select from steadfetch.live_workers where queue = r.queue);
  if run_ids = '{}' then return; end if;
  -- Lanes that have URLs and that nothing would wake.
  idle := array(select id from steadfetch.lanes l where run = any(run_ids) and live and starved_at is null and parked_at is null
    and not exists (select from steadfetch.claims where gate = l.gate and queue = _queue and due_at is null offset 0)
    and not exists (select from steadfetch.waits where gate = l.gate and queue = _queue and lane in (0, l.id) offset 0)
    and exists (select from steadfetch.backlog where lane = l.id offset 0) limit 1000);

  perform steadfetch.lock_ledger();
  perform steadfetch.wake_lanes(idle);
  perform steadfetch.release(array(select ticket from steadfetch.claims c where queue <> _queue and run = any(run_ids)
    and not exists (select from steadfetch.live_workers where queue = c.queue)));
  with stalled as (
    update steadfetch.runs set progress_ms = null where id = any(run_ids) and clock_ms - progress_ms > _stall_ms returning id)
  select array_agg(id) into run_ids from stalled;
  perform steadfetch.notify(id, 'stalled') from unnest(run_ids) id;
end $$;

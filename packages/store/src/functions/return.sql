-- Moves a returned URL to the backlog of the host that it must wait for, or restarts its session, and records the lane's
-- wait.
create or replace function steadfetch.return_to_backlog(_entry steadfetch.entry, _claim steadfetch.claims) returns void language plpgsql as $$
declare
  u record;
  target record;
  wait record;
begin
  select lane, priority, session, checkpoint is not null as retry into u from steadfetch.urls where run = _claim.run and seq = _claim.seq;
  select id, gate into target from steadfetch.lanes where id = u.lane and host = coalesce(_entry.host, host);
  if not found then
    select id, gate into target from steadfetch.lane_of(_claim.run, _entry.host, coalesce(_entry.host_gate, _entry.host), coalesce(_entry.size, 1));
    if _entry.next = 'return' then
      update steadfetch.urls set lane = target.id where run = _claim.run and seq = _claim.seq;
      update steadfetch.lanes set pending = pending - 1, live = pending > 1 where id = u.lane;
      perform steadfetch.add_to_lanes(array[target.id], array[u.priority]);
    end if;
  end if;

  -- A lane that a redirect has made learns its domain here.
  if _entry.host_domain is not null then
    update steadfetch.lanes set domain = _entry.host_domain, domain_size = _entry.host_domain_size where id = target.id and domain is null;
  end if;

  if _entry.next = 'return' then
    insert into steadfetch.backlog values (target.id,
      case when _entry.to_back then steadfetch.last_rank() else steadfetch.rank(u.priority, u.retry) end, _claim.seq);
    if (select queue from steadfetch.runs where id = _claim.run) <> _claim.queue or target.gate <> _claim.gate then
      perform steadfetch.wake_lanes(array[target.id]);
    end if;
  elsif _entry.next = 'restart' then
    update steadfetch.sessions set head = null where id = u.session;
    perform steadfetch.reopen_urls(_claim.run, array(select seq from steadfetch.urls where session = u.session and seq < _claim.seq));
    perform steadfetch.advance_sessions(array[u.session]);
  end if;
  if _entry.wait is null then return; end if;

  select * into wait from json_to_record(_entry.wait) as p
    (whole boolean, ms float8, lead float8, recheck float8, cause text, detail text, probe float8, "lastOk" boolean, version int);
  insert into steadfetch.waits (queue, gate, lane, shown_lane, run, wake_at, until, cause, detail, probe, probe_last_ok)
  select _claim.queue, target.gate, case when wait.whole then 0 else target.id end, target.id, _claim.run,
    -- A worker that has not seen the latest controls may be wrong about the cause.
    least(coalesce(until - wait.lead * interval '1 ms', 'infinity'), now() + wait.recheck * interval '1 ms',
      (select now() + interval '1 second' from steadfetch.fleet where version > wait.version)),
    until, wait.cause, wait.detail, wait.probe, coalesce(wait."lastOk", false)
  from (select now() + wait.ms * interval '1 ms' as until) t
  on conflict (gate, queue, lane) do update set wake_at = excluded.wake_at, until = excluded.until, run = excluded.run,
    shown_lane = excluded.shown_lane, cause = excluded.cause, detail = excluded.detail, probe = excluded.probe,
    probe_last_ok = excluded.probe_last_ok;
end $$;

-- The lane of a run's host, made if need be. The caller holds the run's intake lock.
create or replace function steadfetch.lane_of(_run int, _host text, _gate text, _size int) returns steadfetch.lanes language plpgsql as $$
declare
  lane steadfetch.lanes;
begin
  select * into lane from steadfetch.lanes where run = _run and host = _host;
  if not found then
    insert into steadfetch.lanes (run, host, gate, size, linked) values (_run, _host, _gate, _size, true) returning * into lane;
  end if;
  return lane;
end $$;

-- Counts one more pending URL for each time that a lane is named. The caller holds the ledger lock.
create or replace function steadfetch.add_to_lanes(_lanes bigint[], _priorities int[]) returns void language plpgsql as $$
begin
  update steadfetch.lanes l set pending = pending + a.n, live = true, since = case when pending > 0 then since else now() end,
    starved_at = coalesce(starved_at, now()),
    priority = case when starved_at is null then a.priority else greatest(l.priority, a.priority) end
  from (select lane, count(*) as n, max(priority) as priority from unnest(_lanes, _priorities) x (lane, priority) group by lane) a,
    lateral (select ctid as tid from steadfetch.lanes where id = a.lane limit 1) found
  where l.ctid = found.tid;
end $$;

-- Makes lanes candidates for the next claim.
create or replace function steadfetch.wake_lanes(_lanes bigint[]) returns void language sql as $$
  update steadfetch.lanes set starved_at = now() where id = any(_lanes) and starved_at is null
$$;

-- Brings lanes in line with a new policy: their gates, their windows, and whether their URLs share a session.
create or replace function steadfetch.update_lanes(_run int, _lanes json) returns void language plpgsql as $$
declare
  s record;
  l steadfetch.lanes;
  shared bigint;
begin
  perform steadfetch.lock_intake(_run);
  perform steadfetch.lock_ledger();
  for s in select * from json_to_recordset(_lanes) as s (id bigint, gate text, size int, sticky boolean, domain text, domain_size int) loop
    select * into l from steadfetch.lanes where id = s.id;
    shared := case when s.sticky then l.session end;
    if s.gate <> l.gate then delete from steadfetch.waits where gate = l.gate and lane = l.id; end if;
    if s.sticky and l.session is null then
      insert into steadfetch.sessions (run) values (_run) returning id into shared;
      with listed as (
        delete from steadfetch.backlog b where lane = l.id and seq > 0
          and (select session from steadfetch.urls where run = _run and seq = b.seq) is null returning seq)
      update steadfetch.urls set session = shared where run = _run and seq = any(array(select seq from listed));
      perform steadfetch.advance_sessions(array[shared]);
    elsif not s.sticky and l.session is not null then
      with freed as (
        update steadfetch.urls set session = null where session = l.session and state = 'pending'
          and seq <> (select head from steadfetch.sessions where id = l.session) returning lane, priority, seq)
      insert into steadfetch.backlog select lane, steadfetch.rank(priority, false), seq from freed;
    end if;
    update steadfetch.lanes set gate = s.gate, size = s.size, session = shared, domain = s.domain, domain_size = s.domain_size,
      starved_at = case when live then coalesce(starved_at, now()) end
    where id = l.id;
  end loop;
end $$;

-- Where a URL of this depth stands in its lane's backlog, if it is there and has not had its turn yet.
create or replace function steadfetch.backlog_row(_lane bigint, _priority int, _depth int, _seq int) returns tid
language sql stable as $$
  select ctid from steadfetch.backlog
  where lane = _lane and rank = steadfetch.rank(_priority, false) and depth = _depth and seq = _seq limit 1
$$;

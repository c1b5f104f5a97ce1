-- A lane's counters, with the address of their row. The range makes Postgres read the index backwards, from the newest
-- version of the row, so the cost stays the same while an open snapshot keeps the old ones.
create or replace function steadfetch.counters_of(_lane bigint)
returns table (tid tid, pending int, cursor int, size int, served_at timestamptz, last_ok_seq int, requests bigint, bytes bigint, cost float8)
language sql stable as $$
  select ctid, pending, cursor, size, served_at, last_ok_seq, requests, bytes, cost from steadfetch.lane_counters
  where lane >= _lane and lane <= _lane order by lane desc limit 1
$$;

-- How the ledger holds a run's URLs on one host. `LaneShape` in addition.ts explains the fields.
create type steadfetch.lane_shape as (host text, gate text, size int, sticky boolean, domain text, domain_size int, linked boolean);

-- Makes those of these lanes that the run lacks, in their order. The caller holds the run's intake lock.
create or replace function steadfetch.add_lanes(_run int, _shapes steadfetch.lane_shape[]) returns void language plpgsql as $$
begin
  with missing as materialized (
    select *, nextval('steadfetch.lanes_id_seq') as id, case when sticky then nextval('steadfetch.sessions_id_seq') end as session
    from unnest(_shapes) s where not exists (select from steadfetch.lanes where run = _run and host = s.host offset 0)
  ), shared_sessions as (
    insert into steadfetch.sessions (id, run) overriding system value select session, _run from missing where sticky
  ), counters as (
    insert into steadfetch.lane_counters (lane, size) select id, size from missing
  )
  insert into steadfetch.lanes (id, run, host, gate, domain, domain_size, session, linked, live) overriding system value
  select id, _run, host, gate, domain, domain_size, session, linked, false from missing;
end $$;

-- The lane of a host that a job has reached. It is made if a redirect led there, and then the caller holds the intake lock.
create or replace function steadfetch.lane_of(_run int, _shape json) returns steadfetch.lanes language plpgsql as $$
declare
  shape steadfetch.lane_shape := json_populate_record(null::steadfetch.lane_shape, _shape);
  lane steadfetch.lanes;
begin
  select * into lane from steadfetch.lanes where run = _run and host = shape.host;
  if found then return lane; end if;
  shape.linked := true;
  perform steadfetch.add_lanes(_run, array[shape]);
  return (select l from steadfetch.lanes l where run = _run and host = shape.host);
end $$;

-- Brings lanes in line with a new policy: their gates, their windows, and whether their URLs share a session.
create or replace function steadfetch.update_lanes(_run int, _lanes json) returns void language plpgsql as $$
declare
  wanted record;
  l steadfetch.lanes;
begin
  perform steadfetch.lock_intake(_run);
  perform steadfetch.lock_ledger();
  for wanted in select * from json_to_recordset(_lanes) as w (id bigint, gate text, size int, sticky boolean, domain text, domain_size int) loop
    select * into l from steadfetch.lanes where id = wanted.id;
    if wanted.gate <> l.gate then delete from steadfetch.waits where gate = l.gate and lane = l.id; end if;
    if wanted.sticky and l.session is null then l.session := steadfetch.begin_sticky_session(l);
    elsif not wanted.sticky and l.session is not null then
      perform steadfetch.end_sticky_session(l);
      l.session := null;
    end if;
    update steadfetch.lanes set gate = wanted.gate, domain = wanted.domain, domain_size = wanted.domain_size, session = l.session where id = l.id;
    update steadfetch.lane_counters set size = wanted.size where ctid = (select tid from steadfetch.counters_of(l.id));
    if l.live then perform steadfetch.wake_lanes(_run, array[l.id]); end if;
  end loop;
end $$;

-- A lane is starved when its window has room that the queue could not take, and parked when it is its domain's window that
-- is full. A run's starved lanes are served by priority, and then in the order in which they became starved. The caller holds
-- the ledger lock.

-- Makes a run's lanes candidates for the next claim. `_priorities` are those of the URLs that they have gained. Without
-- them, each lane is given the priority of its first URL.
create or replace function steadfetch.wake_lanes(_run int, _lanes bigint[], _priorities int[] default null) returns void
language plpgsql as $$
begin
  insert into steadfetch.starved_lanes as s (lane, run, priority, domain)
  select woken.lane, _run,
    coalesce(max(priority),
      (select steadfetch.priority_of(rank) from steadfetch.counters_of(woken.lane) c, steadfetch.backlog_head(woken.lane, c.cursor, 1)), 0),
    (select domain from steadfetch.lanes where id = woken.lane)
  from unnest(_lanes, _priorities) woken (lane, priority) group by woken.lane
  on conflict (lane) do update set priority = excluded.priority where excluded.priority > s.priority;
end $$;

create or replace function steadfetch.wake_run(_run int) returns void language plpgsql as $$
begin
  perform steadfetch.wake_lanes(_run, array(select id from steadfetch.lanes where run = _run and live));
end $$;

-- A run's parked lanes whose turn has come. Each domain is visited once, however many lanes are parked there.
create or replace function steadfetch.lanes_to_unpark(_queue text, _run int, _most int) returns bigint[] language plpgsql stable as $$
declare
  head record;
  last_domain text := '';
  due bigint[] := '{}';
begin
  loop
    select s.domain, steadfetch.domain_room(_queue, s.domain, l.domain_size, c.size) as room into head
    from (select * from steadfetch.starved_lanes where run = _run and parked and domain > last_domain
        order by domain, priority desc, since, lane limit 1) s,
      lateral (select domain_size from steadfetch.lanes where id = s.lane limit 1) l,
      steadfetch.counters_of(s.lane) c;
    exit when not found;
    last_domain := head.domain;
    due := due || array(select lane from steadfetch.starved_lanes where run = _run and parked and domain = head.domain
      order by priority desc, since, lane limit least(_most, head.room));
  end loop;
  return due;
end $$;

-- A run's first `_most` starved lanes. Unless it is `_wide`, it stops once they may give twice that many URLs, each up to
-- its window. `passed_over` is then the priority of the next lane.
create or replace function steadfetch.first_starved_lanes(_run int, _most int, _wide boolean, out lanes bigint[], out passed_over int)
language plpgsql stable as $$
declare
  starved record;
  urls int := 0;
begin
  for starved in
    select s.lane, s.priority, least(c.size, c.pending) as urls
    from (select * from steadfetch.starved_lanes where run = _run and not parked order by priority desc, since, lane limit _most) s
    left join steadfetch.counters_of(s.lane) c on true
  loop
    if urls >= 2 * _most and not _wide then
      passed_over := starved.priority;
      return;
    end if;
    lanes := lanes || starved.lane;
    urls := urls + starved.urls;
  end loop;
end $$;

-- The lanes behind these gates that belong to a run of `_capacity`, and do not wait for a time.
create or replace function steadfetch.lanes_behind(_queue text, _gates text[], _capacity jsonb) returns steadfetch.lanes[]
language plpgsql stable as $$
begin
  return array(
    select found.lane from (select distinct unnest(_gates) as gate) g, lateral (
      select l as lane from steadfetch.lanes l
      where gate = g.gate and live and _capacity ? run::text
        and not exists (select from steadfetch.waits w where w.gate = l.gate and w.queue = _queue and w.lane = l.id limit 1 offset 0)
      limit 256) found); -- a gate that more lanes share is served this many at a time
end $$;

-- The lanes that may have something to claim: those behind the named gates, and the first starved ones with all that
-- share their gates. `passed_over` has, by run id, the priority of the first starved lane that was left out.
create or replace function steadfetch.lanes_to_fill(
  _queue text, _gates text[], _capacity jsonb, _wide boolean, out lanes steadfetch.lanes[], out passed_over jsonb
) language plpgsql as $$
declare
  -- These runs have lanes that an earlier claim could not serve.
  crowded int[] := array(select key::int from jsonb_object_keys(_capacity) key
    where exists (select from steadfetch.starved_lanes where run = key::int and not parked and since < now() offset 0));
  named steadfetch.lanes[];
  behind steadfetch.lanes[];
  first_lanes steadfetch.lanes[];
begin
  -- In a crowded run a lane goes behind the starved ones, unless it has a retry, whose deadline is running.
  select array_agg(l) filter (where not must_wait), array_agg(l) filter (where must_wait) into named, behind
  from unnest(steadfetch.lanes_behind(_queue, _gates, _capacity)) l,
    lateral (select l.run = any(crowded) and not steadfetch.begins_with_retry(l.id) as must_wait offset 0) o;
  perform steadfetch.wake_lanes(run, array_agg(id)) from unnest(behind) l
  where not exists (select from steadfetch.starved_lanes where lane = l.id offset 0)
    and exists (select from steadfetch.backlog_of(l.id) offset 0)
  group by run;

  with of_runs as materialized (
    select r.key as run, f.passed_over, f.lanes || steadfetch.lanes_to_unpark(_queue, r.key::int, r.value::int) as ids
    from jsonb_each_text(_capacity) r, steadfetch.first_starved_lanes(r.key::int, r.value::int, _wide) f
    where r.value::int > 0)
  select (select jsonb_object_agg(run, r.passed_over) from of_runs r where r.passed_over is not null),
    array(select (select l from steadfetch.lanes l where l.id = starved.id) from of_runs, unnest(ids) starved (id))
  into passed_over, first_lanes;

  lanes := array(
    select distinct on (id) l from unnest(
      named || first_lanes || steadfetch.lanes_behind(_queue, array(select gate from unnest(first_lanes)), _capacity)) l);
end $$;

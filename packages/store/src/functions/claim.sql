-- How many more jobs each running run of a queue may have, by run id. The queue holds what its workers have slots
-- for. A run may use what is free, and always its equal share, but no more than its budget has left. That is exact
-- for requests, and estimated from the mean so far for cost and bytes. A run whose archive is far behind gets none.
create or replace function steadfetch.capacity(_queue text) returns jsonb language plpgsql stable as $$
declare
  cap int := (select greatest(32, sum(slots)) from steadfetch.live_workers where queue = _queue);
begin
  return (select coalesce(jsonb_object_agg(id, greatest(room, 0)), '{}') from (
    select id, least(
      greatest(cap - sum(queued) over (), greatest(cap / count(*) over (), 4) - queued),
      case when steadfetch.archive_is_behind(archive_bytes) then 0 end,
      (budget ->> 'requests')::numeric::bigint - requests - claimed,
      ceil(least(((budget ->> 'cost')::float8 - cost) / nullif(cost, 0), ((budget ->> 'bytes')::float8 - bytes) / nullif(bytes, 0))
        * nullif(requests, 0) * 0.999999) - queued)::bigint as room -- just under 1, so that rounding never adds a job
    from steadfetch.runs where closed_at is null and queue = _queue and state = 'running') r);
end $$;

-- How many more jobs the subdomains of a domain may have. `_size` is the domain's window.
create or replace function steadfetch.domain_room(_queue text, _domain text, _size int) returns int language plpgsql stable as $$
begin
  return greatest(0, _size - (select count(*) from steadfetch.claims where domain = _domain and queue = _queue and due_at is null));
end $$;

-- A lane is parked while its own window has room and its domain's has none. This gives those whose turn has come. It
-- visits each domain once, however many lanes are parked there, and only a domain with a full window has any.
create or replace function steadfetch.lanes_to_unpark(_queue text, _capacity jsonb) returns tid[] language plpgsql stable as $$
declare
  r record;
  head record;
  last_domain text;
  due tid[] := '{}';
begin
  for r in select key::int as id, value::int as room from jsonb_each_text(_capacity) where value::int > 0 loop
    last_domain := '';
    loop
      select domain, greatest(domain_size, size) as size into head from steadfetch.lanes
      where run = r.id and domain > last_domain and parked_at is not null and live
      order by domain, priority desc, parked_at, id limit 1;
      exit when not found;
      last_domain := head.domain;
      due := due || array(
        select ctid from steadfetch.lanes where run = r.id and domain = head.domain and parked_at is not null and live
        order by priority desc, parked_at, id limit least(r.room, steadfetch.domain_room(_queue, head.domain, head.size)));
    end loop;
  end loop;
  return due;
end $$;

-- Claims URLs for the windows of the named gates, and of starved and parked lanes. A lane is starved when its window has
-- room that the queue could not take. Within a window priority goes first, then retries, then the lane that was served
-- longest ago.
create or replace function steadfetch.fill_windows(_queue text, _gates text[], _capacity jsonb) returns steadfetch.claims[]
language plpgsql as $$
declare
  unparked tid[] := steadfetch.lanes_to_unpark(_queue, _capacity);
  issued steadfetch.claims[];
  full_domains text[];
begin
  with candidates as (
    select l.* from (select distinct unnest(_gates) as gate) g, lateral (
      select ctid as tid, id, run, gate, size, domain, domain_size, served_at, starved_at, parked_at from steadfetch.lanes l
      where gate = g.gate and live and _capacity ? run::text
        and not exists (select from steadfetch.waits w where w.gate = l.gate and w.queue = _queue and w.lane = l.id limit 1 offset 0)
      limit 256) l -- a gate that more lanes share is served this many at a time
    union
    select l.* from jsonb_each_text(_capacity) r, lateral (
      select ctid, id, run, gate, size, domain, domain_size, served_at, starved_at, parked_at from steadfetch.lanes
      where run = r.key::int and starved_at is not null order by priority desc, starved_at, id limit r.value::int) l
    union
    select ctid, id, run, gate, size, domain, domain_size, served_at, starved_at, parked_at from steadfetch.lanes where ctid = any(unparked)
  ), sized as materialized (
    select *, case
      when exists (select from steadfetch.waits w where w.gate = c.gate and w.queue = _queue and w.lane in (0, c.id) offset 0) then 0
      else greatest(0, min(size) over (partition by gate)
        - (select count(*) from steadfetch.claims k where k.gate = c.gate and k.queue = _queue and k.due_at is null))
      end as free,
      -- A fast host's window includes spare jobs, which its domain's window must not take from it.
      case when domain is not null then steadfetch.domain_room(_queue, domain, greatest(domain_size, size)) end as domain_free
    from candidates c
  ), picks as (
    select s.*, b.* from sized s left join lateral (
      select ctid as entry, rank, seq, row_number() over (order by rank, depth, seq rows unbounded preceding) as n
      from steadfetch.backlog where lane = s.id order by rank, depth, seq limit s.free) b on true
  ), placed as (
    select *, seq is not null
      and row_number() over (partition by gate order by rank, n, served_at nulls first, id) <= free as fits_gate
    from picks
  ), admitted as (
    select *, fits_gate and (domain is null
      or row_number() over (partition by domain, fits_gate order by rank, n, served_at nulls first, id) <= domain_free) as fits
    from placed
  ), decided as (
    select *, fits
      and row_number() over (partition by run, fits order by rank, starved_at, id, n) <= (_capacity ->> run::text)::int as granted
    from admitted
  ), leftovers as (
    select *, seq is not null and not granted and count(*) filter (where granted) over (partition by gate) < free as could_start,
      domain is not null and count(*) filter (where granted) over (partition by domain) >= domain_free as domain_is_full
    from decided
  ), waiting as (
    select tid, domain, starved_at, parked_at, bool_or(granted) as served,
      bool_or(could_start and not domain_is_full) as starved, bool_or(could_start and domain_is_full) as parked,
      floor(-min(rank) filter (where not granted) / 2.0)::int as priority
    from leftovers group by tid, domain, starved_at, parked_at
  ), marked as (
    update steadfetch.lanes l set starved_at = case when starved then coalesce(l.starved_at, now()) end,
      parked_at = case when parked and served then now() when parked then coalesce(l.parked_at, now()) end,
      priority = coalesce(h.priority, 0)
    from waiting h where l.ctid = h.tid and (starved or parked or h.starved_at is not null or h.parked_at is not null)
      and (starved <> (h.starved_at is not null) or parked <> (h.parked_at is not null) or (parked and served)
        or l.priority <> h.priority)
  ), taken as (
    delete from steadfetch.backlog where ctid = any(array(select entry from decided where granted))
  ), made as (
    -- A few of a host's jobs stand together, and so tend to share each visit to the gate and each commit.
    insert into steadfetch.claims as c (lane, run, seq, gate, domain, queue, claimed_at)
    select id, run, seq, gate, domain, _queue, clock_timestamp() from decided where granted order by rank, (n - 1) / 8, id, n returning c
  )
  select (select array_agg(c) from made), (select array_agg(distinct domain) from waiting where parked and starved_at is not null)
  into issued, full_domains;
  if full_domains is null then return issued; end if;

  -- Thousands of starved lanes of one full domain would hide other hosts' lanes, so all are parked before another look.
  update steadfetch.lanes set parked_at = coalesce(parked_at, starved_at), starved_at = null
  where domain = any(full_domains) and starved_at is not null and _capacity ? run::text;
  if not found then return issued; end if;
  return issued || steadfetch.fill_windows(_queue, '{}', (
    select jsonb_object_agg(key, value::int - (select count(*) from unnest(issued) where run = key::int)) from jsonb_each_text(_capacity)));
end $$;

-- Hands out what a queue can take now, and says in how many milliseconds to ask again. The caller holds the ledger lock.
create or replace function steadfetch.claim(_queue text, _gates text[]) returns json language plpgsql as $$
declare
  capacity jsonb := steadfetch.capacity(_queue);
  -- Waits that end together are woken together, so that their runs compete fairly.
  soon timestamptz := clock_timestamp() + interval '20 milliseconds';
  wait steadfetch.waits;
  probe steadfetch.claims;
  issued steadfetch.claims[];
  probes jsonb := '{}';
begin
  for wait in delete from steadfetch.waits where queue = _queue and wake_at <= soon returning * loop
    probe := null;
    if wait.probe is not null and (capacity ->> wait.run::text)::int > 0
      and not exists (select from steadfetch.waits where gate = wait.gate and queue = _queue and lane = 0)
    then probe := steadfetch.claim_probe(wait); end if;
    if probe.ticket is null then
      _gates := _gates || wait.gate;
    else
      issued := issued || probe;
      probes := probes || jsonb_build_object(probe.ticket, wait.probe_last_ok);
      capacity := capacity || jsonb_build_object(wait.run, (capacity ->> wait.run::text)::int - 1);
      -- The probe's commit ends or renews the wait. This time is for a probe that is lost.
      wait.wake_at := soon + interval '5 seconds';
      insert into steadfetch.waits select wait.*;
    end if;
  end loop;

  issued := issued || steadfetch.fill_windows(_queue, _gates, capacity);
  if issued is not null then
    update steadfetch.runs r set claimed = claimed + n, queued = queued + n
    from (select run, count(*) as n from unnest(issued) group by run) c,
      lateral (select ctid as tid from steadfetch.runs where id = c.run limit 1) found
    where r.ctid = found.tid;
  end if;

  return json_build_object(
    'queue', _queue,
    'jobs', coalesce(case when issued is not null then steadfetch.jobs(issued, probes) end, '[]'),
    'congested', coalesce((select sum(queued) from steadfetch.runs where closed_at is null and queue = _queue)
      > (select sum(slots) from steadfetch.live_workers where queue = _queue), true),
    'deliveries', steadfetch.claim_deliveries(_queue),
    'toArchive', array(select id from steadfetch.runs r where closed_at is null and queue = _queue and archive_bytes > 0
      and (archive_bytes >= steadfetch.archive_file_bytes() or steadfetch.archive_is_due(r))),
    'wakeMs', (select steadfetch.ms(min(wake_at)) - steadfetch.ms(clock_timestamp())
      from steadfetch.waits where queue = _queue and wake_at < 'infinity'));
end $$;

-- As `claim`, for a caller that has nothing to commit.
create or replace function steadfetch.refill(_queue text) returns json language sql as $$
  select steadfetch.lock_ledger();
  select steadfetch.claim(_queue, '{}');
$$;

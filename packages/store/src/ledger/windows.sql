-- A window is how many URLs of a gate, or of a domain's subdomains, may be jobs at once. A lane is starved when its window has
-- room that the queue could not take, and parked when it is its domain's window that is full. The caller holds the ledger lock.

-- How many more jobs the subdomains of a lane's domain may have. A fast host's window includes spare jobs, which its
-- domain's window must not take from it.
create or replace function steadfetch.domain_room(_queue text, _domain text, _domain_size int, _lane_size int) returns int
language plpgsql stable as $$
begin
  return greatest(0, greatest(_domain_size, _lane_size) - (
    select count(*) from steadfetch.claims where domain = _domain and queue = _queue and due_at is null and not cancelled
      and ticket >= (select last_value from steadfetch.oldest_ticket)));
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

-- The lanes that may have something to claim: those behind the named gates, and those that have been starved longest.
create or replace function steadfetch.lanes_to_fill(_queue text, _gates text[], _capacity jsonb) returns steadfetch.lanes[]
language plpgsql stable as $$
begin
  return array(
    select found.lane from (select distinct unnest(_gates) as gate) g, lateral (
      select l as lane from steadfetch.lanes l
      where gate = g.gate and live and _capacity ? run::text
        and not exists (select from steadfetch.waits w where w.gate = l.gate and w.queue = _queue and w.lane = l.id limit 1 offset 0)
      limit 256) found -- a gate that more lanes share is served this many at a time
    union
    select found.lane from jsonb_each_text(_capacity) r,
      lateral (
        (select lane from steadfetch.starved_lanes where run = r.key::int and not parked order by priority desc, since, lane limit r.value::int)
        union all
        select unnest(steadfetch.lanes_to_unpark(_queue, r.key::int, r.value::int)) where r.value::int > 0) s,
      lateral (select l as lane from steadfetch.lanes l where id = s.lane limit 1) found);
end $$;

-- Claims URLs for the windows that have room. Within a window priority goes first, then retries, then the lane that was
-- served longest ago.
create or replace function steadfetch.fill_windows(_queue text, _gates text[], _capacity jsonb) returns steadfetch.claims[]
language plpgsql as $$
declare
  oldest bigint := (select last_value from steadfetch.oldest_ticket);
  candidates steadfetch.lanes[] := steadfetch.lanes_to_fill(_queue, _gates, _capacity);
  issued steadfetch.claims[];
  full_domains text[];
begin
  if candidates = '{}' then return null; end if;
  with windows as materialized (
    select l.id, l.run, l.gate, l.domain, c.tid as counters, c.cursor, c.served_at, s.tid as starvation, s.since, s.priority, s.parked,
      case when exists (select from steadfetch.waits w where w.gate = l.gate and w.queue = _queue and w.lane in (0, l.id) offset 0) then 0
        else greatest(0, min(c.size) over (partition by l.gate) - (
          select count(*) from steadfetch.claims k
          where k.gate = l.gate and k.queue = _queue and k.ticket >= oldest and k.due_at is null and not k.cancelled))
      end as gate_room,
      case when l.domain is not null then steadfetch.domain_room(_queue, l.domain, l.domain_size, c.size) end as domain_room
    from unnest(candidates) l
    cross join steadfetch.counters_of(l.id) c
    left join lateral (select ctid as tid, * from steadfetch.starved_lanes where lane = l.id limit 1) s on true
  ), next_urls as (
    select w.*, b.* from windows w left join lateral (
      select entry, rank, seq, row_number() over (rows unbounded preceding) as n
      from steadfetch.backlog_head(w.id, w.cursor, w.gate_room)) b on true
  ), in_gates as (
    select *, seq is not null and row_number() over (partition by gate order by rank, n, served_at nulls first, id) <= gate_room as fits_gate
    from next_urls
  ), in_domains as (
    select *, fits_gate and (domain is null
      or row_number() over (partition by domain, fits_gate order by rank, n, served_at nulls first, id) <= domain_room) as fits
    from in_gates
  ), in_queue as materialized (
    select *, fits and row_number() over (partition by run, fits order by rank, since, id, n) <= (_capacity ->> run::text)::int as granted
    from in_domains
  ), lanes_after as materialized (
    select id, run, domain, counters, starvation, priority as old_priority, parked as was_parked, bool_or(granted) as served,
      bool_or(could_start) as starved, bool_or(could_start and domain_is_full) as parked,
      coalesce(floor(-min(rank) filter (where not granted) / 2.0)::int, 0) as priority,
      max(seq) filter (where granted and entry is null) as cursor
    from (
      select *, seq is not null and not granted and count(*) filter (where granted) over (partition by gate) < gate_room as could_start,
        domain is not null and count(*) filter (where granted) over (partition by domain) >= domain_room as domain_is_full
      from in_queue) u
    group by 1, 2, 3, 4, 5, 6, 7
  ), now_starved as (
    insert into steadfetch.starved_lanes (lane, run, priority, parked, domain)
    select id, run, priority, parked, domain from lanes_after where starved and starvation is null
  ), still_starved as (
    -- A parked lane that has been served goes behind its domain's others.
    update steadfetch.starved_lanes s set priority = l.priority, parked = l.parked, domain = l.domain,
      since = case when l.parked and l.served then now() else s.since end
    from lanes_after l
    where s.ctid = l.starvation and l.starved and (l.priority <> l.old_priority or l.parked <> l.was_parked or (l.parked and l.served))
  ), fed as (
    delete from steadfetch.starved_lanes where ctid = any(array(select starvation from lanes_after where not starved and starvation is not null))
  ), moved_cursors as (
    update steadfetch.lane_counters c set cursor = l.cursor from lanes_after l where c.ctid = l.counters and l.cursor is not null
  ), taken_rows as (
    delete from steadfetch.backlog where ctid = any(array(select entry from in_queue where granted and entry is not null))
  ), made as (
    -- A few of a host's jobs stand together, and so tend to share each visit to the gate and each commit.
    insert into steadfetch.claims as c (lane, run, seq, gate, domain, queue, claimed_at)
    select id, run, seq, gate, domain, _queue, clock_timestamp() from in_queue where granted order by rank, (n - 1) / 8, id, n
    returning c
  )
  select (select array_agg(c) from made), (select array_agg(distinct domain) from lanes_after where parked and not was_parked)
  into issued, full_domains;
  if full_domains is null then return issued; end if;

  -- Thousands of starved lanes of one full domain would hide other hosts' lanes, so all are parked before another look.
  update steadfetch.starved_lanes set parked = true where domain = any(full_domains) and not parked and _capacity ? run::text;
  if not found then return issued; end if;
  return issued || steadfetch.fill_windows(_queue, '{}', (
    select jsonb_object_agg(key, value::int - (select count(*) from unnest(issued) where run = key::int)) from jsonb_each_text(_capacity)));
end $$;

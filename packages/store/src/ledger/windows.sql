-- A window is how many URLs of a gate, or of a domain's subdomains, may be jobs at once. The caller holds the ledger lock.

-- How many more jobs the subdomains of a lane's domain may have. A fast host's window includes spare jobs, which its
-- domain's window must not take from it.
create or replace function steadfetch.domain_room(_queue text, _domain text, _domain_size int, _lane_size int) returns int
language plpgsql stable as $$
begin
  return greatest(0, greatest(_domain_size, _lane_size) - (
    select count(*) from steadfetch.claims where domain = _domain and queue = _queue and due_at is null and not cancelled
      and ticket >= (select last_value from steadfetch.oldest_ticket)));
end $$;

-- Claims URLs for the windows that have room. Within a window priority goes first, then retries, then the lane that was
-- served longest ago. A first look reads only the starved lanes that are likely to be served, and a `_wide` one reads more.
create or replace function steadfetch.fill_windows(_queue text, _gates text[], _capacity jsonb, _wide boolean default false)
returns steadfetch.claims[] language plpgsql as $$
declare
  oldest bigint := (select last_value from steadfetch.oldest_ticket);
  candidates steadfetch.lanes[];
  passed_over jsonb;
  issued steadfetch.claims[];
  full_domains text[];
  look_again boolean;
begin
  select * into candidates, passed_over from steadfetch.lanes_to_fill(_queue, _gates, _capacity, _wide);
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
    -- No URL overtakes a lane of higher priority that this look has passed over.
    select *, fits and row_number() over (partition by run, fits order by rank, since, id, n) <= (_capacity ->> run::text)::int
      and (rank <= steadfetch.rank((passed_over ->> run::text)::int, false)) is not false as granted
    from in_domains
  ), lanes_after as materialized (
    select id, run, domain, counters, starvation, priority as old_priority, parked as was_parked, bool_or(granted) as served,
      bool_or(could_start) as starved, bool_or(could_start and domain_is_full) as parked,
      coalesce(steadfetch.priority_of(min(rank) filter (where not granted)), 0) as priority,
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

  select jsonb_object_agg(key, room), bool_or(room > 0 and passed_over ? key) into _capacity, look_again
  from (select key, value::int - (select count(*) from unnest(issued) where run = key::int) as room from jsonb_each_text(_capacity)) r;
  if full_domains is not null then
    -- Thousands of starved lanes of one full domain would hide other hosts' lanes, so all are parked before another look.
    update steadfetch.starved_lanes set parked = true where domain = any(full_domains) and not parked and _capacity ? run::text;
    look_again := look_again or found;
  end if;
  return issued || case when look_again then steadfetch.fill_windows(_queue, '{}', _capacity, true) end;
end $$;

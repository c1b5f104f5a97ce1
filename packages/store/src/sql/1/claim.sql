-- How many more jobs each running run of a queue may have, by run id. The queue holds about twice what its workers
-- have slots for. A run may use what is free, and always its equal share, but no more than its budget has left:
-- exactly so of requests, and by the mean so far of cost and bytes.
create function steadfetch.rooms(_queue text) returns jsonb language plpgsql stable as $$
declare
  cap int := (select greatest(32, 2 * sum(slots)) from steadfetch.live_workers where queue = _queue);
begin
  return (select coalesce(jsonb_object_agg(id, greatest(room, 0)), '{}') from (
    select id, least(
      greatest(cap - sum(queued) over (), greatest(cap / count(*) over (), 4) - queued),
      (budget ->> 'requests')::numeric::bigint - requests - claimed,
      ceil(least(((budget ->> 'cost')::float8 - cost) / nullif(cost, 0), ((budget ->> 'bytes')::float8 - bytes) / nullif(bytes, 0))
        * nullif(requests, 0) * 0.999999) - queued)::bigint as room -- less a hair, so that no rounding error adds one
    from steadfetch.runs where closed_at is null and queue = _queue and state = 'running') r);
end $$;

-- Claims the one URL that probes an open breaker: an untried one, `probe` of the way along the lane's backlog.
create function steadfetch.claim_probe(_wait steadfetch.waits) returns steadfetch.claims language plpgsql as $$
declare
  last steadfetch.backlog;
  first_seq int;
  claim steadfetch.claims;
begin
  select * into last from steadfetch.backlog where lane = _wait.lane order by lane desc, rank desc, seq desc limit 1;
  if not found then return null; end if;
  select seq into first_seq from steadfetch.backlog where lane = last.lane and rank = last.rank order by seq limit 1;
  with taken as (
    delete from steadfetch.backlog where ctid = (
      select ctid from steadfetch.backlog
      where lane = last.lane and rank = last.rank and seq >= (first_seq + _wait.probe * (last.seq - first_seq))::int
      order by seq limit 1)
    returning seq)
  insert into steadfetch.claims (lane, run, seq, gate, queue)
  select _wait.lane, _wait.run, seq, _wait.gate, _wait.queue from taken returning * into claim;
  return claim;
end $$;

-- Fills the windows of the gates that are named, and of starved lanes. Within a window priority goes first, then
-- retries, then the run that was served longest ago.
create function steadfetch.fill_windows(_queue text, _gates text[], _rooms jsonb) returns steadfetch.claims[]
language plpgsql as $$
declare
  issued steadfetch.claims[];
begin
  with candidates as (
    select l.* from (select distinct unnest(_gates) as gate) g, lateral (
      select ctid as tid, id, run, gate, size, served_at, starved_at from steadfetch.lanes l
      where gate = g.gate and live and _rooms ? run::text
        and not exists (select from steadfetch.waits w where w.gate = l.gate and w.queue = _queue and w.lane = l.id limit 1 offset 0)
      limit 256) l -- a gate that more lanes share is served this many at a time
    union
    select l.* from jsonb_each_text(_rooms) r, lateral (
      select ctid, id, run, gate, size, served_at, starved_at from steadfetch.lanes
      where run = r.key::int and starved_at is not null order by priority desc, starved_at, id limit r.value::int) l
  ), sized as materialized (
    select *, case
      when exists (select from steadfetch.waits w where w.gate = c.gate and w.queue = _queue and w.lane in (0, c.id) offset 0) then 0
      else greatest(0, min(size) over (partition by gate)
        - (select count(*) from steadfetch.claims k where k.gate = c.gate and k.queue = _queue and k.due_at is null))
      end as free
    from candidates c
  ), picks as (
    select s.*, b.* from sized s left join lateral (
      select ctid as entry, rank, seq, row_number() over (order by rank, seq rows unbounded preceding) as n
      from steadfetch.backlog where lane = s.id order by rank, seq limit s.free) b on true
  ), placed as (
    select *, seq is not null
      and row_number() over (partition by gate order by rank, n, served_at nulls first, id) <= free as fits
    from picks
  ), decided as (
    select *, fits
      and row_number() over (partition by run, fits order by rank, starved_at, id, n) <= (_rooms ->> run::text)::int as granted
    from placed
  ), hunger as (
    select tid, starved_at, bool_or(seq is not null and not granted and gate_has_room) as hungry,
      floor(-min(rank) filter (where not granted) / 2.0)::int as priority
    from (select *, count(*) filter (where granted) over (partition by gate) < free as gate_has_room from decided) d
    group by tid, starved_at
  ), marked as (
    update steadfetch.lanes l set starved_at = case when hungry then coalesce(l.starved_at, now()) end,
      priority = coalesce(h.priority, 0)
    from hunger h where l.ctid = h.tid and (hungry or h.starved_at is not null)
      and (hungry <> (h.starved_at is not null) or (hungry and l.priority <> h.priority))
  ), taken as (
    delete from steadfetch.backlog where ctid = any(array(select entry from decided where granted))
  ), made as (
    -- A few of a host's jobs stand together, and so tend to share each visit to the gate and each commit.
    insert into steadfetch.claims as c (lane, run, seq, gate, queue)
    select id, run, seq, gate, _queue from decided where granted order by rank, (n - 1) / 8, id, n returning c
  )
  select array_agg(c) into issued from made;
  return issued;
end $$;

create function steadfetch.active_runs() returns int[] language plpgsql stable as $$
begin
  return (select array_agg(id) from steadfetch.runs where closed_at is null and state = 'running'
    and queue in (select queue from steadfetch.live_workers));
end $$;

-- The other active runs that have URLs pending on a host or behind its gate.
create function steadfetch.rivals(_run int, _host text, _gate text, _active int[]) returns int[] language plpgsql stable as $$
begin
  return (select array_agg(distinct run) from (
    (select run from steadfetch.lanes where gate = _gate and live limit 256)
    union all (select run from steadfetch.lanes where gate = _host and live limit 256)
    union all (select run from steadfetch.lanes where host = _host and live and gate <> host limit 256)) o
  where run <> _run and run = any(_active));
end $$;

-- The page that a probe asks for in its own URL's stead, if any: with `_by_witness`, one that has worked. Under
-- `mode: sticky` only the session's next URL can be claimed, and that may be broken, so there a later one stands in.
create function steadfetch.witness(_claim steadfetch.claims, _worked int, _sticky bigint, _by_witness boolean) returns text
language plpgsql as $$
begin
  if _by_witness and _worked is not null then
    return (select url from steadfetch.urls where run = _claim.run and seq = _worked);
  end if;
  return (select url from (
      select url, seq from steadfetch.urls where session = _sticky and seq > _claim.seq and state = 'pending' and request is null
      order by seq desc limit 1000) later
    order by case when _by_witness then -seq else random() end limit 1);
end $$;

-- The jobs for new claims. A job holds no header, body or cookie: where there are any, the worker reads the ledger.
create function steadfetch.jobs(_claims steadfetch.claims[], _probes jsonb) returns json language plpgsql stable as $$
declare
  controls int := (select version from steadfetch.fleet);
  active int[] := steadfetch.active_runs();
begin
  return (
    select json_agg(case when num_nonnulls(released, detailed, urgent, probe, rivals) = 0 then to_json(always)
      else jsonb_strip_nulls(to_jsonb(always) || to_jsonb(seldom))::json end)
    from unnest(_claims) c,
      lateral (select url, priority, session is not null or request is not null or memory is not null as has_more
        from steadfetch.urls where run = c.run and seq = c.seq limit 1) u,
      lateral (select host, since, released_at, witness, session from steadfetch.lanes where id = c.lane limit 1) l,
      lateral (select u.url, c.ticket, c.run, c.seq, controls as version, l.host, steadfetch.ms(l.since)::bigint as since) always,
      lateral (select steadfetch.ms(l.released_at)::bigint as released, nullif(u.has_more, false) as detailed,
        nullif(u.priority > 0, false) as urgent, nullif(_probes ? c.ticket::text, false) as probe,
        case when _probes ? c.ticket::text then steadfetch.witness(c, l.witness, l.session, (_probes ->> c.ticket::text)::boolean) end as witness,
        case when active <> array[c.run] then steadfetch.rivals(c.run, l.host, c.gate, active) end as rivals offset 0) seldom);
end $$;

-- Up to 256 of each run's deliveries are jobs at once. Results wait while their run is paused or cannot deliver.
create function steadfetch.claim_deliveries(_queue text) returns json language plpgsql as $$
declare
  r record;
  issued jsonb := '[]';
begin
  for r in select id, name, state = 'paused' or coalesce(blocked_reason, '') like 'deliver%' as held
    from steadfetch.runs where closed_at is null and queue = _queue and delivering > 0
  loop
    with taken as (
      update steadfetch.deliveries set state = 'queued', queued_at = now() where ctid = any(array(
        select ctid from steadfetch.deliveries where run = r.id and state = 'waiting' and (seq is null or not r.held)
        order by ticket
        limit greatest(0, 256 - (select count(*) from steadfetch.deliveries where run = r.id and state = 'queued'))))
      returning ticket, run, r.name as run_id, seq, event)
    select issued || coalesce(jsonb_agg(taken), '[]') into issued from taken;
  end loop;
  return issued;
end $$;

-- Hands out what a queue can take now, and says in how many milliseconds to ask again. The caller holds the books.
create function steadfetch.claim(_queue text, _gates text[]) returns json language plpgsql as $$
declare
  rooms jsonb := steadfetch.rooms(_queue);
  -- Waits that end together are woken together, so that their runs compete fairly.
  soon timestamptz := clock_timestamp() + interval '20 milliseconds';
  wait steadfetch.waits;
  probe steadfetch.claims;
  issued steadfetch.claims[];
  probes jsonb := '{}';
begin
  for wait in delete from steadfetch.waits where queue = _queue and wake_at <= soon returning * loop
    probe := null;
    if wait.probe is not null and (rooms ->> wait.run::text)::int > 0
      and not exists (select from steadfetch.waits where gate = wait.gate and queue = _queue and lane = 0)
    then probe := steadfetch.claim_probe(wait); end if;
    if probe.ticket is null then
      _gates := _gates || wait.gate;
    else
      issued := issued || probe;
      probes := probes || jsonb_build_object(probe.ticket, wait.by_witness);
      rooms := rooms || jsonb_build_object(wait.run, (rooms ->> wait.run::text)::int - 1);
      -- The probe's commit ends or renews the wait. This time is for a probe that is lost.
      wait.wake_at := soon + interval '5 seconds';
      insert into steadfetch.waits select wait.*;
    end if;
  end loop;

  issued := issued || steadfetch.fill_windows(_queue, _gates, rooms);
  if issued is not null then
    update steadfetch.runs r set claimed = claimed + n, queued = queued + n
    from (select run, count(*) as n from unnest(issued) group by run) c,
      lateral (select ctid as tid from steadfetch.runs where id = c.run limit 1) found
    where r.ctid = found.tid;
  end if;

  return json_build_object(
    'queue', _queue,
    'jobs', coalesce(case when issued is not null then steadfetch.jobs(issued, probes) end, '[]'),
    'deliveries', steadfetch.claim_deliveries(_queue),
    'wakeMs', (select steadfetch.ms(min(wake_at)) - steadfetch.ms(clock_timestamp())
      from steadfetch.waits where queue = _queue and wake_at < 'infinity'));
end $$;

-- Takes claims back whose jobs are gone or unwanted. Their URLs get new tickets when their turn comes.
create function steadfetch.release(_tickets bigint[]) returns int language plpgsql as $$
declare
  gone steadfetch.claims[];
begin
  perform steadfetch.lock_books();
  with released as (
    delete from steadfetch.claims c where ticket = any(array(
      select ticket from steadfetch.claims where ticket = any(_tickets) for update skip locked)) returning c)
  select array_agg(c) into gone from released;
  insert into steadfetch.backlog select c.lane, steadfetch.rank(u.priority, u.memory is not null), c.seq
  from unnest(gone) c, lateral (select priority, memory from steadfetch.urls where run = c.run and seq = c.seq limit 1) u;
  perform steadfetch.tally(array(
    select (run, seq, lane, null, null, false, -1, -(due_at is null)::int, 0, 0, 0, null, null, false)::steadfetch.change
    from unnest(gone)));
  perform steadfetch.stir(array(select lane from unnest(gone)));
  return coalesce(cardinality(gone), 0);
end $$;

create function steadfetch.refill(_queue text) returns json language sql as $$
  select steadfetch.lock_books();
  select steadfetch.claim(_queue, '{}');
$$;

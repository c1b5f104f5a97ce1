-- Adds the URLs that a run does not have yet, in order, up to its max_pages. Returns how many it added, and how many more
-- were new. With `_later` they wait for their lanes' other URLs. The slow part runs before the ledger lock is taken.
create or replace function steadfetch.insert_urls(_run int, _urls steadfetch.addition[], _later boolean, out added int, out capped int)
language plpgsql as $$
declare
  r record;
  fresh steadfetch.addition[];
  keys bytea[];
  lane_ids bigint[];
  priorities int[];
  session_ids bigint[];
  waiting bigint[];
begin
  perform steadfetch.lock_intake(_run);
  select name, total, (options ->> 'maxPages')::int - total as room into r from steadfetch.runs where id = _run;

  select array_agg(a order by n), array_agg(key order by n) into fresh, keys from (
    select distinct on (key) a, key, n from (
      select a, sha256(convert_to(r.name || ':' || (a).url || (a).variant, 'UTF8')) as key, row_number() over () as n
      from (select unnest(_urls) as a) x) keyed
    order by key, n) once
  where not exists (select from steadfetch.urls where key = once.key offset 0);
  added := greatest(0, least(coalesce(cardinality(fresh), 0), r.room));
  capped := coalesce(cardinality(fresh), 0) - added;
  if added = 0 then return; end if;
  fresh := fresh[:added];
  keys := keys[:added];

  with hosts as (
    select distinct on (host) host, gate, size, sticky, priority, ordinality from unnest(fresh) with ordinality order by host
  ), missing as materialized (
    select *, case when sticky then nextval('steadfetch.sessions_id_seq') end as session from hosts h
    where not exists (select from steadfetch.lanes where run = _run and host = h.host offset 0) order by ordinality
  ), shared as (
    insert into steadfetch.sessions (id, run) overriding system value select session, _run from missing where sticky
  )
  insert into steadfetch.lanes (run, host, gate, size, session, live, starved_at, priority)
  select _run, host, gate, size, session, true, now(), priority from missing;

  insert into steadfetch.sessions (run, name) select distinct _run, session from unnest(fresh) a
  where session is not null and not exists (select from steadfetch.sessions where run = _run and name = a.session offset 0);

  with made as (
    insert into steadfetch.urls (run, seq, lane, session, priority, depth, key, url, variant, host, request_class, request, meta, unsafe_step)
    select _run, r.total + a.ordinality, l.id,
      case when a.session is null then l.session
        else (select id from steadfetch.sessions where run = _run and name = a.session) end,
      a.priority, a.depth, a.key, a.url, a.variant, a.host, a.request_class, a.request::json, a.meta::json, a.unsafe_step is true
    from rows from (unnest(fresh), unnest(keys)) with ordinality
        a (url, variant, host, priority, depth, request_class, session, request, meta, gate, size, sticky, unsafe_step, names_route,
          key, ordinality),
      lateral (select id, session from steadfetch.lanes where run = _run and host = a.host limit 1) l
    returning lane, seq, priority, session
  ), now as (
    insert into steadfetch.backlog select lane, steadfetch.rank(priority, false), seq from made where session is null and not _later
  ), later as (
    insert into steadfetch.next_level select lane, steadfetch.rank(priority, false), seq from made where session is null and _later
  )
  select array_agg(lane), array_agg(priority), array_agg(distinct session) filter (where session is not null),
    array_agg(lane) filter (where session is null and _later)
  into lane_ids, priorities, session_ids, waiting from made;

  perform steadfetch.lock_ledger();
  perform steadfetch.add_to_lanes(lane_ids, priorities);
  update steadfetch.runs set total = total + added where id = _run;
  if session_ids is not null then perform steadfetch.advance_sessions(session_ids); end if;
  if waiting is not null then
    update steadfetch.lanes l set held = held + w.n
    from (select lane, count(*) as n from unnest(waiting) lane group by lane) w,
      lateral (select ctid as tid from steadfetch.lanes where id = w.lane limit 1) found
    where l.ctid = found.tid;
    -- A lane with nothing else pending has no commit to come that would let these in.
    perform steadfetch.update_counters(array(
      select (_run, null, lane, null, null, false, 0, 0, 0, 0, 0, null, null, false)::steadfetch.change
      from (select distinct unnest(waiting) as lane) w));
  end if;
end $$;

-- A link may reach a URL before the input does. The URL then gets the input's depth, meta and class. The caller holds the
-- ledger lock.
create or replace function steadfetch.promote_to_input(_run int, _urls steadfetch.addition[]) returns void language plpgsql as $$
begin
  update steadfetch.urls u set depth = 0, meta = a.meta::json, request_class = a.request_class
  from unnest(_urls) a, steadfetch.runs r, lateral (
    select ctid as tid, seq from steadfetch.urls
    where key = sha256(convert_to(r.name || ':' || a.url || a.variant, 'UTF8')) and depth > 0 limit 1) found
  where r.id = _run and u.ctid = found.tid and found.seq not in (select seq from steadfetch.claims where run = _run);
end $$;

-- Adds a producer's batch. Returns null if the run has been cancelled meanwhile.
create or replace function steadfetch.add_input(_producer text, _urls json) returns json language plpgsql as $$
declare
  _run int := (select run from steadfetch.producers where id = _producer);
  given steadfetch.addition[] := array(select a from json_populate_recordset(null::steadfetch.addition, _urls) a);
  counts record;
begin
  if _run is null then return null; end if;
  select * into counts from steadfetch.insert_urls(_run, given, false);
  perform steadfetch.lock_ledger();
  update steadfetch.runs set options = options || '{"mixedRoutes": true}' where id = _run and not options ? 'mixedRoutes'
    and exists (select from unnest(given) where names_route);
  if found then perform steadfetch.announce(_run); end if;
  if counts.added < cardinality(given) and (select options ? 'follow' from steadfetch.runs where id = _run) then
    perform steadfetch.promote_to_input(_run, given);
  end if;
  if counts.added > 0 and exists (select from steadfetch.producers where id = _producer) then
    perform steadfetch.reopen_run(_run);
  end if;
  return json_build_object('added', counts.added, 'capped', counts.capped,
    'work', steadfetch.claim((select queue from steadfetch.runs where id = _run), '{}'));
end $$;

-- Adds the URLs that a run does not have yet, in order, up to its max_pages. Returns how many it added, and how many more
-- were new. The slow part runs before the ledger lock is taken. With `_checks` they are link checks, which have keys and
-- numbers of their own, belong to no session, and go behind their lanes' pages.
create or replace function steadfetch.insert_urls(_run int, _urls steadfetch.addition[], _checks boolean, out added int, out capped int)
language plpgsql as $$
declare
  r record;
  fresh steadfetch.addition[];
  keys bytea[];
  lane_ids bigint[];
  priorities int[];
  session_ids bigint[];
begin
  perform steadfetch.lock_intake(_run);
  select name, total, checks, case when not _checks then (options ->> 'maxPages')::int - total end as room,
    case when _checks then ' check' else '' end as suffix
  into r from steadfetch.runs where id = _run;

  select array_agg(a order by n), array_agg(key order by n) into fresh, keys from (
    select distinct on (key) a, key, n from (
      select a, steadfetch.key_in(r.name, (a).url || (a).variant || r.suffix) as key, row_number() over () as n
      from (select unnest(_urls) as a) x) keyed
    order by key, n) once
  where not exists (select from steadfetch.urls where key = once.key offset 0);
  added := greatest(0, least(coalesce(cardinality(fresh), 0), r.room));
  capped := coalesce(cardinality(fresh), 0) - added;
  if added = 0 then return; end if;
  fresh := fresh[:added];
  keys := keys[:added];

  with hosts as (
    select distinct on (host) host, gate, size, sticky, domain, domain_size, priority, found_on, ordinality
    from unnest(fresh) with ordinality order by host
  ), missing as materialized (
    select *, case when sticky then nextval('steadfetch.sessions_id_seq') end as session from hosts h
    where not exists (select from steadfetch.lanes where run = _run and host = h.host offset 0) order by ordinality
  ), shared as (
    insert into steadfetch.sessions (id, run) overriding system value select session, _run from missing where sticky
  )
  insert into steadfetch.lanes (run, host, gate, size, domain, domain_size, session, live, starved_at, priority, linked)
  select _run, host, gate, size, domain, domain_size, session, true, now(), priority, found_on is not null from missing;

  insert into steadfetch.sessions (run, name) select distinct _run, session from unnest(fresh) a
  where session is not null and not exists (select from steadfetch.sessions where run = _run and name = a.session offset 0);

  with made as (
    insert into steadfetch.urls (run, seq, lane, session, priority, depth, key, url, variant, host, request_class, request, meta, unsafe_step,
      found_on, seed, by_next, chain)
    select _run, case when _checks then -r.checks - a.ordinality else r.total + a.ordinality end, l.id,
      case when _checks then null when a.session is null then l.session
        else (select id from steadfetch.sessions where run = _run and name = a.session) end,
      a.priority, a.depth, a.key, a.url, a.variant, a.host, a.request_class, a.request::json, a.meta::json, a.unsafe_step is true,
      a.found_on, a.seed, a.by_next is true and not _checks, case when not _checks then a.chain end
    from rows from (unnest(fresh), unnest(keys)) with ordinality
        a (url, variant, host, priority, depth, request_class, session, request, meta, gate, size, sticky, domain, domain_size, unsafe_step, names_route,
          found_on, seed, by_next, chain, key, ordinality),
      lateral (select id, session from steadfetch.lanes where run = _run and host = a.host limit 1) l
    returning lane, seq, priority, session, depth
  ), listed as (
    insert into steadfetch.backlog
    select lane, case when _checks then steadfetch.last_rank() else steadfetch.rank(priority, false) end, seq, depth
    from made where session is null
  )
  select array_agg(lane), array_agg(priority), array_agg(distinct session) filter (where session is not null)
  into lane_ids, priorities, session_ids from made;

  perform steadfetch.lock_ledger();
  perform steadfetch.add_to_lanes(lane_ids, priorities);
  if _checks then update steadfetch.runs set checks = checks + added, checks_pending = checks_pending + added where id = _run;
  else update steadfetch.runs set total = total + added where id = _run;
  end if;
  if session_ids is not null then perform steadfetch.advance_sessions(session_ids); end if;
end $$;

-- A link may reach a URL before the input does. The URL becomes the input's after all, with depth 0 and the input's
-- meta and class. The caller holds the intake lock and the ledger lock.
create or replace function steadfetch.promote_to_input(_run int, _urls steadfetch.addition[]) returns void language plpgsql as $$
declare
  stored int[];
  duplicates int[];
begin
  with promoted as (
    update steadfetch.urls u set depth = 0, found_on = null, seed = null, meta = a.meta::json, request_class = a.request_class
    from unnest(_urls) a, steadfetch.runs r, lateral (
      select ctid as tid, depth from steadfetch.urls
      where key = steadfetch.key_in(r.name, a.url || a.variant) and (depth > 0 or found_on is not null) limit 1) found
    where r.id = _run and u.ctid = found.tid returning u.lane, u.priority, u.seq, u.state, u.reason, found.depth
  ), listed as (
    update steadfetch.backlog set depth = 0 where ctid = any(array(select steadfetch.backlog_row(lane, priority, depth, seq) from promoted))
  )
  select array_agg(seq) filter (where state = 'ok'), array_agg(seq) filter (where reason = 'duplicate')
  into stored, duplicates from promoted;
  if duplicates is not null then perform steadfetch.reopen_urls(_run, duplicates); end if;
  perform steadfetch.follow_links(_run, stored, null);
end $$;

-- Adds a producer's batch. Returns null if the run has been cancelled meanwhile.
create or replace function steadfetch.add_input(_producer text, _urls json) returns json language plpgsql as $$
declare
  _run int := (select run from steadfetch.producers where id = _producer);
  given steadfetch.addition[] := array(select a from json_populate_recordset(null::steadfetch.addition, _urls) a);
  is_crawl boolean := exists (select from steadfetch.crawls where run = _run);
  counts record;
begin
  if _run is null then return null; end if;
  select * into counts from steadfetch.add_pages(_run, given);
  perform steadfetch.lock_ledger();
  update steadfetch.runs set options = options || '{"mixedRoutes": true}' where id = _run and not options ? 'mixedRoutes'
    and exists (select from unnest(given) where names_route);
  if found then perform steadfetch.announce(_run); end if;
  if is_crawl then
    update steadfetch.lanes set linked = false where run = _run and linked and host = any(array(select distinct host from unnest(given)));
    if counts.added < cardinality(given) then perform steadfetch.promote_to_input(_run, given); end if;
  end if;
  if exists (select from steadfetch.runs where id = _run and total + checks_pending > ok + failed + skipped
    and (counts.added > 0 or state = 'done')) and exists (select from steadfetch.producers where id = _producer)
  then
    perform steadfetch.reopen_run(_run);
  end if;
  return json_build_object('added', counts.added, 'capped', counts.capped,
    'work', steadfetch.claim((select queue from steadfetch.runs where id = _run), '{}'));
end $$;

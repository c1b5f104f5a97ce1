-- One URL to add. `request` and `meta` are JSON as text, which is stored unread. `gate` to `domain_size` describe its lane.
create type steadfetch.addition as (
  url text, variant text, host text, priority int, depth int, request_class text, session text, request text, meta text,
  gate text, size int, sticky boolean, domain text, domain_size int,
  unsafe boolean, unsafe_step boolean, names_route boolean, found_on int, seed int, by_next boolean, chain int, in_sitemap boolean, lastmod text
);

create type steadfetch.keyed_addition as (a steadfetch.addition, key bytea);

-- The key of a URL of this kind. A check or a recheck has a key of its own, as the run may come to want the page as well.
create or replace function steadfetch.url_key(_run text, _request text, _kind text) returns bytea language sql stable as $$
  select steadfetch.key_in(_run, _request || case _kind when 'page' then '' else ' ' || _kind end)
$$;

-- Those of these URLs that the run does not have yet, each once, in their order.
create or replace function steadfetch.unknown_urls(_run text, _urls steadfetch.addition[], _kind text) returns steadfetch.keyed_addition[]
language plpgsql as $$
begin
  return array(
    select (a, key)::steadfetch.keyed_addition from (
      select distinct on (key) a, key, n from (
        select a, steadfetch.url_key(_run, (a).url || (a).variant, _kind) as key, row_number() over () as n
        from (select unnest(_urls) as a) given) keyed
      order by key, n) once
    where not exists (select from steadfetch.urls where key = once.key offset 0)
    order by n);
end $$;

-- Adds the URLs that a run does not have yet, in order, up to its max_pages. Returns how many it added, and how many more
-- were new. Link checks belong to no session, and go behind their lanes' pages. The slow part runs before the ledger lock.
create or replace function steadfetch.insert_urls(_run int, _urls steadfetch.addition[], _kind text, out added int, out capped int)
language plpgsql as $$
declare
  r steadfetch.runs;
  fresh steadfetch.keyed_addition[];
  changes steadfetch.url_change[];
  lane_ids bigint[];
  priorities int[];
  session_ids bigint[];
begin
  perform steadfetch.lock_intake(_run);
  select * into r from steadfetch.runs where id = _run;
  fresh := steadfetch.unknown_urls(r.name, _urls, _kind);
  added := greatest(0, least(cardinality(fresh), case _kind when 'page' then (r.options ->> 'maxPages')::int - r.total end));
  capped := cardinality(fresh) - added;
  if added = 0 then return; end if;
  fresh := fresh[:added];

  perform steadfetch.add_lanes(_run, array(
    select (host, gate, size, sticky, domain, domain_size, found_on is not null)::steadfetch.lane_shape
    from (select distinct on ((a).host) (a).*, ordinality from unnest(fresh) with ordinality order by (a).host, ordinality) firsts
    order by ordinality));
  insert into steadfetch.sessions (run, name) select distinct _run, (a).session from unnest(fresh)
  where (a).session is not null and not exists (select from steadfetch.sessions where run = _run and name = (a).session offset 0);

  with of_hosts as materialized (
    select h.host, l.id, l.session, steadfetch.last_in_order(l.id) as last_place
    from (select distinct (a).host from unnest(fresh)) h, lateral (select id, session from steadfetch.lanes where run = _run and host = h.host limit 1) l
  ), placed as (
    select f.*, l.id as lane, l.last_place,
      case _kind when 'page' then r.total + ordinality else -r.checks - ordinality end::int as seq,
      case when _kind <> 'page' then null when (a).session is null then l.session
        else (select id from steadfetch.sessions where run = _run and name = (a).session) end as session,
      array[case _kind when 'page' then steadfetch.rank((a).priority, false) else steadfetch.last_rank() end, (a).depth] as place
    from unnest(fresh) with ordinality f join of_hosts l on l.host = (a).host
  ), made as (
    insert into steadfetch.urls (run, seq, kind, lane, session, priority, depth, key, url, variant, host, request_class, request, meta,
      unsafe, unsafe_step, found_on, seed, by_next, chain, in_sitemap, lastmod, in_order)
    select _run, seq, _kind, lane, session, (a).priority, (a).depth, key, (a).url, (a).variant, (a).host, (a).request_class,
      (a).request::json, (a).meta::json, (a).unsafe is true, (a).unsafe_step is true, (a).found_on, (a).seed,
      _kind = 'page' and (a).by_next is true, case _kind when 'page' then (a).chain end, (a).in_sitemap is true, (a).lastmod,
      -- It is in order unless it belongs before one that is, by its priority or its depth.
      _kind = 'page' and session is null and place >= greatest(last_place,
        max(place) filter (where session is null) over (partition by lane order by seq rows unbounded preceding))
    from placed order by ordinality
    returning lane, seq, priority, session, depth, in_order
  ), listed as (
    insert into steadfetch.backlog (lane, rank, depth, seq)
    select lane, case _kind when 'page' then steadfetch.rank(priority, false) else steadfetch.last_rank() end, depth, seq
    from made where session is null and not in_order
  )
  select array_agg((_run, seq, lane, session, _kind, null, 'pending', false)::steadfetch.url_change),
    array_agg(lane), array_agg(priority), array_agg(distinct session) filter (where session is not null)
  into changes, lane_ids, priorities, session_ids from made;

  perform steadfetch.lock_ledger();
  perform steadfetch.update_counters(changes, null);
  perform steadfetch.wake_lanes(_run, lane_ids, priorities);
  if session_ids is not null then perform steadfetch.advance_sessions(session_ids); end if;
end $$;

-- A link may reach a URL before the input does. The URL becomes the input's after all, with depth 0 and the input's
-- meta and class. The caller holds the intake lock and the ledger lock.
create or replace function steadfetch.promote_to_input(_run int, _urls steadfetch.addition[]) returns void language plpgsql as $$
declare
  seqs int[];
  inputs steadfetch.addition[];
  waiting int[];
  stored int[];
  duplicates int[];
begin
  select array_agg(u.seq), array_agg(a) into seqs, inputs
  from steadfetch.runs r, (select unnest(_urls) as a) given, lateral (
    select seq from steadfetch.urls
    where key = steadfetch.key_in(r.name, (a).url || (a).variant) and (depth > 0 or found_on is not null) limit 1) u
  where r.id = _run;
  if seqs is null then return; end if;

  waiting := steadfetch.take_from_backlog(_run, seqs);
  with promoted as (
    update steadfetch.urls u set depth = 0, found_on = null, seed = null, meta = (a).meta::json, request_class = (a).request_class
    from (select unnest(seqs) as seq, unnest(inputs) as a) given,
      lateral (select ctid as tid from steadfetch.urls where run = _run and seq = given.seq limit 1) found
    where u.ctid = found.tid returning u.seq, u.state, u.reason)
  select array_agg(seq) filter (where state = 'ok'), array_agg(seq) filter (where reason = 'duplicate')
  into stored, duplicates from promoted;
  perform steadfetch.add_to_backlog(_run, waiting);
  perform steadfetch.reopen_urls(_run, duplicates);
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
    if counts.added < cardinality(given) then
      perform steadfetch.note_lastmods(_run, given);
      perform steadfetch.promote_to_input(_run, given);
    end if;
  end if;
  if exists (select from steadfetch.runs r where id = _run and steadfetch.unfinished(r) > 0 and (counts.added > 0 or state = 'done'))
    and exists (select from steadfetch.producers where id = _producer)
  then
    perform steadfetch.reopen_run(_run);
  end if;
  if exists (select from steadfetch.runs where id = _run and has_all_copies) and strpos(_urls::text, '"reuse":') > 0 then
    perform steadfetch.reuse_copies(_run, _urls);
  end if;
  return json_build_object('added', counts.added, 'capped', counts.capped,
    'work', steadfetch.work_of(steadfetch.claim((select queue from steadfetch.runs where id = _run), '{}')));
end $$;

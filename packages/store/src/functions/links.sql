-- Following links. No depth waits for the one before it: a URL is added at the depth at which it is first found, and when
-- a shorter way to it turns up, it and everything below it move up.

-- Adds the links of the pages `_seqs`, and shortens the way to the URLs that the run already has. `_groups` holds each
-- page's new links; where it is null, all of that page's stored links are read. The caller holds the run's intake lock.
create or replace function steadfetch.follow_links(_run int, _seqs int[], _groups json[]) returns void language plpgsql as $$
declare
  r record;
  unknown steadfetch.addition[];
  wanted steadfetch.addition[];
  too_deep bytea[];
  better steadfetch.way[];
begin
  select name, (options ->> 'maxDepth')::int as max_depth, coalesce((options ->> 'checkLinks')::boolean, false) as checks,
    case when options ->> 'follow' = 'links' then 5 end as default_depth
  into r from steadfetch.runs where id = _run;

  while _seqs is not null loop
    with groups as materialized (
      select g.*, page.n, page.seq as found_on, coalesce(u.seed, u.seq) as seed, u.depth + g.step as depth,
        g.kind in ('next', 'cursor') as by_next, g.left_out is null and g.kind <> 'other' as follows,
        u.priority as page_priority, u.request_class as page_class, u.meta::text as page_meta
      from unnest(_seqs, _groups) with ordinality page (seq, groups, n),
        lateral (select * from steadfetch.urls where run = _run and seq = page.seq limit 1) u,
        json_populate_recordset(null::steadfetch.link_group, coalesce(page.groups,
          (select links::json from steadfetch.page_links where run = _run and seq = page.seq), '[]')) with ordinality g
    ), news as materialized (
      -- Nearly every link is to a known URL that is no deeper, and ends here after one index probe.
      select g.*, l.url, l.place, l.key, known.seq as known,
        g.depth > coalesce(r.max_depth, case when g.kind <> 'parser' then r.default_depth end) as deep
      from groups g,
        lateral (select url, place, steadfetch.key_in(r.name, url || g.variant) as key
          from unnest(g.urls) with ordinality x (url, place) offset 0) l
        left join lateral (
          select seq, depth, by_next from steadfetch.urls where key = l.key
          union all select seq, depth, by_next from steadfetch.urls where final_key = l.key limit 1) known on true
      where (g.follows or r.checks)
        and (known.seq is null or (g.follows and (known.depth > g.depth or (g.by_next and not known.by_next))))
    ), additions as (
      select (url, variant, host, coalesce(priority, page_priority), depth, coalesce(request_class, page_class), session, request,
          coalesce(meta, page_meta), gate, size, sticky, unsafe_step, names_route, found_on, seed,
          follows and bool_or(by_next and follows) over (partition by key))::steadfetch.addition as a,
        follows, deep is true as deep, key, depth, n, ordinality, place
      from news where known is null
    )
    select array_agg(a order by n, ordinality, place) filter (where r.checks),
      array_agg(a order by depth, n, ordinality, place) filter (where follows and not deep),
      array_agg(key) filter (where follows and deep),
      (select array_agg((known, depth, found_on, by_next)::steadfetch.way) from news where known is not null)
    into unknown, wanted, too_deep, better from additions;

    if too_deep is not null then
      with noted as (insert into steadfetch.deep_links select _run, unnest(too_deep) on conflict do nothing returning 1)
      update steadfetch.crawls set max_depth = max_depth + (select count(*) from noted) where run = _run;
    end if;
    if wanted is not null then perform steadfetch.add_pages(_run, wanted); end if;
    if unknown is not null then perform steadfetch.add_checks(_run, unknown); end if;
    _seqs := case when better is not null then steadfetch.shorten_ways(_run, better) end;
    _groups := null;
  end loop;
end $$;

-- Adds URLs to be fetched whole, and keeps a crawl's counts of what its caps turn away. Returns as `insert_urls` does.
create or replace function steadfetch.add_pages(_run int, _urls steadfetch.addition[], out added int, out capped int)
language plpgsql as $$
declare
  r record;
begin
  select * into added, capped from steadfetch.insert_urls(_run, _urls, false);
  if capped > 0 and (_urls[1]).found_on is not null then
    update steadfetch.crawls set max_pages = max_pages + capped where run = _run;
  end if;
  if added = 0 then return; end if;
  select name, total, checks_pending, (select max_depth from steadfetch.crawls where run = _run) as deep
  into r from steadfetch.runs where id = _run;
  if r.deep > 0 then
    with reached as (
      delete from steadfetch.deep_links where run = _run
        and key = any(array(select key from steadfetch.urls where run = _run and seq > r.total - added)) returning 1)
    update steadfetch.crawls set max_depth = max_depth - (select count(*) from reached) where run = _run and exists (table reached);
  end if;
  if r.checks_pending > 0 then
    -- The page's own result will stand for a check that has not been made yet.
    perform steadfetch.end_urls(_run, seqs, 'skipped', 'duplicate', null, null) from (
      select array_agg(c.seq) as seqs from steadfetch.urls u, lateral (
        select seq from steadfetch.urls where key = steadfetch.key_in(r.name, u.url || u.variant || ' check') and state = 'pending' limit 1) c
      where u.run = _run and u.seq > r.total - added) superseded
    where seqs is not null;
  end if;
end $$;

-- Adds a link check for each of these URLs that the run does not have as a page.
create or replace function steadfetch.add_checks(_run int, _urls steadfetch.addition[]) returns void language plpgsql as $$
declare
  run_name text := (select name from steadfetch.runs where id = _run);
begin
  perform steadfetch.insert_urls(_run, array(
    select a from unnest(_urls) a
    where not exists (select from steadfetch.urls where key = steadfetch.key_in(run_name, a.url || a.variant) offset 0)), true);
end $$;

-- Gives URLs the best of these ways to them, and likewise the URLs that they are duplicates of. Returns the stored pages
-- that have moved up, or null. One that is in flight is left out: its commit finds that its depth has changed.
create or replace function steadfetch.shorten_ways(_run int, _ways steadfetch.way[]) returns int[] language plpgsql as $$
declare
  moved int[];
begin
  perform steadfetch.lock_ledger();
  while _ways is not null loop
    with best as (
      select distinct on (seq) seq, depth, found_on, bool_or(by_next) over (partition by seq) as by_next
      from unnest(_ways) order by seq, depth, found_on
    ), changed as (
      update steadfetch.urls u set depth = least(u.depth, b.depth), by_next = u.by_next or b.by_next,
        found_on = case when b.depth < u.depth then b.found_on else u.found_on end
      from best b, lateral (select ctid as tid, depth from steadfetch.urls where run = _run and seq = b.seq limit 1) old
      where u.ctid = old.tid and (b.depth < u.depth or (b.by_next and not u.by_next))
      returning u.seq, u.depth, u.found_on, u.by_next, u.duplicate_of, u.state = 'ok' and u.depth < old.depth as has_links,
        case when u.state = 'pending' then steadfetch.backlog_row(u.lane, u.priority, old.depth, u.seq) end as listed
    ), moved_up as (
      update steadfetch.backlog b set depth = c.depth from changed c where b.ctid = c.listed
    )
    select moved || array_agg(seq) filter (where has_links),
      array_agg((duplicate_of, depth, found_on, by_next)::steadfetch.way) filter (where duplicate_of is not null)
    into moved, _ways from changed;
  end loop;
  return moved;
end $$;

-- Makes a run a crawl, if it is not one yet, and adds to its counts. `_counts` is a list of `LinkCounts`. The caller holds
-- the run's intake lock.
create or replace function steadfetch.count_links(_run int, _counts json[]) returns void language plpgsql as $$
begin
  if not exists (select from steadfetch.crawls where run = _run) then
    insert into steadfetch.crawls (run, options) select id, options from steadfetch.runs where id = _run;
  end if;
  if _counts is null then return; end if;
  update steadfetch.crawls c set scope = greatest(0, c.scope + s.scope), pattern = greatest(0, c.pattern + s.pattern),
    nofollow = greatest(0, c.nofollow + s.nofollow),
    matched = c.matched || coalesce((
      select jsonb_object_agg(key, gave) from (
        select key, bool_or(value::boolean) as gave from unnest(_counts) n, json_each_text(n -> 'matched') group by key) m
      where gave or not c.matched ? key), '{}')
  from (select sum(scope) as scope, sum(pattern) as pattern, sum(nofollow) as nofollow
    from unnest(_counts) n, json_to_record(n) x (scope int, pattern int, nofollow int)) s
  where c.run = _run;
end $$;

-- Stores and follows the links of one run's pages. The caller holds the run's intake lock.
create or replace function steadfetch.commit_links(_run int, _pages steadfetch.linking_page[]) returns void language plpgsql as $$
declare
  seqs int[];
  groups json[];
  counts json[];
begin
  with stored as (
    insert into steadfetch.page_links select _run, seq, all_links from unnest(_pages) where all_links is not null
    on conflict (run, seq) do update set links = excluded.links)
  -- The worker chose the new links by the depth that it knew. If that has changed since, all of them are read.
  select array_agg(p.seq), array_agg(case when coalesce(p.links_depth = u.depth, true) then p.links end),
    array_agg(p.link_counts) filter (where p.link_counts is not null)
  into seqs, groups, counts
  from unnest(_pages) p, lateral (select depth from steadfetch.urls where run = _run and seq = p.seq limit 1) u;
  perform steadfetch.count_links(_run, counts);
  perform steadfetch.follow_links(_run, seqs, groups);
end $$;

-- Follows the links of stored pages anew, after a producer has changed the run's bounds. Returns the work that this gives,
-- or null if the run has been cancelled meanwhile.
create or replace function steadfetch.follow_again(_producer text, _pages json) returns json language plpgsql as $$
declare
  _run int := (select run from steadfetch.producers where id = _producer);
begin
  if _run is null then return null; end if;
  perform steadfetch.lock_intake(_run);
  perform steadfetch.commit_links(_run, array(select p from json_populate_recordset(null::steadfetch.linking_page, _pages) p));
  perform steadfetch.lock_ledger();
  perform steadfetch.reopen_run(id) from steadfetch.runs
  where id = _run and total + checks_pending > ok + failed + skipped and exists (select from steadfetch.producers where id = _producer);
  return steadfetch.claim((select queue from steadfetch.runs where id = _run), '{}');
end $$;

-- The rows of the view `links` for a range of pages. It is a function so as to get the functions' plan settings: the
-- planner takes each page for 10,000 links, and would spend longer compiling the query than running it.
create or replace function steadfetch.links_between(_run text, _after int, _last int, _broken boolean) returns json
language plpgsql as $$
begin
  return (select coalesce(json_agg(l), '[]') from (
    select found_on, url, text, state, reason, http_status from steadfetch.links
    where run_id = _run and position > _after and position <= _last and (state = 'failed' or not _broken)
    order by position, url collate "C") l);
end $$;

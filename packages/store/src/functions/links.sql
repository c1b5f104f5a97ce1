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
  newly_deep int;
  better steadfetch.way[];
  chain_ends jsonb;
begin
  select name, (options ->> 'maxDepth')::int as max_depth, coalesce((options ->> 'checkLinks')::boolean, false) as checks,
    case when options ->> 'follow' = 'links' then 5 end as default_depth, options ->> 'follow' = 'next' as only_next,
    case when options ->> 'maxPages' is null then 10000 end as longest_chain
  into r from steadfetch.runs where id = _run;

  while _seqs is not null loop
    with groups as materialized (
      select g.*, page.n, page.seq as found_on, coalesce(u.seed, u.seq) as seed, next.chain, past.long_chain,
        -- A link past the end of a chain is deeper than any limit.
        case when past.long_chain then 2147483647 else u.depth + g.step end as depth,
        g.kind in ('next', 'cursor') as by_next, g.left_out is null and g.kind <> 'other' as follows,
        u.priority as page_priority, u.request_class as page_class, u.meta::text as page_meta
      from unnest(_seqs, _groups) with ordinality page (seq, groups, n),
        lateral (select * from steadfetch.urls where run = _run and seq = page.seq limit 1) u,
        json_populate_recordset(null::steadfetch.link_group, coalesce(page.groups,
          (select links::json from steadfetch.page_links where run = _run and seq = page.seq), '[]')) with ordinality g,
        lateral (select case when g.step = 0 then coalesce(u.chain, 0) + 1 end as chain) next,
        lateral (select next.chain >= r.longest_chain as long_chain) past
      -- Even a check of its status would end the session.
      where g.left_out is distinct from 'sign_out'
    ), news as materialized (
      -- Nearly every link is to a known URL that is no deeper, and ends here after one index probe.
      select g.*, l.url, l.place, l.key, known.seq as known, back.led_back,
        g.depth > coalesce(r.max_depth, case when g.kind <> 'parser' then r.default_depth end) as deep
      from groups g,
        lateral (select url, place, steadfetch.key_in(r.name, url || g.variant) as key
          from unnest(g.urls) with ordinality x (url, place) offset 0) l
        left join lateral (
          select seq, depth, by_next, chain, found_on from steadfetch.urls where key = l.key
          union all select seq, depth, by_next, chain, found_on from steadfetch.urls where final_key = l.key limit 1) known on true,
        lateral (select r.only_next and g.by_next and known.seq is not null and known.found_on is distinct from g.found_on as led_back) back
      where (g.follows or r.checks) and (known.seq is null or (g.follows and (known.depth > g.depth
        or (g.by_next and not known.by_next) or (g.chain is not null and known.chain is null) or back.led_back)))
    ), additions as (
      select (url, variant, host, coalesce(priority, page_priority), depth, coalesce(request_class, page_class), session, request,
          coalesce(meta, page_meta), gate, size, sticky, domain, domain_size, unsafe_step, names_route, found_on, seed,
          follows and bool_or(by_next and follows) over (partition by key),
          max(chain) filter (where follows) over (partition by key))::steadfetch.addition as a,
        follows, deep is true as deep, key, depth, n, ordinality, place
      from news where known is null
    )
    select array_agg(a order by n, ordinality, place) filter (where r.checks),
      array_agg(a order by depth, n, ordinality, place) filter (where follows and not deep),
      array_agg(key) filter (where follows and deep),
      (select array_agg((known, depth, found_on, by_next, chain)::steadfetch.way) from news where known is not null),
      (select jsonb_build_object('led_back', count(*) filter (where led_back), 'long_chain', count(*) filter (where long_chain and known is null))
        from news where follows and (led_back or long_chain) having count(*) > 0)
    into unknown, wanted, too_deep, better, chain_ends from additions;

    if chain_ends is not null then perform steadfetch.count_not_followed(_run, chain_ends); end if;
    if too_deep is not null then
      with noted as (insert into steadfetch.deep_links select _run, unnest(too_deep) on conflict do nothing returning 1)
      select count(*) into newly_deep from noted;
      perform steadfetch.count_not_followed(_run, jsonb_build_object('max_depth', newly_deep));
    end if;
    if wanted is not null then perform steadfetch.add_pages(_run, wanted); end if;
    if unknown is not null then perform steadfetch.add_checks(_run, unknown); end if;
    _seqs := case when better is not null then steadfetch.shorten_ways(_run, better) end;
    _groups := null;
  end loop;
end $$;

-- Adds to a crawl's counts of links that were not followed. `_counts` has a number, which may be negative, for each bound.
create or replace function steadfetch.count_not_followed(_run int, _counts jsonb) returns void language plpgsql as $$
begin
  update steadfetch.crawls c set not_followed = c.not_followed || (
    select jsonb_object_agg(key, greatest(0, coalesce((c.not_followed ->> key)::bigint, 0) + value::bigint)) from jsonb_each_text(_counts))
  where run = _run and exists (select from jsonb_each_text(_counts) where value <> '0');
end $$;

-- Adds URLs to be fetched whole, and keeps a crawl's counts of what its caps turn away. Returns as `insert_urls` does.
create or replace function steadfetch.add_pages(_run int, _urls steadfetch.addition[], out added int, out capped int)
language plpgsql as $$
declare
  r record;
  no_longer_deep int;
begin
  select * into added, capped from steadfetch.insert_urls(_run, _urls, false);
  if capped > 0 and (_urls[1]).found_on is not null then
    perform steadfetch.count_not_followed(_run, jsonb_build_object('max_pages', capped));
  end if;
  if added = 0 then return; end if;
  select name, total, checks_pending, (select (not_followed ->> 'max_depth')::bigint from steadfetch.crawls where run = _run) as deep
  into r from steadfetch.runs where id = _run;
  if r.deep > 0 then
    with reached as (
      delete from steadfetch.deep_links where run = _run
        and key = any(array(select key from steadfetch.urls where run = _run and seq > r.total - added)) returning 1)
    select count(*) into no_longer_deep from reached;
    perform steadfetch.count_not_followed(_run, jsonb_build_object('max_depth', -no_longer_deep));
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
      select distinct on (seq) seq, depth, found_on, bool_or(by_next) over (partition by seq) as by_next,
        max(chain) over (partition by seq) as chain
      from unnest(_ways) order by seq, depth, found_on
    ), changed as (
      update steadfetch.urls u set depth = least(u.depth, b.depth), by_next = u.by_next or b.by_next,
        chain = greatest(u.chain, b.chain),
        found_on = case when b.depth < u.depth then b.found_on else u.found_on end
      from best b, lateral (select ctid as tid, depth from steadfetch.urls where run = _run and seq = b.seq limit 1) old
      where u.ctid = old.tid and (b.depth < u.depth or (b.by_next and not u.by_next) or (b.chain is not null and u.chain is null))
      returning u.seq, u.depth, u.found_on, u.by_next, u.chain, u.duplicate_of, u.state = 'ok' and u.depth < old.depth as has_links,
        case when u.state = 'pending' then steadfetch.backlog_row(u.lane, u.priority, old.depth, u.seq) end as listed
    ), moved_up as (
      update steadfetch.backlog b set depth = c.depth from changed c where b.ctid = c.listed
    )
    select moved || array_agg(seq) filter (where has_links),
      array_agg((duplicate_of, depth, found_on, by_next, chain)::steadfetch.way) filter (where duplicate_of is not null)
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
  perform steadfetch.count_not_followed(_run, jsonb_object_agg(key, links)) from (
    select key, sum(value::int) as links from unnest(_counts) n, json_each_text(n -> 'not_followed') group by key) sums;
  update steadfetch.crawls c set matched = c.matched || coalesce((
    select jsonb_object_agg(key, gave) from (
      select key, bool_or(value::boolean) as gave from unnest(_counts) n, json_each_text(n -> 'matched') group by key) m
    where gave or not c.matched ? key), '{}')
  where c.run = _run and exists (select from unnest(_counts) n, json_each_text(n -> 'matched'));
end $$;

-- Stores and follows the links of one run's pages. The caller holds the run's intake lock.
create or replace function steadfetch.commit_links(_run int, _pages steadfetch.linking_page[]) returns void language plpgsql as $$
declare
  seqs int[];
  groups json[];
  counts json[];
begin
  with stored as (
    insert into steadfetch.page_links as l select _run, seq, all_links, body_digest from unnest(_pages) where all_links is not null
    on conflict (run, seq) do update set links = excluded.links, digest = coalesce(excluded.digest, l.digest))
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

-- Following links. No depth waits for the one before it: a URL is added at the depth at which it is first found, and when
-- a shorter way to it turns up, it and everything below it move up.

-- Links that differ only in their URL. `LinkGroup` in link-groups.ts explains the fields.
create type steadfetch.link_group as (
  urls text[], kind text, step int, left_out text, variant text, host text, priority int, request_class text, session text,
  request text, meta text, gate text, size int, sticky boolean, domain text, domain_size int,
  unsafe boolean, unsafe_step boolean, names_route boolean
);

-- A page's links. `all_links` is to be stored. `links` are those of them that the worker did not know to be in the run,
-- given that the page is at `links_depth`. Both are lists of `link_group`.
create type steadfetch.linking_page as (run int, seq int, links json, all_links text, links_depth int, link_counts json);

-- Adds the links of the pages `_seqs`, and lowers the depths of the URLs that the run already has. `_groups` holds each
-- page's new links; where it is null, all of that page's stored links are read. The caller holds the run's intake lock.
create or replace function steadfetch.follow_links(_run int, _seqs int[], _groups json[]) returns void language plpgsql as $$
declare
  r record;
  unknown steadfetch.addition[];
  wanted steadfetch.addition[];
  too_deep bytea[];
  newly_deep int;
  better steadfetch.link_to[];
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
      -- Nearly every link is to a known URL that is no deeper, and ends here after one index probe. The columns are named
      -- one by one, since `g.*` would copy a group's array of URLs into the row of each.
      select l.url, l.place, l.key, known.seq as known, back.led_back, g.n, g.ordinality, g.follows, g.long_chain,
        g.variant, g.host, g.depth, g.session, g.request, g.gate, g.size, g.sticky, g.domain, g.domain_size, g.unsafe, g.unsafe_step,
        g.names_route, g.found_on, g.seed, g.by_next, g.chain,
        coalesce(g.priority, g.page_priority) as priority,
        coalesce(g.request_class, g.page_class) as request_class,
        coalesce(g.meta, g.page_meta) as meta,
        g.kind <> 'file' and g.depth > coalesce(r.max_depth, case when g.kind <> 'parser' then r.default_depth end) as deep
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
      select (url, variant, host, priority, depth, request_class, session, request, meta, gate, size, sticky, domain, domain_size,
          unsafe, unsafe_step, names_route, found_on, seed,
          follows and bool_or(by_next and follows) over (partition by key),
          max(chain) filter (where follows) over (partition by key), false, null)::steadfetch.addition as a,
        follows, deep is true as deep, key, depth, n, ordinality, place
      from news where known is null
    )
    select array_agg(a order by n, ordinality, place) filter (where r.checks),
      array_agg(a order by depth, n, ordinality, place) filter (where follows and not deep),
      array_agg(key) filter (where follows and deep),
      (select array_agg((known, depth, found_on, by_next, chain)::steadfetch.link_to) from news where known is not null),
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
    _seqs := case when better is not null then steadfetch.lower_depths(_run, better) end;
    _groups := null;
  end loop;
end $$;

-- Adds URLs to be fetched whole, and keeps a crawl's counts of what its caps turn away. Returns as `insert_urls` does.
create or replace function steadfetch.add_pages(_run int, _urls steadfetch.addition[], out added int, out capped int)
language plpgsql as $$
declare
  r record;
  no_longer_deep int;
begin
  select * into added, capped from steadfetch.insert_urls(_run, _urls, 'page');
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
        select seq from steadfetch.urls where key = steadfetch.url_key(r.name, u.url || u.variant, 'check') and state = 'pending' limit 1) c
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
    where not exists (select from steadfetch.urls where key = steadfetch.key_in(run_name, a.url || a.variant) offset 0)), 'check');
end $$;

-- Stores and follows the links of one run's pages. The caller holds the run's intake lock.
create or replace function steadfetch.store_links(_run int, _pages steadfetch.linking_page[]) returns void language plpgsql as $$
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

-- The links of a commit's pages. Those of a page that arrives after its cancel are cancelled, as if it had come a moment sooner.
create or replace function steadfetch.commit_links(_pages json, _held steadfetch.held_claim[]) returns void language plpgsql as $$
declare
  crawl record;
begin
  for crawl in select run, array_agg(p) as pages, (select total from steadfetch.runs where id = run) as total_before
    from json_populate_recordset(null::steadfetch.linking_page, _pages) p group by run order by run
  loop
    perform steadfetch.store_links(crawl.run, crawl.pages);
    perform steadfetch.cancel_urls(crawl.run, cancelled_hosts, after)
    from (select distinct cancelled_hosts from unnest(_held) where run = crawl.run and (report).cancelled) cancels,
      generate_series(crawl.total_before, (select total - 1 from steadfetch.runs where id = crawl.run), 2000) after;
  end loop;
end $$;

-- Follows the links of stored pages anew, after a producer has changed the run's bounds. Returns the work that this gives,
-- or null if the run has been cancelled meanwhile.
create or replace function steadfetch.follow_again(_producer text, _pages json) returns json language plpgsql as $$
declare
  _run int := (select run from steadfetch.producers where id = _producer);
begin
  if _run is null then return null; end if;
  perform steadfetch.lock_intake(_run);
  perform steadfetch.store_links(_run, array(select p from json_populate_recordset(null::steadfetch.linking_page, _pages) p));
  perform steadfetch.lock_ledger();
  perform steadfetch.reopen_run(id) from steadfetch.runs r
  where id = _run and steadfetch.unfinished(r) > 0 and exists (select from steadfetch.producers where id = _producer);
  return steadfetch.work_of(steadfetch.claim((select queue from steadfetch.runs where id = _run), '{}'));
end $$;

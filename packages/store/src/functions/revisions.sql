-- A page's tally, to be added to its run's sums with `sign` 1, or taken from them with -1.
create type steadfetch.signed_tally as (run int, tally json, sign int);

-- A result as `extract` has worked it out again. `attempts` is what the URL had when its body was read.
create type steadfetch.revision as (
  seq int, attempts int, state text, error text, layer text, data text, tally json, all_links text, link_counts json
);

-- The caller holds the ledger lock.
create or replace function steadfetch.add_tallies(_tallies steadfetch.signed_tally[]) returns void language plpgsql as $$
begin
  -- Most pages of a run have the same tally, so each distinct one is parsed once.
  insert into steadfetch.tallies as t
  select run, k.key, n.key, sum(pages), sum(pages * n.value::boolean::int), min(n.ordinality)
  from (select run, tally::text, sum(sign) as pages from unnest(_tallies) where tally is not null group by 1, 2) same,
    json_each(tally::json) k, json_each_text(k.value) with ordinality n
  group by 1, 2, 3
  on conflict (run, kind, name) do update set pages = t.pages + excluded.pages, positive = t.positive + excluded.positive;
end $$;

-- Stores revised results, and returns how many became `ok` and `failed` and how many have new links. A URL that has been
-- queued or fetched again since its body was read is left alone. Nothing is delivered, and no URL is added.
create or replace function steadfetch.revise_results(_run int, _revisions json) returns json language plpgsql as $$
declare
  r record;
  revisions steadfetch.revision[];
  keys text[];
  to_ok text[];
  to_failed text[];
  tallies steadfetch.signed_tally[];
  new_links int;
  counts json[];
begin
  perform steadfetch.lock_intake(_run);
  perform steadfetch.lock_ledger();
  select name, options ->> 'since' as since into r from steadfetch.runs where id = _run and not pruning;
  if not found then return null; end if;
  select array_agg(v), array_agg(u.hex), array_agg(u.hex) filter (where v.state = 'ok' and u.state <> 'ok'),
    array_agg(u.hex) filter (where v.state <> 'ok' and u.state = 'ok')
  into revisions, keys, to_ok, to_failed
  from json_populate_recordset(null::steadfetch.revision, _revisions) v, lateral (
    select encode(key, 'hex') as hex, state from steadfetch.urls where run = _run and seq = v.seq and attempts = v.attempts
      and not refetch and (state = 'ok' or reason = 'invalid_content') limit 1) u;

  with moved as (delete from steadfetch.rejected_pages where idem_key = any(to_ok) returning *)
  insert into steadfetch.pages select * from moved;

  with old as materialized (
    select v.*, u.tid as url_tid, u.request, u.unchanged_url, p.tid, p.http_status, p.final_url, p.data as old_data, p.tally as old_tally
    from unnest(revisions, keys) v (seq, attempts, state, error, layer, data, tally, all_links, link_counts, hex),
      lateral (select ctid as tid, url || variant as request, state = v.state and error is not distinct from v.error as unchanged_url
        from steadfetch.urls where run = _run and seq = v.seq limit 1) u
      left join lateral (
        select ctid as tid, http_status, final_url, data::text, tally from steadfetch.pages where idem_key = v.hex limit 1) p on true
  ), page as (
    update steadfetch.pages p set data = o.data::json, tally = o.tally,
      -- Where the earlier run has been pruned, the last comparison with it is all that is known.
      change = case when e.idem_key is null then p.change else steadfetch.change_from(e.data, o.data::json, p.changed) end,
      -- Where the earlier run kept no body, `changed` compares the data too.
      changed = coalesce(case when e.rules_hash is not null then e.data::jsonb <> o.data::jsonb end, p.changed)
    from old o left join lateral (select idem_key, data, rules_hash from steadfetch.pages
      where idem_key = encode(steadfetch.key_in(r.since, o.request), 'hex') limit 1) e on true
    where p.ctid = o.tid and (r.since is not null or (o.old_data, o.old_tally::text) is distinct from (o.data, o.tally::text))
  ), url as (
    update steadfetch.urls u set state = o.state, reason = case when o.state <> 'ok' then 'invalid_content' end,
      error = o.error, layer = o.layer,
      final_url = case when o.state <> 'ok' then coalesce(nullif(o.final_url, u.url), u.final_url) end,
      size = u.size + coalesce(octet_length(o.data), 0) - coalesce(octet_length(o.old_data), 0)
    from old o where u.ctid = o.url_tid and (not o.unchanged_url or octet_length(o.data) is distinct from octet_length(o.old_data))
  ), later as (
    -- The runs that compare themselves with this one. A page that is locked is being replaced, and is compared then.
    update steadfetch.pages p set change = steadfetch.change_from(o.data::json, p.data, p.changed)
    from steadfetch.runs l, old o, lateral (select ctid as tid from steadfetch.pages
      where idem_key = encode(steadfetch.key_in(l.name, o.request), 'hex') limit 1 for update skip locked) found
    where l.options ->> 'since' = r.name and o.state = 'ok' and p.ctid = found.tid
  )
  select array_agg((_run, old_tally, -1)::steadfetch.signed_tally) || array_agg((_run, tally, 1)::steadfetch.signed_tally)
  into tallies from old;
  perform steadfetch.add_tallies(tallies);

  with moved as (delete from steadfetch.pages where idem_key = any(to_failed) returning *)
  insert into steadfetch.rejected_pages select * from moved on conflict do nothing;
  update steadfetch.runs set ok = ok + gained, failed = failed - gained
  from (select coalesce(cardinality(to_ok), 0) - coalesce(cardinality(to_failed), 0) as gained) g where id = _run and gained <> 0;

  with linking as (
    select v.seq, all_links, link_counts, old.links is null as is_first from unnest(revisions) v
    left join lateral (select links from steadfetch.page_links where run = _run and seq = v.seq limit 1) old on true
    where all_links is not null and all_links is distinct from old.links
  ), stored as (
    insert into steadfetch.page_links select _run, seq, all_links from linking
    on conflict (run, seq) do update set links = excluded.links)
  select count(*), array_agg(link_counts) filter (where is_first) into new_links, counts from linking;
  if new_links > 0 then
    perform steadfetch.count_links(_run, counts);
    update steadfetch.crawls set has_new_links = true where run = _run;
  end if;
  return json_build_object('now_ok', coalesce(cardinality(to_ok), 0), 'now_failed', coalesce(cardinality(to_failed), 0),
    'with_new_links', new_links);
end $$;

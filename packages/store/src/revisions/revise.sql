-- A result as `extract` has worked it out again. `attempts` is what the URL had when its body was read.
create type steadfetch.revision as (
  seq int, attempts int, state text, error text, layer text, data text, filled json, rules_hash text, all_links text, link_counts json
);

-- Gives responses their new data, and compares them again with their copies. Returns what that does to the counts of fields.
create or replace function steadfetch.revise_responses(_run steadfetch.runs, _revisions steadfetch.revision[])
returns steadfetch.field_change[] language plpgsql as $$
declare
  fields steadfetch.field_change[];
begin
  with revised as materialized (
    select v.*, old.tid, old.filled as old_filled, old.data::text as old_data, u.tid as url_tid,
      -- Where an earlier release has pruned the copy, the last comparison with it is all that is known.
      coalesce((
        select steadfetch.change_from(e, u.url, old.final_url, old.http_status = 304 or v.attempts = 0, old.headers, old.digest, v.data::json)
        from steadfetch.copy_of(_run.id, u.key, u.url || u.variant) e), old.change) as change
    from unnest(_revisions) v,
      lateral (select ctid as tid, key, url, variant from steadfetch.urls where run = _run.id and seq = v.seq limit 1) u,
      lateral (select ctid as tid, * from steadfetch.responses where run = _run.id and seq = v.seq limit 1) old
  ), of_responses as (
    update steadfetch.responses r set accepted = v.state = 'ok', data = v.data::json, filled = v.filled, rules_hash = v.rules_hash,
      change = v.change, stored_changed = null
    from revised v
    where r.ctid = v.tid and (r.accepted, r.data::text, r.filled::text, r.rules_hash, r.change)
      is distinct from (v.state = 'ok', v.data, v.filled::text, v.rules_hash, v.change)
  ), of_urls as (
    update steadfetch.urls u set state = v.state, error = v.error, layer = v.layer,
      reason = case when v.state <> 'ok' then 'invalid_content' end,
      final_url = case when v.state <> 'ok' then (select final_url from steadfetch.responses where ctid = v.tid) end,
      size = greatest(0, u.size + coalesce(octet_length(v.data), 0) - coalesce(octet_length(v.old_data), 0))
    from revised v
    where u.ctid = v.url_tid and (u.state, u.error, octet_length(v.old_data)) is distinct from (v.state, v.error, octet_length(v.data))
  )
  select array_agg((_run.id, old_filled, -1)::steadfetch.field_change) || array_agg((_run.id, filled, 1)::steadfetch.field_change)
  into fields from revised;
  return fields;
end $$;

-- Compares again the pages of later runs that have these results as their copies.
create or replace function steadfetch.revise_later_changes(_run steadfetch.runs, _seqs int[]) returns void language plpgsql as $$
begin
  perform steadfetch.compare_again(array(
    select key from steadfetch.copies where copy_run = _run.id and copy_seq = any(_seqs)
    union all
    select steadfetch.key_in(later.name, u.url || u.variant) from steadfetch.runs later, steadfetch.urls u
    where later.options ->> 'since' = _run.name and later.copies_at is null and u.run = _run.id and u.seq = any(_seqs)));
end $$;

-- Stores pages' new links without following them, and returns how many pages have some.
create or replace function steadfetch.revise_links(_run int, _revisions steadfetch.revision[]) returns int language plpgsql as $$
declare
  pages int;
  counts json[];
begin
  with linking as (
    select v.seq, all_links, link_counts, old.links is null as is_first from unnest(_revisions) v
    left join lateral (select links from steadfetch.page_links where run = _run and seq = v.seq limit 1) old on true
    where all_links is not null and all_links is distinct from old.links
  ), stored as (
    insert into steadfetch.page_links select _run, seq, all_links from linking
    on conflict (run, seq) do update set links = excluded.links)
  select count(*), array_agg(link_counts) filter (where is_first) into pages, counts from linking;
  if pages > 0 then
    perform steadfetch.count_links(_run, counts);
    update steadfetch.crawls set has_new_links = true where run = _run;
  end if;
  return pages;
end $$;

-- Stores revised results, and returns how many became `ok` and `failed` and how many have new links. A URL that has been
-- queued or fetched again since its body was read is left alone. Nothing is delivered, and no URL is added. The ledger
-- lock is taken last, for the counters alone.
create or replace function steadfetch.revise_results(_run int, _revisions json) returns json language plpgsql as $$
declare
  r steadfetch.runs;
  revisions steadfetch.revision[];
  now_ok int;
  now_failed int;
  fields steadfetch.field_change[];
  with_new_links int;
begin
  perform steadfetch.require_read_committed();
  perform steadfetch.lock_intake(_run);
  select * into r from steadfetch.runs where id = _run and not pruning;
  if not found then return null; end if;
  select array_agg(v), count(*) filter (where v.state = 'ok' and u.state <> 'ok'), count(*) filter (where v.state <> 'ok' and u.state = 'ok')
  into revisions, now_ok, now_failed
  from json_populate_recordset(null::steadfetch.revision, _revisions) v, lateral (
    select state from steadfetch.urls
    where run = _run and seq = v.seq and attempts = v.attempts and (state = 'ok' or reason = 'invalid_content') limit 1 for update) u;

  fields := steadfetch.revise_responses(r, revisions);
  perform steadfetch.revise_later_changes(r, array(select seq from unnest(revisions)));
  with_new_links := steadfetch.revise_links(_run, revisions);

  perform steadfetch.skip_flush();
  perform steadfetch.lock_ledger();
  perform steadfetch.count_fields(fields);
  update steadfetch.runs set ok = ok + now_ok - now_failed, failed = failed - now_ok + now_failed, revised_at = now() where id = _run;
  return json_build_object('now_ok', now_ok, 'now_failed', now_failed, 'with_new_links', with_new_links);
end $$;

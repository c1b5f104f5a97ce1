-- What a run has learnt of each copy's page. It is worked out when it is read, so `retry` and `extract` need not update it.

-- Whether a URL that the run lacks is one that its inputs and links do not lead to, and not one that a limit cut off.
create or replace function steadfetch.is_uncut(r steadfetch.runs) returns boolean language plpgsql stable as $$
begin
  return r.state <> 'cancelled' and not r.input_unfinished
    and not exists (select from steadfetch.crawls
      where run = r.id and (capped_inputs > 0 or not_followed @@ '$.max_pages > 0 || $.max_depth > 0'))
    and not exists (select from steadfetch.urls where run = r.id and reason is not null and reason = 'cancelled')
    -- A run of an earlier release made no rechecks, so any failure may have hidden a URL from it.
    and (r.has_all_copies or (r.unread_sitemaps = '{}' and not exists (select from steadfetch.urls
      where run = r.id and reason is not null and kind = 'page' and state = 'failed' and coalesce(http_status, 0) not in (404, 410))));
end $$;

-- Whether the site is asked about a copy's URL, if the run does not reach it. One that the user took off a list is not,
-- and neither is a request that is unsafe to repeat.
create or replace function steadfetch.needs_recheck(r steadfetch.runs, _copy steadfetch.urls) returns boolean language sql immutable as $$
  select not _copy.unsafe
    and case when _copy.found_on is not null then r.follows_links else r.reads_sitemap and _copy.in_sitemap is not false end
$$;

-- The copies whose `copy_seq` is in a range. `CopyState` in copies.ts explains `state`. `seq` is the URL's place in the
-- run, and `recheck_seq` that of its recheck.
create or replace function steadfetch.copy_states(_run int, _after int, _last int)
returns table (key bytea, copy_run int, copy_seq int, request text, seq int, recheck_seq int, state text, final_url text)
language plpgsql stable as $$
#variable_conflict use_column
declare
  r steadfetch.runs := (select runs from steadfetch.runs where id = _run);
  reached_all boolean := r.state = 'done' and steadfetch.is_uncut(r);
  hidden jsonb := case when reached_all then steadfetch.hidden_copies(r, _after, _last) end;
begin
  return query
  select c.key, c.copy_run, c.copy_seq, (old.u).url || (old.u).variant, own.seq, recheck.seq,
    case
      when own.state = 'ok' then
        case when (select change from steadfetch.responses where run = _run and seq = own.seq) = 'moved' then 'moved' else 'ok' end
      when own.state = 'failed' and own.http_status in (404, 410) then 'gone'
      when own.reason = 'duplicate' and steadfetch.has_moved((old.u).url, old.final_url, own.final_url) then 'moved'
      when own.seq is not null then 'failed'
      when not reached_all then 'unreached'
      when not r.has_all_copies then 'gone'
      when recheck.state = 'ok' and steadfetch.has_moved((old.u).url, old.final_url, recheck.final_url) then 'moved'
      when recheck.state = 'failed' and recheck.http_status in (404, 410) then 'gone'
      when hidden ? (c.copy_run || ':' || c.copy_seq) then 'unreached'
      when recheck.state = 'ok' or not steadfetch.needs_recheck(r, old.u) then 'unlisted'
      else 'unreached' end,
    coalesce(own.final_url, recheck.final_url)
  from steadfetch.copies c
  cross join lateral (
    select u, (select final_url from steadfetch.responses where run = u.run and seq = u.seq) as final_url
    from steadfetch.urls u where run = c.copy_run and seq = c.copy_seq limit 1) old
  left join lateral (select seq, state, reason, http_status, final_url from steadfetch.urls where key = c.key limit 1) own on true
  left join lateral (
    select seq, state, http_status,
      (select request_url from steadfetch.evidence where run = _run and seq = u.seq order by id desc limit 1) as final_url
    from steadfetch.urls u
    where own.seq is null and key = steadfetch.url_key(r.name, (old.u).url || (old.u).variant, 'recheck') limit 1) recheck on true
  where c.run = _run and c.copy_seq > _after and c.copy_seq <= _last;
end $$;

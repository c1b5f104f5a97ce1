-- One transaction for many URLs: pages, ledger, evidence, sessions and links, then their successors' claims. An entry
-- whose claim is gone or has moved on is left out, and its ticket is returned in `stale`. It is a procedure because a CALL
-- is not planned, and the planner would copy the bodies twice.
create or replace procedure steadfetch.commit_entries(_queue text, _entries json, _bodies bytea, inout value json default null)
language plpgsql as $$
declare
  mine steadfetch.entry[];
  held steadfetch.claims[];
  stale bigint[];
  unusual boolean;
  redirected boolean;
  refetch_failed boolean;
  rejected boolean;
  tallies steadfetch.signed_tally[];
  changes steadfetch.change[];
  run_ids int[];
  archive_bytes jsonb;
  x record;
begin
  select array_agg(e) filter (where ticket is not null), array_agg(c) filter (where ticket is not null),
    array_agg((e).id) filter (where ticket is null), array_agg(distinct run) filter (where ticket is not null),
    bool_or((e).next in ('return', 'restart') or (e).wait is not null or (e).ends_wait
      or (e).links is not null or (e).session_state is not null),
    bool_or((e).final_url is not null), bool_or((e).next = 'failed' and (e).changed is not null),
    array_agg(((c).run, (e).tally, 1)::steadfetch.signed_tally) filter (where ticket is not null and (e).tally is not null)
  into mine, held, stale, run_ids, unusual, redirected, rejected, tallies
  from (select e from json_populate_recordset(null::steadfetch.entry, _entries) e order by id) sorted
  left join lateral (
    select c, ticket, run from steadfetch.claims c where ticket = (e).id and step = (e).at_step limit 1 for update) k on true;

  -- A page that is about to be replaced leaves its run's sums.
  if exists (select from steadfetch.runs where id = any(run_ids) and refetching > 0) then
    tallies := tallies || array(
      select (e.run, p.tally, -1)::steadfetch.signed_tally from unnest(mine, held) e,
        lateral (select key from steadfetch.urls where run = e.run and seq = e.seq and refetch limit 1) u,
        lateral (select tally from steadfetch.pages where idem_key = encode(u.key, 'hex') limit 1) p
      where next = 'ok');
  end if;

  insert into steadfetch.pages as p (idem_key, run_id, url, final_url, http_status, content_type, html, raw, data, etag,
    last_modified, link, link_directives, rules_hash, changed, fetched_at, tally, change)
  select encode(key, 'hex'), (select name from steadfetch.runs where id = e.run), url, coalesce(final_url, url), http_status,
    content_type, convert_from(substr(_bodies, text_at, text_size), 'UTF8'), substr(_bodies, raw_at, raw_size),
    data::json, etag, last_modified, link, link_directives, rules_hash, changed, to_timestamp(at_ms / 1000), tally,
    -- It is stored, so that it outlasts the earlier run. Without `--since` it is null, which reads as `new`.
    (select coalesce((select steadfetch.change_from(earlier.data, e.data::json, e.changed) from steadfetch.pages earlier
        where idem_key = encode(steadfetch.key_in(options ->> 'since', u.url || u.variant), 'hex')), 'new')
      from steadfetch.runs where id = e.run and options ->> 'since' is not null)
  from unnest(mine, held) e, lateral (select key, url, variant from steadfetch.urls where run = e.run and seq = e.seq limit 1) u
  where next = 'ok' and e.seq > 0
  on conflict (idem_key) do update set final_url = excluded.final_url, http_status = excluded.http_status,
    content_type = excluded.content_type, html = excluded.html, raw = excluded.raw, data = excluded.data,
    etag = excluded.etag, last_modified = excluded.last_modified, link = excluded.link, rules_hash = excluded.rules_hash,
    link_directives = excluded.link_directives, changed = excluded.changed, fetched_at = excluded.fetched_at, change = excluded.change,
    tally = excluded.tally;

  if exists (select from steadfetch.runs where id = any(run_ids) and archive is not null) then
    archive_bytes := steadfetch.stage_records(mine, held, _bodies);
  end if;

  -- A link may change the depth of any URL of a crawl, so its rows are written only under its intake lock. A URL that a
  -- redirect took elsewhere may add a lane.
  perform steadfetch.lock_intake(run) from (
    select run from steadfetch.crawls where run = any(run_ids)
    union select run from unnest(mine, held) e where unusual and (links is not null or (host is not null
      and not exists (select from steadfetch.lanes where run = e.run and host = e.host offset 0)))
    order by run) r;

  with entries as materialized (
    select e.*, u.tid, u.key, u.url, u.session, u.attempts, u.request_class, u.host as url_host, u.refetch,
      next in ('ok', 'failed', 'skipped') as final, next in ('backoff', 'sending') as keeps
    from unnest(mine, held) e,
      lateral (select ctid as tid, * from steadfetch.urls where run = e.run and seq = e.seq limit 1) u
  ), noted as (
    insert into steadfetch.evidence (captured_at, run, seq, attempt, http_status, duration_ms, wait_ms, bytes_received, counted,
      host, request_class, decision, route_type, layer, error, retry_after, exit, session_id, session_scope,
      response_headers, body_excerpt, request_url)
    select to_timestamp(at_ms / 1000), run, seq, attempts + (already_counted is not true)::int, http_status, duration_ms, wait_ms,
      bytes_received, counted or already_counted is true,
      coalesce(host, url_host), coalesce(request_class, 'default'), decision, route_type, layer, error, retry_after, exit,
      session_id, session_scope, response_headers, body_excerpt, nullif(request_url, url)
    from entries where decision is not null order by at_ms
  ), entered as (
    update steadfetch.urls u set state = case when final then next else 'pending' end, reason = e.reason,
      attempts = u.attempts + coalesce(counted::int, 0),
      error = case when next <> 'ok' then coalesce(e.error, u.error) end,
      layer = case when next <> 'ok' then coalesce(e.layer, u.layer) end,
      http_status = case when decision is null then u.http_status else e.http_status end,
      size = coalesce(text_size, body_size, 0) + coalesce(raw_size, 0) + coalesce(octet_length(data), 0),
      final_url = case when next <> 'ok' then coalesce(e.final_url, case when decision is null then u.final_url end) end,
      checkpoint = case when not final then coalesce(e.checkpoint::json, u.checkpoint) end,
      retry_checkpoint = case when next <> 'ok' then e.retry_checkpoint::json end,
      final_key = case when next <> 'ok' or e.final_url is not null then u.final_key end,
      duplicate_of = case when not final or e.reason = 'duplicate' then u.duplicate_of end, refetch = false
    from entries e where u.ctid = e.tid and (final or decision is not null or e.checkpoint is not null) and (next = 'ok' or not e.refetch)
  ), superseded as (
    -- A URL that was retried has a new result, which takes the place of a page that was rejected before.
    delete from steadfetch.rejected_pages
    where idem_key = any(array(select encode(key, 'hex') from entries where final and attempts > 0))
  ), kept as (
    update steadfetch.claims c set step = c.step + 1,
      due_at = case when next = 'backoff' then now() + wait_ms * interval '1 ms' else c.due_at end
    from entries e, lateral (select ctid as tid from steadfetch.claims where ticket = e.ticket limit 1) found
    where keeps and c.ctid = found.tid
  ), ended as (
    delete from steadfetch.claims where ticket = any(array(select ticket from entries where not keeps))
  )
  select array_agg((run, seq, lane, session, case when final and refetch then 'refetched' when final then next end,
    next = 'ok' or (not refetch and reason is distinct from 'cancelled'),
    keeps::int - 1, -(due_at is null and next <> 'sending')::int, coalesce(counted::int, 0), coalesce(bytes, 0), coalesce(cost, 0),
    host, size, good_probe)::steadfetch.change), bool_or(refetch and next <> 'ok')
  into changes, refetch_failed from entries;

  -- A failure that comes with a page, and so with `changed`, is one of `expect` or of a parser.
  if rejected then
    insert into steadfetch.rejected_pages (idem_key, run_id, url, final_url, http_status, content_type, html, raw, etag,
      last_modified, link, link_directives, changed, fetched_at)
    select encode(key, 'hex'), (select name from steadfetch.runs where id = e.run), url, coalesce(final_url, url), http_status,
      content_type, convert_from(substr(_bodies, text_at, text_size), 'UTF8'), substr(_bodies, raw_at, raw_size), etag,
      last_modified, link, link_directives, changed, to_timestamp(at_ms / 1000)
    from unnest(mine, held) e,
      lateral (select key, url from steadfetch.urls where run = e.run and seq = e.seq and state = 'failed' limit 1) u
    where next = 'failed' and changed is not null on conflict do nothing;
  end if;

  -- A stored URL that is fetched again keeps its result until a new page replaces it.
  if refetch_failed then
    update steadfetch.urls u set refetch = next not in ('failed', 'skipped'), attempts = u.attempts + coalesce(counted::int, 0),
      checkpoint = case when next not in ('failed', 'skipped') then coalesce(e.checkpoint::json, u.checkpoint) end
    from unnest(mine, held) e,
      lateral (select ctid as tid from steadfetch.urls where run = e.run and seq = e.seq and refetch limit 1) found
    where u.ctid = found.tid;
  end if;

  if redirected then perform steadfetch.note_final_urls(mine, held); end if;
  if unusual then
    perform steadfetch.commit_links(run, array_agg((seq, links, all_links, links_depth, link_counts, body_digest)::steadfetch.linking_page))
    from unnest(mine, held) where links is not null group by run;
  end if;

  perform steadfetch.lock_ledger();
  if archive_bytes is not null then perform steadfetch.count_archive_bytes(archive_bytes); end if;
  if cardinality(tallies) > 0 then perform steadfetch.add_tallies(tallies); end if;
  if unusual then
    for i in 1 .. coalesce(cardinality(mine), 0) loop
      if mine[i].session_state is not null then
        update steadfetch.sessions set state = mine[i].session_state::json, began = true,
          interrupted = interrupted or (name is not null and coalesce(mine[i].interrupted, false))
        where id = (select session from steadfetch.urls where run = held[i].run and seq = held[i].seq);
      end if;
      if mine[i].ends_wait then
        delete from steadfetch.waits where gate = held[i].gate and queue = held[i].queue and lane = held[i].lane;
      end if;
      if mine[i].next in ('return', 'restart') or mine[i].wait is not null then
        perform steadfetch.return_to_backlog(mine[i], held[i]);
      end if;
    end loop;
  end if;

  if changes is not null then
    insert into steadfetch.route_spend as s
    select run, route, count(*) filter (where counted), sum(bytes), sum(cost) from unnest(mine, held)
    where route is not null group by run, route
    on conflict (run, route) do update
    set requests = s.requests + excluded.requests, bytes = s.bytes + excluded.bytes, cost = s.cost + excluded.cost;
    perform steadfetch.update_counters(changes);
    -- Each claim stands for one request of a budget, so a retry that the budget has no room for gives its claim up.
    for x in select id, requests + claimed - (budget ->> 'requests')::numeric::bigint as excess
      from steadfetch.runs where id = any(run_ids) and requests + claimed > (budget ->> 'requests')::numeric
    loop
      perform steadfetch.release(array(
        select ticket from unnest(mine, held) where run = x.id and next = 'backoff' limit x.excess));
    end loop;
    perform steadfetch.finish_or_block(run_ids);
  end if;
  value := json_build_object('stale', coalesce(stale, '{}'),
    'work', steadfetch.claim(_queue, array(select gate from unnest(held))));
end $$;

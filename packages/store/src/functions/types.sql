-- What a worker reports about one claim. `next` is a result (ok, failed, skipped), or:
--   backoff  the job is delayed, and keeps its ticket
--   sending  the job goes on, and `checkpoint` must be on disk before it does
--   return   the URL goes back to a backlog
--   restart  its session begins again
-- `checkpoint`, `retry_checkpoint`, `data` and `session_state` are JSON as text, which is stored unread.
create type steadfetch.entry as (
  id bigint, at_step int, next text, reason text, layer text, error text, http_status int, checkpoint text, retry_checkpoint text,
  wait_ms float8,
  -- The host that the job reached last, and that host's gate, window and domain.
  host text, host_gate text, size int, host_domain text, host_domain_size int,
  -- The attempt, if one was made. `already_counted`: an earlier commit counted it, while it waited between two redirects.
  decision text, counted boolean, already_counted boolean, duration_ms int, bytes_received bigint, retry_after text, route_type text,
  exit text, session_id text, session_scope text, response_headers jsonb, body_excerpt text, at_ms float8,
  request_url text,
  -- Everything that was sent and received for it.
  route text, bytes bigint, cost float8,
  -- The page, with where its text and its bytes stand in the commit's bodies. A failure may have a `final_url` too.
  text_at int, text_size int, raw_at int, raw_size int,
  final_url text, content_type text, data text, etag text, last_modified text, link text, rules_hash text, changed boolean,
  good_probe boolean, link_directives json, tally json,
  -- With an archive, in place of its text and bytes: its WARC record among the bodies, or the place of one that is in a file.
  record_at int, record_size int, archive text, warc_file text, warc_offset int, warc_length int,
  digest text, charset text, body_size int,
  -- Its links, as in `linking_page`.
  links json, all_links text, links_depth int, link_counts json, body_digest text,
  session_state text, interrupted boolean,
  -- A wait for its lane or gate, or the end of one.
  wait json, ends_wait boolean,
  -- It returns to the end of the backlog, behind URLs that may fare better.
  to_back boolean
);

-- One URL to add. `request` and `meta` are JSON as text, which is stored unread. `gate` to `domain_size` describe its
-- lane.
create type steadfetch.addition as (
  url text, variant text, host text, priority int, depth int, request_class text, session text, request text, meta text,
  gate text, size int, sticky boolean, domain text, domain_size int,
  unsafe_step boolean, names_route boolean, found_on int, seed int, by_next boolean,
  chain int
);

-- A page's links. `all_links` is to be stored. `links` are those of them that the worker did not know to be in the run,
-- given that the page is at `links_depth`. Both are lists of `link_group`.
create type steadfetch.linking_page as (seq int, links json, all_links text, links_depth int, link_counts json, body_digest text);

-- Links that differ only in their URL. `LinkGroup` in link-groups.ts explains the fields.
create type steadfetch.link_group as (
  urls text[], kind text, step int, left_out text, variant text, host text, priority int, request_class text, session text,
  request text, meta text, gate text, size int, sticky boolean, domain text, domain_size int,
  unsafe_step boolean, names_route boolean
);

-- A way by which a link leads to the URL `seq`.
create type steadfetch.way as (seq int, depth int, found_on int, by_next boolean, chain int);

-- What happened to one URL, for `update_counters`. `state` is its result, if it got one, or `refetched` where a URL that
-- was already `ok` has been fetched again. `claimed` to `cost` are differences. `good_probe`: the URL worked and is safe
-- to repeat.
create type steadfetch.change as (
  run int, seq int, lane bigint, session bigint, state text, deliver boolean,
  claimed int, queued int, requests int, bytes bigint, cost float8, host text, size int, good_probe boolean
);

-- A claimed URL of a crawl has been redirected to `_url`. The answer is `duplicate` if another URL of the run downloads
-- that page, and else `go`: this URL then downloads it for every other link that leads there. The answer is `wait` while
-- the other URL is on its way, since `_url` may prove to be a mere step, such as a cookie check that sends each visitor
-- back. `_waited` decides for `duplicate` then. An input always goes on.
create or replace function steadfetch.note_redirect(_ticket bigint, _url text, _waited boolean) returns text language plpgsql as $$
declare
  c steadfetch.claims;
  me record;
  other record;
  is_duplicate boolean;
begin
  select * into c from steadfetch.claims where ticket = _ticket and not cancelled;
  if not found then return 'go'; end if;
  perform steadfetch.lock_intake(c.run);
  select depth, found_on, by_next, chain, key, depth = 0 and found_on is null as is_input,
    steadfetch.key_in((select name from steadfetch.runs where id = c.run), _url || variant) as target
  into me from steadfetch.urls where run = c.run and seq = c.seq;

  -- A URL that has itself been redirected does not have the page. Going on then also ends a circle of redirects.
  select * into other from (
    select seq, false as on_its_way from steadfetch.urls where key = me.target and final_key is null and duplicate_of is null
    union all select seq, state = 'pending' from steadfetch.urls where final_key = me.target) o
  where seq <> c.seq and me.target <> me.key limit 1;
  is_duplicate := found and not me.is_input;
  if is_duplicate and other.on_its_way and not _waited then return 'wait'; end if;

  perform steadfetch.lock_ledger();
  update steadfetch.urls set duplicate_of = case when is_duplicate then other.seq end,
    final_key = case when not is_duplicate and me.target <> me.key then me.target end
  where run = c.run and seq = c.seq;
  if not is_duplicate then return 'go'; end if;
  update steadfetch.urls set duplicate_of = other.seq where run = c.run and duplicate_of = c.seq;
  perform steadfetch.follow_links(c.run,
    steadfetch.lower_depths(c.run, array[(other.seq, me.depth, me.found_on, me.by_next, me.chain)::steadfetch.link_to]), null);
  return 'duplicate';
end $$;

-- `note_redirect` for many URLs, with the answers in their order.
create or replace function steadfetch.note_redirects(_tickets bigint[], _urls text[], _waited boolean[]) returns text[] language plpgsql as $$
begin
  perform steadfetch.skip_flush();
  perform steadfetch.lock_intake(run) from (select distinct run from steadfetch.claims where ticket = any(_tickets) order by run) r;
  return array(select steadfetch.note_redirect(ticket, url, waited) from unnest(_tickets, _urls, _waited) asked (ticket, url, waited));
end $$;

-- Notes the URLs of a commit whose redirects ended at another page, so that a summary can say where many of them did.
-- A move to HTTPS, to www. or to a final slash is no other page.
create or replace function steadfetch.note_final_urls(_urls json) returns void language plpgsql as $$
declare
  spelling constant text := '^https?://(www\.)?|/(?=\?|$)';
begin
  insert into steadfetch.redirects select e.run, e.seq, split_part(e.final_url, '?', 1)
  from json_to_recordset(_urls) e (run int, seq int, final_url text),
    lateral (select url, kind from steadfetch.urls where run = e.run and seq = e.seq limit 1) u
  where u.kind = 'page' and regexp_replace(e.final_url, spelling, '', 'g') <> regexp_replace(u.url, spelling, '', 'g')
  on conflict (run, seq) do update set target = excluded.target;
end $$;

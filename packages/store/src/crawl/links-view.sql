-- One row for each page and link of a crawl. A link has the result of its URL's page, or else of
-- its check. One that is a duplicate has that of the page which it redirects to.
create or replace view steadfetch.stored_links as
select r.name as run_id, page.url as found_on, link.url, link.text,
  coalesce(result.state, case g.left_out when 'sign_out' then 'skipped' else 'pending' end) as state,
  result.reason, result.http_status, l.seq as position, r.options
from steadfetch.runs r
join steadfetch.page_links l on l.run = r.id
cross join lateral (select url from steadfetch.urls where run = l.run and seq = l.seq limit 1) page
cross join json_to_recordset(l.links::json) g (urls text[], texts text[], variant text, left_out text)
cross join unnest(g.urls, g.texts) link (url, text)
left join lateral (
  select seq, duplicate_of from steadfetch.urls where key = steadfetch.key_in(r.name, link.url || g.variant)
  union all select seq, null from steadfetch.urls where final_key = steadfetch.key_in(r.name, link.url || g.variant)
  union all select seq, null from steadfetch.urls where key = steadfetch.url_key(r.name, link.url || g.variant, 'check')
  limit 1) target on true
left join lateral (
  select state, reason, http_status from steadfetch.urls
  where run = r.id and seq = coalesce(target.duplicate_of, target.seq) limit 1) result on true;

-- Public: those of the runs with --check-links, in which every link has a result.
create or replace view steadfetch.links as
select run_id, found_on, url, text, state, reason, http_status, position
from steadfetch.stored_links
where options @> '{"checkLinks": true}';

-- The rows of `stored_links` for a range of pages. It is a function so as to get the functions' plan settings: the
-- planner takes each page for 10,000 links, and would spend longer compiling the query than running it.
create or replace function steadfetch.links_between(_run text, _after int, _last int, _broken boolean) returns json
language plpgsql as $$
begin
  return (select coalesce(json_agg(l), '[]') from (
    select found_on, url, text, state, reason, http_status from steadfetch.stored_links
    where run_id = _run and position > _after and position <= _last and (state = 'failed' or not _broken)
    order by position, url collate "C") l);
end $$;

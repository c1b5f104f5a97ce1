-- The links of a range of pages that were not followed, to URLs that the run does not have. A cap leaves no mark on a link:
-- a URL that was too deep is in `deep_links`, and any other that is missing from a full run was turned away by max_pages.
create or replace function steadfetch.left_out_between(_run int, _after int, _last int) returns json
language plpgsql as $$
declare
  r record;
begin
  select name, total >= (options ->> 'maxPages')::int as is_full into r from steadfetch.runs where id = _run;
  return (
    with missing as (
      select l.seq, link.url, coalesce(g.left_out, case
          when exists (select from steadfetch.deep_links where run = _run and key = link.key offset 0) then 'max_depth'
          when r.is_full then 'max_pages' end) as left_out
      from steadfetch.page_links l,
        json_to_recordset(l.links::json) g (urls text[], variant text, kind text, left_out text),
        lateral (select url, steadfetch.key_in(r.name, url || g.variant) as key from unnest(g.urls) url offset 0) link
      where l.run = _run and l.seq > _after and l.seq <= _last and (g.left_out is not null or g.kind <> 'other')
        and not exists (select from steadfetch.urls where key = link.key offset 0)
        and not exists (select from steadfetch.urls where final_key = link.key offset 0))
    select coalesce(json_agg(json_build_object('found_on', page.url, 'url', m.url, 'left_out', m.left_out)
      order by m.seq, m.url collate "C"), '[]')
    from missing m, lateral (select url from steadfetch.urls where run = _run and seq = m.seq limit 1) page
    where m.left_out is not null);
end $$;

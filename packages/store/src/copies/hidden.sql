-- The copies in a range whose URLs the run lacks, where the way to them has failed: the page that led to them, or a sitemap
-- that their own run could read. They may well be listed still. Each is a key 'RUN:SEQ' of the object that is returned.
create or replace function steadfetch.hidden_copies(r steadfetch.runs, _after int, _last int) returns jsonb
language plpgsql stable set jit = off as $$
declare
  broken text[];
  found_from jsonb;
begin
  if r.unread_sitemaps = '{}' and r.failed + r.skipped = 0 then return '{}'; end if;

  -- Pages share their ways, so all of them are walked at once: up to the first page that the run has, and then down again.
  with recursive ways (run, seq) as (
    select copy_run, copy_seq from steadfetch.copies c where run = r.id and copy_seq > _after and copy_seq <= _last
      and not exists (select from steadfetch.urls where key = c.key offset 0)
    union
    select w.run, old.found_on from ways w, lateral (select * from steadfetch.urls where run = w.run and seq = w.seq limit 1) old
    where old.found_on is not null
      and not exists (select from steadfetch.urls where key = steadfetch.key_in(r.name, old.url || old.variant) offset 0)
  ), pages as (
    select w.run || ':' || w.seq as page, case when own.state is null then w.run || ':' || old.found_on end as found_on,
      case
        when own.state is not null then
          own.state <> 'ok' and own.reason is distinct from 'duplicate' and coalesce(own.http_status, 0) not in (404, 410)
        else old.in_sitemap and not r.unread_sitemaps <@ coalesce((select unread_sitemaps from steadfetch.runs where id = w.run), '{}')
      end as is_broken
    from ways w
    cross join lateral (select * from steadfetch.urls where run = w.run and seq = w.seq limit 1) old
    left join lateral (
      select state, reason, http_status from steadfetch.urls where key = steadfetch.key_in(r.name, old.url || old.variant) limit 1) own on true
  )
  select array(select page from pages where is_broken),
    (select jsonb_object_agg(found_on, found_there) from (
      select found_on, jsonb_agg(page) as found_there from pages where found_on is not null group by found_on) grouped)
  into broken, found_from;

  return (
    with recursive hidden (page) as (
      select unnest(broken) union select jsonb_array_elements_text(found_from -> page) from hidden)
    select coalesce(jsonb_object_agg(page, true), '{}') from hidden);
end $$;

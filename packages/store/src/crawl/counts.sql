-- Adds to a crawl's counts of links that were not followed. `_counts` has a number, which may be negative, for each bound.
create or replace function steadfetch.count_not_followed(_run int, _counts jsonb) returns void language plpgsql as $$
begin
  update steadfetch.crawls c set not_followed = c.not_followed || (
    select jsonb_object_agg(key, greatest(0, coalesce((c.not_followed ->> key)::bigint, 0) + value::bigint)) from jsonb_each_text(_counts))
  where run = _run and exists (select from jsonb_each_text(_counts) where value <> '0');
end $$;

-- Makes a run a crawl, if it is not one yet, and adds to its counts. `_counts` is a list of `LinkCounts`. The caller holds
-- the run's intake lock.
create or replace function steadfetch.count_links(_run int, _counts json[]) returns void language plpgsql as $$
begin
  if not exists (select from steadfetch.crawls where run = _run) then
    insert into steadfetch.crawls (run, options) select id, options from steadfetch.runs where id = _run;
  end if;
  if _counts is null then return; end if;
  perform steadfetch.count_not_followed(_run, jsonb_object_agg(key, links)) from (
    select key, sum(value::int) as links from unnest(_counts) n, json_each_text(n -> 'not_followed') group by key) sums;
  update steadfetch.crawls c set matched = c.matched || coalesce((
    select jsonb_object_agg(key, gave) from (
      select key, bool_or(value::boolean) as gave from unnest(_counts) n, json_each_text(n -> 'matched') group by key) m
    where gave or not c.matched ? key), '{}')
  where c.run = _run and exists (select from unnest(_counts) n, json_each_text(n -> 'matched'));
end $$;

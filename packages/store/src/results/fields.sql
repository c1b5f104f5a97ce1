-- Which fields of a page have a value, and how many of its items do, to be added to its run's counts with `sign` 1, or taken from them with -1.
create type steadfetch.field_change as (run int, filled json, sign int);

-- The caller holds the ledger lock.
create or replace function steadfetch.count_fields(_changes steadfetch.field_change[]) returns void language plpgsql as $$
begin
  -- Most pages of a run have the same fields filled, so each distinct text is parsed once.
  insert into steadfetch.field_counts as c (run, name, pages, filled, place, of_items)
  select run, field.key, sum(pages), sum(pages * case field.value when 'true' then 1 when 'false' then 0 else field.value::bigint end),
    min(field.ordinality), bool_and(field.value not in ('true', 'false'))
  from (select run, filled::text, sum(sign) as pages from unnest(_changes) where filled is not null group by 1, 2) alike,
    json_each_text(alike.filled::json) with ordinality field
  group by 1, 2
  on conflict (run, name) do update set pages = c.pages + excluded.pages, filled = c.filled + excluded.filled;
end $$;

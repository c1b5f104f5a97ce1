-- Which fields of a page have a value, and how many of its items do, to be added to its run's counts with `sign` 1, or taken from them with -1.
create type steadfetch.field_change as (run int, filled json, sign int);

-- The caller holds the ledger lock.
create or replace function steadfetch.count_fields(_changes steadfetch.field_change[]) returns void language plpgsql as $$
begin
  -- Most pages of a run have the same fields filled, so each distinct text is parsed once.
  with alike as (
    select run, filled::text, sum(sign) as pages, max(sign) > 0 as is_current
    from unnest(_changes) where filled is not null group by 1, 2
  ), fields as (
    -- A field with a parser's date, or a value that cannot be read, is an object, which says so beside whether it is filled.
    select run, pages, is_current, field.key as name, field.ordinality as place,
      coalesce(field.value ->> 'filled', field.value::text) as filled,
      field.value ->> 'example' as example,
      field.value ->> 'no_text' as no_text,
      field.value ->> 'has_dates' as has_dates
    from alike, json_each(alike.filled::json) with ordinality field
  )
  insert into steadfetch.field_counts as c (run, name, pages, filled, place, of_items, unreadable, example, no_text, dates)
  select run, name, sum(pages), sum(pages * case filled when 'true' then 1 when 'false' then 0 else filled::bigint end),
    min(place), bool_and(filled not in ('true', 'false')),
    coalesce(sum(pages) filter (where example is not null), 0),
    min(example) filter (where is_current),
    coalesce(sum(pages) filter (where no_text is not null), 0),
    coalesce(sum(pages) filter (where has_dates is not null), 0)
  from fields
  group by 1, 2
  on conflict (run, name) do update set pages = c.pages + excluded.pages, filled = c.filled + excluded.filled,
    unreadable = c.unreadable + excluded.unreadable, example = coalesce(excluded.example, c.example),
    no_text = c.no_text + excluded.no_text, dates = c.dates + excluded.dates;
end $$;

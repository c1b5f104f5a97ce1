-- In a row `of_items`, `filled` counts the items of a list, or those of them that have a field.
alter table steadfetch.field_counts add of_items boolean not null default false, alter filled type bigint;

-- Finds the runs that match a pattern such as `shop-*`.
create index on steadfetch.runs (name text_pattern_ops);

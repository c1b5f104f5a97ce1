-- A URL's place in a backlog, lowest first: by priority, then retries before fresh URLs.
create or replace function steadfetch.rank(_priority int, _retry boolean) returns bigint language sql immutable as $$
  select -(_priority::bigint * 2 + _retry::int)
$$;

-- The place behind every other URL of a backlog.
create or replace function steadfetch.last_rank() returns bigint language sql immutable as $$ select 1::bigint << 32 $$;

-- A time as milliseconds since 1970.
create or replace function steadfetch.ms(_time timestamptz) returns float8 language sql stable as $$
  select date_part('epoch', _time) * 1000
$$;

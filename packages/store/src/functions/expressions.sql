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

-- Whether a host is one that a user means by `_name`. As in a policy, a name also covers www., every port, and *.domain.
create or replace function steadfetch.host_matches(_host text, _name text) returns boolean language sql immutable as $$
  select _host = _name or _host = 'www.' || _name
    or starts_with(_host, _name || ':') or starts_with(_host, 'www.' || _name || ':')
    or (starts_with(_name, '*.') and (right(_host, length(_name) - 1) = substr(_name, 2)
      or strpos(_host, substr(_name, 2) || ':') > 0))
$$;

-- Gathering a run's copies. gather.ts calls these for each source, oldest first, a range of places at a time.

-- Takes over the copies that the run `_from` was itself compared with.
create or replace function steadfetch.inherit_copies(_run int, _from int, _after int, _last int) returns void language plpgsql as $$
declare
  run_name text := (select name from steadfetch.runs where id = _run);
begin
  perform steadfetch.skip_flush();
  insert into steadfetch.copies as mine
  select _run, c.copy_run, c.copy_seq, steadfetch.key_in(run_name, u.url || u.variant)
  from steadfetch.copies c, lateral (select url, variant from steadfetch.urls where run = c.copy_run and seq = c.copy_seq limit 1) u
  where c.run = _from and c.copy_seq > _after and c.copy_seq <= _last
  on conflict (run, key) do update set copy_run = excluded.copy_run, copy_seq = excluded.copy_seq where mine.copy_run < excluded.copy_run;
end $$;

-- Drops the copies of the pages that `_from` has reported as gone, moved or unlisted. With `_inherit`, it also takes over
-- those that `_from` could not confirm.
create or replace function steadfetch.carry_copies(_run int, _from int, _inherit boolean, _after int, _last int) returns void
language plpgsql as $$
declare
  run_name text := (select name from steadfetch.runs where id = _run);
begin
  perform steadfetch.skip_flush();
  with unconfirmed as materialized (
    select copy_run, copy_seq, steadfetch.key_in(run_name, request) as key, state in ('failed', 'unreached') as stands
    from steadfetch.copy_states(_from, _after, _last) where state <> 'ok'
  ), dropped as (
    delete from steadfetch.copies where run = _run and key = any(array(select key from unconfirmed where not stands))
  )
  insert into steadfetch.copies as mine select _run, copy_run, copy_seq, key from unconfirmed where stands and _inherit
  on conflict (run, key) do update set copy_run = excluded.copy_run, copy_seq = excluded.copy_seq where mine.copy_run < excluded.copy_run;
end $$;

-- Makes the `ok` results of `_from` the copies of their URLs.
create or replace function steadfetch.take_copies(_run int, _from int, _after int, _last int) returns void language plpgsql as $$
declare
  run_name text := (select name from steadfetch.runs where id = _run);
begin
  perform steadfetch.skip_flush();
  insert into steadfetch.copies
  select _run, run, seq, steadfetch.key_in(run_name, url || variant) from steadfetch.urls
  where run = _from and seq > _after and seq <= _last and state = 'ok'
  on conflict (run, key) do update set copy_run = excluded.copy_run, copy_seq = excluded.copy_seq;
end $$;

-- Compares again the pages that a run had stored before it got its copies.
create or replace function steadfetch.compare_range(_run int, _after int, _last int) returns void language plpgsql as $$
begin
  perform steadfetch.compare_again(array(select key from steadfetch.urls where run = _run and seq > _after and seq <= _last));
end $$;

-- Brings the schema up to date in one transaction, or as far as a migration that has rows to convert.
-- Each :name is replaced by a literal before this is sent.
declare
  version_found int;
  tables text;
  item record;
  statement text;
begin
  -- A migration library would hold a session lock across several round trips, which a pooler in transaction mode breaks.
  perform pg_advisory_xact_lock(hashtext('steadfetch.migrations'), 0);
  if not exists (select from pg_namespace where nspname = 'steadfetch') then create schema steadfetch; end if;
  create table if not exists steadfetch.migrations (version int primary key, applied_at timestamptz default now());
  select coalesce(max(version), 0) into version_found from steadfetch.migrations;
  -- Another process may have come first. The caller looks again, and reports it if that was a later release.
  if version_found > cardinality(:migrations) then return; end if;
  if to_regclass('steadfetch.conversion') is not null then
    if exists (select from steadfetch.conversion where not finished) then return; end if;
  end if;
  if version_found = cardinality(:migrations) then
    if exists (select from steadfetch.functions where checksum = :checksum or release > :release) then return; end if;
  end if;

  if version_found > 0 then
    select string_agg(oid::regclass::text, ', ' order by relname <> 'claims') into tables from pg_class
    where relnamespace = 'steadfetch'::regnamespace and relkind in ('r', 'v') and relname <> 'migrations'
      and pg_has_role(relowner, 'usage');
    -- The first lock ends any autovacuum. The second holds heartbeats back, so that workers start nothing new.
    set local lock_timeout = '5s';
    execute format('lock %s in share update exclusive mode', tables);
    lock steadfetch.workers in share mode;
    -- Workers take tables in several orders. Letting go of all of them after a short wait avoids a deadlock.
    set local lock_timeout = '200ms';
    for try in 1 .. 20 loop
      begin
        execute format('lock %s', tables);
        exit;
      exception when lock_not_available or deadlock_detected then
        if try = 20 then raise; end if;
        perform pg_sleep(0.05);
      end;
    end loop;
    set local lock_timeout = '5s';
  end if;

  for number in version_found + 1 .. cardinality(:migrations) loop
    execute (:migrations)[number];
    insert into steadfetch.migrations values (number);
    continue when to_regclass('steadfetch.conversion') is null;
    -- Where there is nothing to convert, as in a new database, the conversion needs no transactions of its own.
    while exists (select from steadfetch.conversion where not finished and total = 0) loop
      perform steadfetch.convert_next();
    end loop;
    if exists (select from steadfetch.conversion where not finished) then return; end if;
  end loop;

  -- The old routines and types go, since their signatures may have changed. One that a user's object needs is replaced.
  for item in
    select 'routine' as kind, oid::regprocedure::text as name, oid from pg_proc, steadfetch.functions
    where pronamespace = 'steadfetch'::regnamespace and proname = any(names)
    union all
    select 'type', reltype::regtype::text, oid from pg_class, steadfetch.functions
    where relnamespace = 'steadfetch'::regnamespace and relkind = 'c' and relname = any(names)
    order by kind, oid desc
  loop
    begin
      execute format('drop %s %s', item.kind, item.name);
    exception when dependent_objects_still_exist then null;
    end;
  end loop;
  -- Bodies are not checked, so that a function may call one that comes after it.
  set local check_function_bodies = off;
  execute :functions;
  update steadfetch.functions set release = :release, checksum = :checksum, names = :names;
  for statement in select unnest(follow_ups) from steadfetch.conversion loop
    execute statement;
  end loop;
  update steadfetch.conversion set follow_ups = '{}';

  -- A function's plans are cached while its tables grow from nothing to millions of rows. These settings keep every
  -- PL/pgSQL function that writes, and all that it calls, on index probes whatever the statistics say. Bitmap scans are
  -- off because they never mark the dead entries at the head of a backlog. A procedure that has settings cannot commit.
  for item in select p.oid::regprocedure as name from pg_proc p join pg_language l on l.oid = prolang
    where pronamespace = 'steadfetch'::regnamespace and proname = any(:names) and lanname = 'plpgsql' and provolatile = 'v' and prokind = 'f'
  loop
    execute format('alter routine %s set enable_seqscan = off set enable_bitmapscan = off set enable_memoize = off
      set jit = off set plan_cache_mode = force_generic_plan', item.name);
  end loop;

  -- A commit that waits for our locks would go on with the old routine, and fail as if its pages were at fault. A lost
  -- connection is an outage to every release, so its worker sends the same pages again.
  perform pg_terminate_backend(pid) from pg_stat_activity
  where usename = current_user and query like 'call steadfetch.%' and pg_backend_pid() = any(pg_blocking_pids(pid));
end

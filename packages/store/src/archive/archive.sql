-- A file is written when this many bytes of records wait.
create or replace function steadfetch.archive_file_bytes() returns bigint language sql immutable as $$ select 16::bigint << 20 $$;

-- With this many bytes waiting a run gets no new jobs, so an archive that is slow or down cannot fill Postgres's disk.
create or replace function steadfetch.archive_is_behind(_bytes bigint) returns boolean language sql immutable as $$
  select _bytes >= 512::bigint << 20
$$;

-- A young run waits 2 s for a file to fill, so that a faulty archive shows soon. An old one waits a minute, for fewer files.
create or replace function steadfetch.next_archive_due(_clock_ms float8) returns timestamptz language sql stable as $$
  select now() + least(greatest(_clock_ms / 5, 2000), 60000) * interval '1 ms'
$$;

-- Whether a run's records get a file now, however few they are: they have waited their time, or no more are coming.
create or replace function steadfetch.archive_is_due(r steadfetch.runs) returns boolean language plpgsql stable as $$
begin
  return r.archive_due_at <= now() or r.state <> 'running' or (steadfetch.unfinished(r) = 0
    and not exists (select from steadfetch.producers where run = r.id and until > now()));
end $$;

-- Keeps a commit's WARC records until they get a file, unless one has the same body already. Each entry says where its record
-- stands in `_bytes`. Returns by how many bytes each run's backlog grew, for `count_archive_bytes`.
create or replace function steadfetch.stage_records(_records json, _bytes bytea) returns jsonb language plpgsql as $$
declare
  grown jsonb;
begin
  with staged as (
    insert into steadfetch.archive_backlog (run, seq, digest, form, record)
    select run, seq, decode(digest, 'hex'), form, substr(_bytes, at, size)
    from json_to_recordset(_records) r (run int, seq int, digest text, form text, at int, size int)
    where (select warc_file is null from steadfetch.bodies where digest = decode(r.digest, 'hex') and form = r.form)
      and not exists (select from steadfetch.archive_backlog where digest = decode(r.digest, 'hex') and form = r.form and run + 0 = r.run offset 0)
    returning run, octet_length(record) as bytes)
  select jsonb_agg(sums) into grown from (select run, sum(bytes) as bytes from staged group by run) sums;
  return grown;
end $$;

-- Adds a list of { run, bytes } to the runs' counters. The caller holds the ledger lock.
create or replace function steadfetch.count_archive_bytes(_changes jsonb) returns void language plpgsql as $$
begin
  update steadfetch.runs r set archive_bytes = archive_bytes + c.bytes,
    archive_due_at = case when archive_bytes + c.bytes > 0 then coalesce(archive_due_at, steadfetch.next_archive_due(clock_ms)) end
  from (select run, sum(bytes) as bytes from jsonb_to_recordset(_changes) c (run int, bytes bigint) group by run) c
  where r.id = c.run;
end $$;

-- Gives a worker the oldest of a run's records that no live worker holds: a file's worth, or fewer if they are due.
-- Those that it holds already are among them, so a call whose reply was lost can be repeated.
create or replace function steadfetch.begin_archiving(_run int, _worker text) returns bigint[] language plpgsql as $$
declare
  most_records constant int := 20000;
  others text[] := array(select id from steadfetch.live_workers where id <> _worker);
  ids bigint[];
  is_full boolean;
begin
  perform pg_advisory_xact_lock(hashtext('steadfetch.archive'), _run);
  select array_agg(id), max(through) >= steadfetch.archive_file_bytes() or count(*) = most_records into ids, is_full from (
    select id, bytes, sum(bytes) over (order by id) as through from (
      select id, octet_length(record) as bytes from steadfetch.archive_backlog
      where run = _run and (worker is null or worker <> all(others)) order by id limit most_records) free) sums
  where through - bytes < steadfetch.archive_file_bytes();
  if ids is null or not (is_full or (select steadfetch.archive_is_due(r) from steadfetch.runs r where id = _run)) then
    return '{}';
  end if;
  update steadfetch.archive_backlog set worker = _worker where run = _run and id = any(ids);
  perform steadfetch.lock_ledger();
  update steadfetch.runs set archive_due_at = steadfetch.next_archive_due(clock_ms) where id = _run and archive_bytes > 0;
  return ids;
end $$;

-- Records that a file is in the archive, and only then lets its records leave Postgres. A record that another worker
-- or another run put in a file first stays in this one unused.
-- `_offsets` gives each record's offset by its id.
create or replace function steadfetch.end_archiving(_run int, _archive text, _file text, _offsets jsonb)
returns void language plpgsql as $$
declare
  bytes bigint;
begin
  -- A file that has been sealed meanwhile may have been removed, so its records stay for another.
  update steadfetch.archive_files set worker = null where file = _file and worker is not null;
  if not found then return; end if;
  with gone as (
    delete from steadfetch.archive_backlog where run = _run and id = any(array(select jsonb_object_keys(_offsets)::bigint))
    returning digest, form, (_offsets ->> id::text)::int as warc_offset, octet_length(record) as warc_length
  ), moved as (
    update steadfetch.bodies b set archive = _archive, warc_file = _file, warc_offset = g.warc_offset, warc_length = g.warc_length
    from gone g, lateral (select ctid as tid from steadfetch.bodies where digest = g.digest and form = g.form and warc_file is null limit 1) found
    where b.ctid = found.tid
  )
  select coalesce(sum(warc_length), 0) into bytes from gone;
  perform steadfetch.lock_ledger();
  perform steadfetch.count_archive_bytes(jsonb_build_array(jsonb_build_object('run', _run, 'bytes', -bytes)));
  perform steadfetch.finish_or_block(array[_run]);
end $$;

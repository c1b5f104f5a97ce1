-- Stores the bodies that no run has yet. Each entry says where its text and its bytes stand in `_bytes`. One with
-- neither is in an archive, or on its way there.
create or replace function steadfetch.store_bodies(_bodies json, _bytes bytea) returns void language plpgsql as $$
begin
  -- A body that is there already must stay until this commit's response, which needs it, can be seen.
  perform pg_advisory_xact_lock_shared(hashtext('steadfetch.bodies'), 0);
  insert into steadfetch.bodies (digest, form, text, raw)
  select decode(digest, 'hex'), form, convert_from(substr(_bytes, text_at, text_size), 'UTF8'), substr(_bytes, raw_at, raw_size)
  from json_to_recordset(_bodies) b (digest text, form text, text_at int, text_size int, raw_at int, raw_size int)
  where form not like 'large %'
  on conflict (digest, form) do nothing;
  perform steadfetch.store_large_body(decode(digest, 'hex'), form)
  from json_to_recordset(_bodies) b (digest text, form text) where form like 'large %';
end $$;

-- A large body is in a file of its own already. This seals the file, and points the body to it.
create or replace function steadfetch.store_large_body(_digest bytea, _form text) returns void language plpgsql as $$
begin
  with sealed as (
    update steadfetch.archive_files set worker = null where worker is not null and digest = _digest and form = _form returning *)
  insert into steadfetch.bodies (digest, form, archive, warc_file, warc_offset, warc_length)
  select digest, form, archive, file, record_offset, case when record_length < 2 ^ 31 then record_length end from sealed
  on conflict (digest, form) do nothing;
  if not exists (select from steadfetch.bodies where digest = _digest and form = _form) then
    raise data_exception using message = 'its file in the archive was pruned before it was committed';
  end if;
end $$;

-- Looks at up to `_most` released bodies, and deletes those that no response has. Returns how many it looked at.
create or replace function steadfetch.remove_unused_bodies(_most int) returns int language plpgsql as $$
declare
  looked_at int;
begin
  perform steadfetch.require_read_committed();
  perform steadfetch.skip_flush();
  perform pg_advisory_xact_lock(hashtext('steadfetch.bodies'), 0);
  with released as (
    delete from steadfetch.released_bodies
    where ctid = any(array(select ctid from steadfetch.released_bodies order by digest, form limit _most))
    returning digest, form
  ), unused as (
    delete from steadfetch.bodies where ctid = any(array(
      select b.tid from released r, lateral (select ctid as tid from steadfetch.bodies where digest = r.digest and form = r.form limit 1) b
      where not exists (select from steadfetch.responses where digest = r.digest and form = r.form offset 0)))
  )
  select count(*) into looked_at from released;
  return looked_at;
end $$;

-- The names of this installation's archive files hold its id.
create table steadfetch.installation as select left(md5(gen_random_uuid()::text), 12) as id;

-- Each file that a worker has begun to write. Only these are ever removed from an archive.
create table steadfetch.archive_files (
  file text primary key,
  archive text not null,
  -- Who is writing it. Once that is null the file is sealed, and no other body will come to point into it.
  worker text,
  -- For a file that holds one large body: its URL, and once it is written, the body and its record's place.
  -- The length may not fit `bodies.warc_length`.
  run int,
  seq int,
  digest bytea,
  form text,
  record_offset int,
  record_length bigint
);
create index on steadfetch.archive_files (run, seq) where worker is not null;

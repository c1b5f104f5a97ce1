-- The last good copies that a run with `--since` is compared with, as references to earlier runs' rows of `urls` and
-- `responses`. They are gathered when the run opens, and `prune` keeps the rows that they name.
create table steadfetch.copies (
  run int not null,
  copy_run int not null,
  copy_seq int not null,
  -- The key that the copy's request has in `run`, whether or not that run comes to have the URL.
  key bytea not null,
  primary key (run, key)
);
create index on steadfetch.copies (run, copy_seq);
create index on steadfetch.copies (copy_run, copy_seq);

alter table steadfetch.runs
  -- When its copies were gathered. Until then, as for a run of an earlier release, it reads the run `since` directly.
  add copies_at timestamptz,
  -- Its copies stand for all the runs before it. An earlier release compared a run with only one.
  add has_all_copies boolean not null default false,
  -- When `extract` last changed its results.
  add revised_at timestamptz,
  -- It follows links, or has a parser that may.
  add follows_links boolean not null default false,
  add reads_sitemap boolean not null default false,
  -- An input has not been read to its end.
  add input_unfinished boolean not null default false,
  -- How many of its `checks` are rechecks, and the `copy_seq` up to which it has looked for URLs that need one.
  add rechecks int not null default 0,
  add rechecked_to int not null default 0;

alter table steadfetch.urls
  -- It is null where an earlier release added the URL.
  add in_sitemap boolean,
  add lastmod text,
  -- A `recheck` asks for the status of a URL that has a copy, and that the run no longer reached. It is numbered as a check is.
  drop constraint urls_kind_check,
  add constraint urls_kind_check check (kind in ('page', 'check', 'recheck')) not valid;

alter table steadfetch.responses
  drop constraint responses_change_check,
  add constraint responses_change_check check (change in ('new', 'changed', 'same', 'moved')) not valid;

-- Which fields of its data are filled, and which of the worker's own hooks made it: { kind: { name: boolean } }.
alter table steadfetch.pages add tally json;

-- The sums of the pages' tallies, so that a summary costs the same at any size of run. They change under the ledger lock.
create table steadfetch.tallies (
  run int not null,
  kind text not null,
  name text not null,
  -- The pages whose tally has the name, and those of them in which it is true.
  pages int not null,
  positive int not null,
  -- Its place in the data of the first page that had it.
  place int not null,
  primary key (run, kind, name)
) with (fillfactor = 20);

-- The pages that failed `expect` or their parser, kept so that `extract` can try other rules on them. A row counts only
-- while its URL's reason is `invalid_content`. A column that is added to `pages` must be added here too.
create table steadfetch.rejected_pages (like steadfetch.pages including all);

-- `extract` has changed the links of stored pages, and they have not been followed since.
alter table steadfetch.crawls add has_new_links boolean not null default false;

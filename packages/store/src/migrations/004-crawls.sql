-- A crawl no longer finishes one depth before the next, so the links that waited for that join their backlogs.
insert into steadfetch.backlog select * from steadfetch.next_level;
update steadfetch.lanes set starved_at = coalesce(starved_at, now()) where held > 0;
drop table steadfetch.next_level;
-- Within a rank the shallowest URL is claimed first. A URL that returns to its backlog has had its turn, and has 0 here.
alter table steadfetch.backlog add depth int not null default 0, drop constraint backlog_pkey, add primary key (lane, rank, depth, seq);
alter table steadfetch.lanes drop held,
  -- Only links and redirects have led to its host, so the credentials in `defaults` are not for it.
  add linked boolean not null default false;

-- A link check is a request for the status of a URL that the crawl does not follow. It is a row of `urls` whose `seq`
-- counts down from -1, which keeps it out of `total` and of every range of results.
alter table steadfetch.runs
  add checks int not null default 0,
  add checks_pending int not null default 0;

alter table steadfetch.urls
  -- The page that has the link by which it has its depth, and the input that it descends from. Both are null for an input.
  add found_on int,
  add seed int,
  -- A `next` led to it.
  add by_next boolean not null default false,
  -- The key of the URL that it redirects to, which it downloads on behalf of every link that leads there.
  add final_key bytea,
  -- The URL that downloads the page which it redirects to.
  add duplicate_of int;
create index on steadfetch.urls (final_key) where final_key is not null;
create index on steadfetch.urls (run, duplicate_of) where duplicate_of is not null;
create index on steadfetch.urls (run) where by_next and reason is not null;

-- The Refresh and X-Robots-Tag headers, which a 304 need not repeat.
alter table steadfetch.pages add link_directives json;

-- One row for each run that follows or filters links. It changes only under the run's intake lock.
create table steadfetch.crawls (
  run int primary key,
  -- The options under which the links of all its stored pages have been followed.
  options jsonb not null,
  -- How many links each bound has turned away.
  max_pages bigint not null default 0,
  max_depth bigint not null default 0,
  scope bigint not null default 0,
  pattern bigint not null default 0,
  nofollow bigint not null default 0,
  -- How many URLs of its latest input max_pages turned away. Raising the cap does not bring those back.
  capped_inputs bigint not null default 0,
  -- Whether each `links` rule and each --include has matched, by names such as "include /docs/*".
  matched jsonb not null default '{}'
) with (fillfactor = 20);
insert into steadfetch.crawls (run, options) select id, options from steadfetch.runs where options ? 'follow';

-- All the links of each page of a crawl, as the JSON of `LinkGroup[]`. It is stored unread. It is read when the page gets
-- a smaller depth, when the run's bounds change, and by the view `links`.
create table steadfetch.page_links (
  run int not null,
  seq int not null,
  links text not null,
  primary key (run, seq)
);
do $$ begin
  alter table steadfetch.page_links alter links set compression lz4;
exception when feature_not_supported then null; -- some builds lack lz4, and keep the slower default
end $$;

-- The links past max_depth, by key. A shorter way may still be found to one, and then it no longer counts as turned away.
create table steadfetch.deep_links (
  run int not null,
  key bytea not null,
  primary key (run, key)
);

-- The URLs whose redirects ended at another path. `target` has no query.
create table steadfetch.redirects (
  run int not null,
  seq int not null,
  target text not null,
  primary key (run, seq)
);

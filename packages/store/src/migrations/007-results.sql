-- How many links each bound has turned away, by the names of `LinksNotFollowed` in link-groups.ts. A zero may be absent.
alter table steadfetch.crawls add not_followed jsonb not null default '{}';
update steadfetch.crawls set not_followed = jsonb_build_object(
  'max_pages', max_pages, 'max_depth', max_depth, 'scope', scope, 'pattern', pattern, 'nofollow', nofollow);
alter table steadfetch.crawls drop max_pages, drop max_depth, drop scope, drop pattern, drop nofollow;
-- Earlier releases did not record whether a next page was found, so their runs must not warn that none was.
update steadfetch.crawls set matched = matched || '{"the next page": true}' where options ->> 'follow' = 'next';

-- How many next pages that keep their depth have led to the URL, one after another. It is null where none did.
alter table steadfetch.urls add chain int;
create index on steadfetch.urls (run) where chain is not null and reason is not null;

-- The SHA-256 of the page's body, in hex.
alter table steadfetch.page_links add digest text;

alter table steadfetch.runs
  -- The `require` of its policy, or else of the fleet's.
  add require jsonb,
  -- How many rows were rejected, for each input that had any.
  add rejected_rows jsonb not null default '{}';

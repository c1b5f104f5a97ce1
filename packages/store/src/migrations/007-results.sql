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

alter table steadfetch.runs
  -- The `require` of its policy, or else of the fleet's.
  add require jsonb,
  -- How many rows were rejected, for each input that had any.
  add rejected_rows jsonb not null default '{}';

-- Each client, which is a User-Agent on a route, has a row of its own for an origin's robots.txt. `refused` marks the
-- empty rules that a 401 or 403 gave it. Earlier releases did not mark those, so all empty rules are asked for again.
delete from steadfetch.robots where coalesce(rules, '') = '';
alter table steadfetch.robots add client text not null default '', add refused boolean not null default false,
  drop constraint robots_pkey, add primary key (origin, client);

-- A saved breaker gets its state's name. Only open ones were saved.
update steadfetch.hosts set memory = jsonb_set(memory, '{breakers}', (
  select jsonb_object_agg(scope, jsonb_strip_nulls(
    breaker - array['opened', 'abandoned', 'slack', 'prober', 'probedAt'] || jsonb_build_object(
      'state', 'open', 'openedAt', breaker -> 'opened', 'abandonedAt', breaker -> 'abandoned', 'multiplier', breaker -> 'slack')))
  from jsonb_each(memory -> 'breakers') b (scope, breaker)))
where memory -> 'breakers' <> '{}';

-- A saved pace, which is JSON as text, gets the names of `Pace` in the policy package.
update steadfetch.hosts set memory = jsonb_set(memory, '{pace}', to_jsonb(
  replace(replace(replace(replace(replace(memory ->> 'pace',
    '"escorts":', '"burst":'), '"belief":', '"estimate":'), '"setback":', '"streak":'),
    '"patience":', '"doublingSeconds":'), '"led":', '"retriedAlone":')))
where memory ->> 'pace' is not null;

-- A name and its www. share one gate, under the name. It takes over the pause and the pace, but not the breakers.
insert into steadfetch.hosts as h
select substr(name, 5), memory - 'breakers', at from steadfetch.hosts where name like 'www.%' and memory - 'breakers' <> '{}'
on conflict (name) do update set memory = excluded.memory || h.memory;
update steadfetch.hosts set memory = jsonb_strip_nulls(jsonb_build_object('breakers', memory -> 'breakers')) where name like 'www.%';
update steadfetch.lanes set gate = substr(gate, 5), starved_at = coalesce(starved_at, now()) where live and gate like 'www.%';
update steadfetch.claims set gate = substr(gate, 5) where gate like 'www.%';
delete from steadfetch.waits where gate like 'www.%';

-- The worker has PROXY_URL.
alter table steadfetch.workers add has_proxy boolean;

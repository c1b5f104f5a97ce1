-- A database as schema version 6 left it: two nights of one list, an archived run, and a user's own objects.
create table steadfetch.migrations (version int primary key, applied_at timestamptz default now());
insert into steadfetch.migrations select generate_series(1, 6);

insert into steadfetch.runs (name, queue, state, options, total, ok, failed, closed_at, archive) values
  ('monday', 'steadfetch-fetch', 'done', '{}', 6000, 6000, 0, now(), null),
  ('tuesday', 'steadfetch-fetch', 'done', '{"since": "monday"}', 6, 5, 1, now(), null),
  ('archived', 'steadfetch-fetch', 'running', '{}', 2, 2, 0, null, '/warc');
insert into steadfetch.urls (run, seq, lane, priority, depth, attempts, http_status, key, url, variant, host, state)
select id, seq, id, 0, 0, 1, 200, sha256(convert_to(name || ':http://a.test/' || seq, 'UTF8')), 'http://a.test/' || seq, '', 'a.test', 'ok'
from steadfetch.runs, generate_series(1, total) seq;

-- Page 1 is in Latin-1, 2 is binary, 3 has data, 4 has no body, and 5 is the same as a thousand others.
insert into steadfetch.pages (idem_key, run_id, url, final_url, http_status, content_type, html, raw, data, etag, changed, fetched_at)
select encode(key, 'hex'), name, url, url || case seq when 3 then '/moved' else '' end, 200, 'text/html',
  case when run = 3 or seq in (2, 4) then null when seq = 1 then 'ä' when seq % 5 = 0 then 'shared' else name || seq end,
  case when run < 3 and seq in (1, 2) then '\xe4'::bytea end, case seq when 3 then '{"price": 1}'::json end, '"' || seq || '"',
  run <> 2 or seq in (3, 6), '2026-03-01'
from steadfetch.urls join steadfetch.runs on id = run;

with rejected as (delete from steadfetch.pages where run_id = 'tuesday' and url like '%/6' returning *)
insert into steadfetch.rejected_pages select * from rejected;
update steadfetch.urls set state = 'failed', reason = 'invalid_content' where run = 2 and seq = 6;

insert into steadfetch.archived select key, sha256('in a file'), 'text/html', 'utf-8', '/warc', 'one.warc.gz', 312, 99
from steadfetch.urls where run = 3 and seq = 1;
insert into steadfetch.archive_backlog (run, seq, key, digest, content_type, charset, record)
select run, seq, key, sha256('waiting'), 'text/html', 'utf-8', 'its record' from steadfetch.urls where run = 3 and seq = 2;
update steadfetch.runs set archive_bytes = 10, archive_due_at = now() where id = 3;

create view public.mine as select * from steadfetch.pages;
create materialized view public.counted as select run_id, count(html) from steadfetch.pages group by 1;
create unique index on public.counted (run_id);
create view public.on_top as select sum(count) from public.counted;
create index my_index on steadfetch.pages (run_id);
create function public.my_trigger() returns trigger language plpgsql as $$ begin raise 'it fired'; end $$;
create trigger my_trigger before update on steadfetch.pages for each row execute function public.my_trigger();
grant select (url) on steadfetch.pages to public;

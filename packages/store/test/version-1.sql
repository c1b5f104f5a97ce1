-- A database as the first release left it, with runs and URLs in every state. It follows migration 1.
create table steadfetch.migrations (version int primary key, applied_at timestamptz default now());
insert into steadfetch.migrations values (1);

-- Enough of its functions and views to show that they are replaced.
create view steadfetch.live_workers as select * from steadfetch.workers where seen_at > now() - interval '6 seconds';
create view steadfetch.results as select r.name as run_id, encode(u.key, 'hex') as idem_key, u.url
from steadfetch.urls u join steadfetch.runs r on r.id = u.run;
create type steadfetch.entry as (id bigint);
create function steadfetch.hand_back(steadfetch.entry, steadfetch.claims) returns void language sql as '';

-- What a user has built on it.
create view public.my_urls as select url from steadfetch.results;
create function steadfetch.my_function() returns int language sql as 'select 1';
grant select on steadfetch.results to public;

insert into steadfetch.runs (name, queue, state, total, ok, failed, skipped, claimed, queued)
values ('r', 'steadfetch-fetch', 'running', 8, 1, 2, 1, 1, 1);
insert into steadfetch.runs (name, queue, state, blocked_reason)
select name, 'steadfetch-fetch', state, reason from (values
  ('paused', 'paused', null), ('done', 'done', null), ('cancelled', 'cancelled', null),
  ('budget', 'blocked', 'budget.cost of 1 is used up; raise it in the policy to go on'),
  ('deliver', 'blocked', 'deliver: HOOK is not set where the requests are made; set it there'),
  ('route', 'blocked', 'route my pool has no exit left: 407; correct its credentials or credit'),
  ('host_down', 'blocked', 'budget.example stayed down past breaker.give_up_seconds (refused), and on_give_up is block'),
  ('unusable', 'blocked', 'TOKEN is not set where the requests are made; set it there')) r (name, state, reason);

insert into steadfetch.lanes (run, host, gate, size, pending, live, starved_at, held, witness)
values (1, 'a.test', 'a.test', 4, 4, true, now(), 1, 1);
insert into steadfetch.sessions (run, name, head, reached, state) values (1, 's', 8, 8, '{"id": "abc"}');
insert into steadfetch.urls (run, seq, lane, priority, depth, key, url, variant, host, state, reason, session, request, memory)
select 1, seq, 1, 0, 0, sha256(convert_to('r:http://a.test/' || seq, 'UTF8')), 'http://a.test/' || seq, '', 'a.test',
  state, reason, session, request::json, memory::json
from (values
  (1, 'ok', null, null, null, null),
  (2, 'failed', 'http_status', null, null, null),
  (3, 'skipped', 'robots', null, null, null),
  (4, 'pending', null, null, null, '{"crashes": 1}'),
  (5, 'pending', null, null, null, null),
  (6, 'pending', null, null, null, null),
  (7, 'failed', 'http_status', 1, '{"method":"POST","body":"\u0000"}', null),
  (8, 'pending', null, 1, null, null)) u (seq, state, reason, session, request, memory);
insert into steadfetch.claims (ticket, lane, run, seq, gate, queue) values (4, 1, 1, 4, 'a.test', 'steadfetch-fetch');
insert into steadfetch.backlog values (1, 0, 5), (1, 0, 8);
insert into steadfetch.next_level values (1, 0, 6);
insert into steadfetch.pages (idem_key, run_id, url, final_url, http_status, html, recipe, changed, fetched_at)
select encode(key, 'hex'), 'r', url, url, 200, 'kept', 'hash', true, now() from steadfetch.urls where seq = 1;
insert into steadfetch.evidence (captured_at, run, seq, attempt, duration_ms, bytes_received, counted, host, request_class, decision, route_type)
values (now(), 1, 1, 1, 1, 4, true, 'a.test', 'default', 'stored', 'direct');

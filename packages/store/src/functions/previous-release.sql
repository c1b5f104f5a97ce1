-- The entry points of the first release, whose workers cannot tell that they are outdated. Its heartbeat fails, so such a
-- worker starts nothing new. What it already has in hand is translated and stored.

-- The worker takes an error of class 55 for an outage, and logs the message.
create or replace function steadfetch.tick(_worker json) returns json language plpgsql as $$
begin
  raise object_not_in_prerequisite_state using message =
    'a newer steadfetch has upgraded this database, so this process takes no more work; stop it and start the new release';
end $$;

create or replace procedure steadfetch.commit(_queue text, _entries json, _bodies bytea, inout value json default null)
language plpgsql as $$
declare
  usable json;
  unusable bigint[];
begin
  -- The worker reports its own failed queries as `bad_response` with no attempt. Those URLs are fetched again instead.
  select coalesce(json_agg(e || jsonb_build_object('checkpoint', e -> 'memory', 'retry_checkpoint', e -> 'residue',
      'already_counted', e -> 'prepaid', 'rules_hash', e -> 'recipe', 'good_probe', e -> 'witness', 'to_back', e -> 'shelve',
      'wait', e -> 'park', 'ends_wait', e -> 'unpark', 'links', (
        select jsonb_agg(l - 'priority' || jsonb_build_object('urls', jsonb_build_array(l -> 'url'), 'kind', 'link', 'step', 1))
        from jsonb_array_elements(e -> 'links') l))) filter (where not own_fault), '[]'),
    array_agg((e ->> 'id')::bigint) filter (where own_fault)
  into usable, unusable
  from jsonb_array_elements(_entries::jsonb) e,
    lateral (select e @> '{"reason": "bad_response"}' and not e ? 'decision' as own_fault) f;
  call steadfetch.commit_entries(_queue, usable, _bodies, value);
  perform steadfetch.release(unusable);
end $$;

create or replace function steadfetch.add_urls(_producer text, _urls json) returns json language sql as $$
  select steadfetch.add_input(_producer, json_agg(u || jsonb_build_object(
    'unsafe_step', u ? 'session' and u ->> 'request' like '{"method":%', 'names_route', u ->> 'request' like '%"route":%')))
  from jsonb_array_elements(_urls::jsonb) u
$$;

-- The URL goes back to the backlog, and a current worker meets the cause again.
create or replace function steadfetch.block(_run int, _seen int, _reason text) returns boolean language sql as $$ select false $$;

create or replace function steadfetch.reshape(_run int, _lanes json) returns void language sql as $$
  select steadfetch.update_lanes(_run, _lanes)
$$;

create or replace function steadfetch.rivals(_run int, _host text, _gate text, _active int[]) returns int[] language sql as $$
  select steadfetch.other_runs(_run, _host, _gate, _active)
$$;

-- An old command line or dashboard begins its controls with one of these, and so gets the heartbeat's message.
create or replace function steadfetch.lock_books() returns json language sql as $$ select steadfetch.tick(null) $$;
create or replace function steadfetch.steer(_run int, _from text[], _to text) returns json language sql as $$ select steadfetch.tick(null) $$;

-- The key that a request has in the run `_run`, which results show as `idem_key`. `_request` is its URL and then its variant.
create or replace function steadfetch.key_in(_run text, _request text) returns bytea language sql stable as $$
  select sha256(convert_to(_run || ':' || _request, 'UTF8'))
$$;

-- Whether a run compares its pages with copies.
create or replace function steadfetch.has_copies(r steadfetch.runs) returns boolean language sql immutable as $$
  select r.copies_at is not null or r.options ->> 'since' is not null
$$;

-- The last good copy, if any, of the request that has `_key` in the run `_run`.
create or replace function steadfetch.copy_of(_run int, _key bytea, _request text) returns setof steadfetch.responses
language sql stable as $$
  select p.* from (
    select copy_run, copy_seq from steadfetch.copies where run = _run and key = _key
    union all
    select u.run, u.seq from steadfetch.runs r,
      lateral (select run, seq from steadfetch.urls where key = steadfetch.key_in(r.options ->> 'since', _request) and state = 'ok' limit 1) u
    where r.id = _run and r.copies_at is null and r.options ->> 'since' is not null
    limit 1) c,
    lateral (select * from steadfetch.responses where run = c.copy_run and seq = c.copy_seq limit 1) p
$$;

-- The copies of these URLs as `EarlierPage`s, under the keys 'RUN:SEQ'. Each is what a worker needs to ask whether its page has
-- changed, and to store it again if it has not. They are read together, because starting the query costs more than a row does.
create or replace function steadfetch.earlier_pages(_runs int[], _seqs int[]) returns jsonb language plpgsql stable as $$
begin
  return (
    select jsonb_strip_nulls(jsonb_object_agg(given.run || ':' || given.seq, page)) from unnest(_runs, _seqs) given (run, seq),
      lateral (select key, url, variant, lastmod from steadfetch.urls where run = given.run and seq = given.seq and kind = 'page' limit 1) own,
      lateral (select * from steadfetch.copy_of(given.run, own.key, own.url || own.variant) limit 1) e,
      lateral (select size, lastmod from steadfetch.urls where run = e.run and seq = e.seq limit 1) u,
      lateral (
        select e.run, e.seq, e.final_url, e.content_type, e.headers ->> 'etag' as etag, e.headers ->> 'last-modified' as last_modified,
          encode(e.digest, 'hex') as digest, e.form, e.charset, e.rules_hash, e.http_status, u.size,
          case when steadfetch.lastmod_agrees(own.lastmod, u.lastmod) then steadfetch.ms(e.fetched_at) end as confirmed_at,
          (select archive from steadfetch.bodies where e.charset is not null and digest = e.digest and form = e.form)) page
    where e.accepted);
end $$;

-- The `change` of a page. A page has data only where rules or a parser applied to it, so the data decides if both pages
-- have some. As jsonb, the order of keys is no difference. Otherwise the bodies decide, or else the validators.
-- `_confirmed` says that the copy stands for the page, as after a 304.
create or replace function steadfetch.change_from(_earlier steadfetch.responses, _url text, _final_url text, _confirmed boolean,
  _headers jsonb, _digest bytea, _data json) returns text language sql stable as $$
  select case
    when _earlier.run is null then 'new'
    when _final_url is not null and steadfetch.has_moved(_url, _earlier.final_url, _final_url) then 'moved'
    when _earlier.data is not null and _data is not null then
      case when _earlier.data::text = _data::text or _earlier.data::jsonb = _data::jsonb then 'same' else 'changed' end
    when _confirmed then 'same'
    when _earlier.digest is not null and _digest is not null then case when _earlier.digest = _digest then 'same' else 'changed' end
    when coalesce(_earlier.data, _data, '{}')::jsonb <> '{}' then 'changed'
    when coalesce(_earlier.headers -> 'etag' = _headers -> 'etag', not _earlier.headers ? 'etag'
      and _earlier.headers -> 'last-modified' = _headers -> 'last-modified') then 'same'
    else 'changed' end
$$;

-- Compares the stored pages that have these keys with their copies again. One that is locked is being replaced, and is compared then.
create or replace function steadfetch.compare_again(_keys bytea[]) returns void language plpgsql as $$
begin
  update steadfetch.responses r set change = compared.change
  from unnest(_keys) k (key),
    lateral (select run, seq, url, variant, attempts from steadfetch.urls where key = k.key limit 1) u,
    lateral (select ctid as tid, * from steadfetch.responses where run = u.run and seq = u.seq limit 1 for update skip locked) p,
    lateral (select (select e from steadfetch.copy_of(u.run, k.key, u.url || u.variant) e) as earlier offset 0) found,
    lateral (select steadfetch.change_from(earlier, u.url, p.final_url, p.http_status = 304 or u.attempts = 0,
      p.headers, p.digest, p.data) as change offset 0) compared
  where r.ctid = p.tid and p.change <> compared.change;
end $$;

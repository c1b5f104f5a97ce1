-- The key that a request has in the run `_run`, which results show as `idem_key`. `_request` is its URL and then its variant.
create or replace function steadfetch.key_in(_run text, _request text) returns bytea language sql stable as $$
  select sha256(convert_to(_run || ':' || _request, 'UTF8'))
$$;

-- The page that the run `_run` has stored for a request, if any.
create or replace function steadfetch.earlier_response(_run text, _request text) returns setof steadfetch.responses
language sql stable as $$
  select r.* from (select run, seq from steadfetch.urls where key = steadfetch.key_in(_run, _request) limit 1) u,
    lateral (select * from steadfetch.responses where run = u.run and seq = u.seq and accepted limit 1) r
$$;

-- That page as an `EarlierPage`: what a worker needs to ask whether it has changed, and to store it again if it has not.
create or replace function steadfetch.earlier_page(_run text, _request text) returns json language plpgsql stable as $$
begin
  return (
    select json_strip_nulls(to_json(page)) from steadfetch.earlier_response(_run, _request) e, lateral (
      select e.run, e.seq, e.final_url, e.content_type, e.headers ->> 'etag' as etag, e.headers ->> 'last-modified' as last_modified,
        encode(e.digest, 'hex') as digest, e.form, e.charset, e.rules_hash,
        (select size from steadfetch.urls where run = e.run and seq = e.seq),
        (select archive from steadfetch.bodies where e.charset is not null and digest = e.digest and form = e.form)) page);
end $$;

-- The `change` of a page. A page has data only where rules or a parser applied to it, so the data decides if both pages
-- have some. As jsonb, the order of keys is no difference. Otherwise the bodies decide, or else the validators.
create or replace function steadfetch.change_from(_earlier steadfetch.responses, _status int, _headers jsonb, _digest bytea, _data json)
returns text language sql stable as $$
  select case
    when _earlier.run is null then 'new'
    when _earlier.data is not null and _data is not null then
      case when _earlier.data::text = _data::text or _earlier.data::jsonb = _data::jsonb then 'same' else 'changed' end
    when _status = 304 then 'same'
    when _earlier.digest is not null and _digest is not null then case when _earlier.digest = _digest then 'same' else 'changed' end
    when coalesce(_earlier.data, _data, '{}')::jsonb <> '{}' then 'changed'
    when coalesce(_earlier.headers -> 'etag' = _headers -> 'etag', not _earlier.headers ? 'etag'
      and _earlier.headers -> 'last-modified' = _headers -> 'last-modified') then 'same'
    else 'changed' end
$$;

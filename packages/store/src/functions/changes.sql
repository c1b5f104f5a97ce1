-- The key that a request has in the run `_run`. `_request` is its URL followed by its variant.
create or replace function steadfetch.key_in(_run text, _request text) returns bytea language sql stable as $$
  select sha256(convert_to(_run || ':' || _request, 'UTF8'))
$$;

-- The `change` of a page that the run of `--since` has too. A page has data only where rules or a parser applied to it,
-- so the data decides if both pages have some, and `changed` otherwise. As jsonb, the order of keys is no difference.
create or replace function steadfetch.change_from(_earlier_data json, _data json, _changed boolean)
returns text language sql immutable as $$
  select case when coalesce(_earlier_data::jsonb <> _data::jsonb, _changed) then 'changed' else 'same' end
$$;

-- A URL without what does not make it another page: its scheme, `www.`, a final slash, its query and its fragment.
create or replace function steadfetch.page_path(_url text) returns text language sql immutable as $$
  select regexp_replace(_url, '^https?://(www\.)?|/?([?#].*)?$', '', 'g')
$$;

create or replace function steadfetch.parameters_of(_url text) returns text[] language sql immutable as $$
  select string_to_array(coalesce(substring(_url from '^[^#?]*\?([^#]*)'), ''), '&')
$$;

-- Whether `_to` is the page `_from`, at most with parameters added. Another scheme comes with another port.
create or replace function steadfetch.is_same_page(_from text, _to text) returns boolean language sql immutable as $$
  select steadfetch.parameters_of(_from) <@ steadfetch.parameters_of(_to) and case
    when starts_with(_from, 'https:') = starts_with(_to, 'https:') then steadfetch.page_path(_from) = steadfetch.page_path(_to)
    else regexp_replace(steadfetch.page_path(_from), '^([^/]*):\d+(?=/|$)', '\1')
      = regexp_replace(steadfetch.page_path(_to), '^([^/]*):\d+(?=/|$)', '\1') end
$$;

-- Whether a URL now redirects to another page than its copy did. A null final URL stands for no redirect.
create or replace function steadfetch.has_moved(_url text, _copy_final_url text, _final_url text) returns boolean
language sql immutable as $$
  select case
    when _final_url is null or _final_url = _copy_final_url then false
    when steadfetch.is_same_page(_url, _final_url) then false
    when _copy_final_url is null or steadfetch.is_same_page(_url, _copy_final_url) then true
    else not (steadfetch.is_same_page(_copy_final_url, _final_url) or steadfetch.is_same_page(_final_url, _copy_final_url)) end
$$;

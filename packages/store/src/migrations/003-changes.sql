-- `new`, `changed` or `same`. Where it is null, it is worked out when it is read, so no stored page is rewritten.
alter table steadfetch.pages add change text;

-- Hashes of the sitemaps of its input that could not be read. The pages that those list are absent, but not gone.
alter table steadfetch.runs add unread_sitemaps bigint[] not null default '{}';

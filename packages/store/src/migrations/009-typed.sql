-- The pages on which a typed rule cannot read a field's value, one such value, and the documents that have no text for it.
alter table steadfetch.field_counts
  add unreadable int not null default 0,
  add example text,
  add no_text int not null default 0,
  -- The pages on which a parser gave it a value that `as: date` had read.
  add dates int not null default 0;

// Tables and indexes, by schema version. A released migration is never edited: a change is a new one.
// All tables are locked while migrations run, so a migration must not rewrite a large one.
export { default as v1 } from './001-tables.sql?raw';
export { default as v2 } from './002-codes-and-plain-names.sql?raw';
export { default as v3 } from './003-changes.sql?raw';
export { default as v4 } from './004-crawls.sql?raw';
export { default as v5 } from './005-archive.sql?raw';
export { default as v6 } from './006-parsers.sql?raw';
export { default as v7 } from './007-results.sql?raw';

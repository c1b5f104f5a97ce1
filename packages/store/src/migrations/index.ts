// Tables and indexes, by schema version. A released migration is never edited: a change is a new one.
// All tables are locked while migrations run, so a migration must not rewrite a large one. It leaves that to a conversion,
// as version 8 does.
import tables from './001-tables.sql?raw';
import codesAndPlainNames from './002-codes-and-plain-names.sql?raw';
import changes from './003-changes.sql?raw';
import crawls from './004-crawls.sql?raw';
import archive from './005-archive.sql?raw';
import parsers from './006-parsers.sql?raw';
import results from './007-results.sql?raw';
import ledger from './008-ledger.sql?raw';
import ledgerConversion from './008-ledger-conversion.sql?raw';
import pagesView from './008-ledger-pages-view.sql?raw';
import archiveFiles from './009-archive.sql?raw';
import copies from './009-copies.sql?raw';
import requirements from './009-require.sql?raw';
import singles from './009-singles.sql?raw';
import typedRules from './009-typed.sql?raw';

export const MIGRATIONS: string[] = [
  tables,
  codesAndPlainNames,
  changes,
  crawls,
  archive,
  parsers,
  results,
  [ledger, pagesView, ledgerConversion].join('\n'),
  [archiveFiles, copies, requirements, singles, typedRules].join('\n'),
];

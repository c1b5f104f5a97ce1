export { type Keys, keysOf } from './columns.ts';
export { type Entry, toEntry } from './entry.ts';
export { LIMITS } from './limits.ts';
export { checkInput, type InputOptions, readInput, readSitemap } from './read.ts';
export { type ExportRow, rejectedRow } from './result-fields.ts';
export { checkOutput, type ExportOptions, needsBodies, writeLines, writeResults } from './write.ts';

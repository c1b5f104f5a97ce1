export { Archives } from './archives.ts';
export { bodyOf, digestOf } from './warc.ts';

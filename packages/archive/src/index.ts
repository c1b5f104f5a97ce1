export { Archives } from './archives.ts';
export { bodyOf, digestOf, responseRecord } from './warc.ts';

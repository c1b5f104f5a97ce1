export { Archives } from './archives.ts';
export { withS3Object } from './s3-object.ts';
export type { Capture } from './warc.ts';
export { bodyOf } from './warc-reader.ts';

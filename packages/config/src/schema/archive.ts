import path from 'node:path';
import type { Policy } from '@steadfetch/core';
import type { z } from 'zod';
import { section, text } from './fields.ts';
import { hasVariable } from './values.ts';

const BUCKET_URL = /^s3:\/\/[a-z0-9][a-z0-9._-]{1,61}[a-z0-9](\/|$)/;
/** S3's keys hold 1,024 bytes, and a file's own name takes up to 120 of them. */
const MOST_BYTES = 900;

function archiveProblem(to: string): string | undefined {
  if (hasVariable(to)) return 'cannot use ${NAME}, since results record where their bodies are; write the place out';
  if (!to.trim() || /\p{Cc}/u.test(to) || Buffer.byteLength(to) > MOST_BYTES)
    return `must be one line of 1 to ${MOST_BYTES} bytes, such as s3://bucket/crawls or a folder`;
  if (to.startsWith('~')) return 'cannot begin with ~, which only a shell expands; write the folder out';
  if (!/^([a-z][a-z\d+.-]*:\/\/|s3:)/i.test(to)) return undefined;
  if (!BUCKET_URL.test(to))
    return 'must be a folder or s3://BUCKET/PREFIX, with the bucket in lower case; set AWS_ENDPOINT_URL_S3 for a store other than Amazon S3';
  return /\/\.\.?(\/|$)/.test(to) ? 'cannot have . or .. in a prefix; remove it' : undefined;
}

export const archiveSchema = (): z.ZodType<Policy['archive']> =>
  section({
    to: text(archiveProblem).describe('`s3://BUCKET/PREFIX`, or a folder, which is relative to the policy file.'),
  })
    .nullable()
    .describe('Bodies are kept there in WARC files, and not in Postgres.');

/** One spelling for each place. A folder becomes absolute, since workers run in folders of their own. */
export const resolveArchive = (to: string, base: string): string =>
  BUCKET_URL.test(to) ? to.replace(/\/+$/, '') : path.resolve(base, to);

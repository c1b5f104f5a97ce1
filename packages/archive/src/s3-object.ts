import { type Environment, UsageError } from '@steadfetch/core';
import type { S3 } from './s3.ts';

/** Calls `use` with the store and the name of the one object `s3://BUCKET/KEY`. */
export async function withS3Object<T>(
  url: string,
  env: Environment,
  use: (store: S3, name: string) => Promise<T>,
): Promise<T> {
  const [, bucket, key] = /^(s3:\/\/[^/]+)\/(.*[^/])$/s.exec(url) ?? [];
  if (!bucket || !key) throw new UsageError(`${url} names no file; give one such as s3://my-bucket/results.csv`);
  const store = new (await import('./s3.ts')).S3(bucket, url, env);
  try {
    return await use(store, key);
  } finally {
    store.close();
  }
}

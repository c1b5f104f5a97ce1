import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import zlib from 'node:zlib';
import { startOrigin, startS3 } from '@steadfetch/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { collect, folder, quick, start } from '../../sdk/test/harness.ts';
import { partialOut } from '../src/index.ts';

test('a large body and an export go to S3, and prune removes only its own spare files', async () => {
  const s3 = await startS3();
  onTestFinished(() => s3.stop());
  const { steadfetch, sql } = await start(s3.env);
  const large = randomBytes(33 << 20);
  const site = await startOrigin(({ path, headers }) =>
    headers['if-none-match'] ? 304 : path === '/large' ? { body: large, headers: { etag: '"1"' } } : { body: path },
  );
  const policy = quick({ max_body_bytes: 1e9 }, { archive: { to: 's3://crawls/warc' } });
  await expect(steadfetch.fetch([site.url()], { policy: quick(policy.defaults) })).rejects.toThrow(
    /only with an archive/,
  );
  await steadfetch.fetch([site.url('/large')], { run: 'old', policy });
  await steadfetch.fetch([site.url('/small')], { run: 'other', policy });
  const extracting = { ...policy, defaults: { ...policy.defaults, extract: { title: 'h1' } } };
  const run = await steadfetch.fetch([site.url('/large')], { run: 'new', since: 'old', policy: extracting });
  const [result] = await collect(run.results());
  expect(result).toMatchObject({ state: 'ok', body: null, change: 'same' });

  // One file was never recorded, and another was begun by a worker that died.
  await run.export({ out: 's3://crawls/warc/foreign.jsonl' });
  await run.export({ out: 's3://crawls/warc/left.jsonl' });
  await sql(`insert into steadfetch.archive_files values ('left.jsonl', 's3://crawls/warc', 'dead')`);
  expect(await steadfetch.prune({ archive: true, dryRun: true })).toMatchObject({
    files: ['s3://crawls/warc/left.jsonl'],
  });
  const { runs, files } = await steadfetch.prune({ pattern: 'o*', olderThanSeconds: 0, archive: true });
  expect([runs, files.length]).toEqual([['old', 'other'], 2]);
  expect([...(await s3.files('warc')).keys()]).toEqual(['foreign.jsonl', result.warc_file]);

  const [root, out] = [folder()('files'), 's3://crawls/out/pages.jsonl.gz'];
  expect(await partialOut(out, s3.env)).toBeUndefined();
  await run.export({ out, files: root });
  expect(await partialOut(out, s3.env)).toBe('s3://crawls/out/pages.partial.jsonl.gz');
  const { file } = JSON.parse(String(zlib.gunzipSync((await s3.files('out')).get('pages.jsonl.gz'))));
  expect(fs.readFileSync(`${root}/${file}`).equals(large)).toBe(true);
  await expect(run.export({ out: 's3://other/pages.csv' })).rejects.toThrow(/NoSuchBucket/);
  await expect(run.export({ out: 's3://crawls/' })).rejects.toThrow(/names no file/);
});

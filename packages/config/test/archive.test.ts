import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkPolicy, loadPolicy } from '../src/index.ts';

test('a folder is relative to the policy file, and a bucket has one spelling', async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-policy-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(`${folder}/policy.yaml`, 'archive: { to: warc/ }');
  expect(await loadPolicy(`${folder}/policy.yaml`)).toEqual({ archive: { to: `${folder}/warc` } });
  expect(await loadPolicy({ archive: { to: 's3://bucket/a/' } })).toEqual({ archive: { to: 's3://bucket/a' } });
});

test.each([
  ['gs://bucket', 'must be a folder or s3://BUCKET/PREFIX'],
  ['s3:/bucket', 'must be a folder or s3://BUCKET/PREFIX'],
  ['s3://key:secret@bucket', 'must be a folder or s3://BUCKET/PREFIX'],
  ['s3://bucket/../other', 'cannot have . or ..'],
  ['s3://${BUCKET}', 'cannot use ${NAME}'],
  ['~/warc', 'cannot begin with ~'],
  ['a'.repeat(901), '1 to 900 bytes'],
])('archive.to is refused in case %#', (to, message) => {
  expect(() => checkPolicy({ archive: { to } })).toThrow(message);
});

test.each([{ to: '/tmp/x' }, null])(
  "an untrusted policy can neither name an archive nor take the fleet's away",
  (archive) => {
    expect(() => checkPolicy({ archive }, { untrusted: true })).toThrow(
      'archive cannot be set in a policy sent over HTTP',
    );
  },
);

import { freshServices, pageOf, readWarc, startOrigin, startS3, until } from '@steadfetch/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { jsonLines, terminal } from './cli.ts';

test('no body is lost when the store and a worker are killed in mid-run', async () => {
  const [{ env, sql }, s3] = await Promise.all([freshServices(), startS3()]);
  onTestFinished(() => s3.stop());
  const { run, launch, json, write } = terminal({ ...env, ...s3.env });
  const policyOf = (to) => JSON.stringify({ allow_private: true, archive: { to } });
  write('policy.yaml', policyOf('s3://crawls/night'));
  write('wrong.yaml', policyOf('s3://other/night'));
  let release = () => {};
  const released = new Promise((resolve) => (release = resolve));
  const site = await startOrigin(() => (site.hits.length > 20 ? released : 200));
  const urls = site.urls(60);

  const [refused, doctor] = await Promise.all([
    run(`fetch ${urls[0]} --policy wrong.yaml`),
    json('doctor --policy wrong.yaml'),
  ]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('NoSuchBucket. Make the bucket') });
  expect(doctor.json.checks).toContainEqual(expect.objectContaining({ name: 'archive', state: 'fail' }));

  await run('enqueue - --run r --policy policy.yaml', urls.join('\n'));
  const worker = launch('worker');
  const has = async (rows) => (await sql(`select from steadfetch.${rows}`)).length > 0;
  await until('a first file', () => has('bodies where warc_file is not null'), 90);
  // The worker dies in an upload, with records that no other may take while its heartbeat lasts.
  s3.freeze();
  release();
  await until('an upload', () => has('archive_backlog where worker is not null'), 90);
  worker.child.kill('SIGKILL');
  await s3.kill();

  launch('worker');
  await until('the outage', () => has(`workers where archive_outages <> '{}'`), 90);
  expect((await json('status r')).json).toMatchObject({ state: 'running', outage: { service: 'the archive' } });
  await s3.start();
  await until('the end', () => has(`runs where state = 'done'`), 90);

  const files = await s3.files('night');
  const results = jsonLines((await run('export r')).stdout);
  expect(results.map(({ body }) => body)).toEqual(urls.map((url) => pageOf(new URL(url).pathname)));
  for (const { url, body, warc_file, warc_offset: offset, warc_length: length } of results) {
    const [response] = await readWarc(files.get(warc_file).subarray(offset, offset + length));
    expect([response.url, String(response.body)]).toEqual([url, body]);
  }
  expect(await has('archive_backlog')).toBe(false);
});

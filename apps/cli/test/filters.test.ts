import fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, folder, quick, start } from '../../../packages/sdk/test/harness.ts';
import { jsonLines, terminal } from './cli.ts';

test('each filter of export, evidence and retry leaves out what it does not name', async () => {
  const { env, steadfetch } = await start();
  const { run, json } = terminal(env);
  const handler = ({ path }) => ({ '/ok': 200, '/down': 500 })[path] ?? 404;
  const [one, two] = [await startOrigin(handler), await startOrigin(handler, { ip: '127.0.0.2' })];
  const urls = [one.url('/ok'), one.url('/a'), one.url('/b'), one.url('/down'), two.url('/a')];
  const fetched = await steadfetch.fetch(urls, { run: 'r', policy: quick({ max_attempts: 1 }) });

  const out = folder()('ok.csv.gz');
  expect(await run(`export r --state ok --fields url,state --out ${out}`)).toMatchObject({ code: 0, stdout: '' });
  const rows = gunzipSync(fs.readFileSync(out)).toString().trim().split(/\r?\n/);
  expect(rows).toEqual(['url,state', `${urls[0]},ok`]);

  const attempts = async (flags) => jsonLines((await run(`evidence r ${flags}`)).stdout).map(({ url }) => url);
  const all = (await collect(fetched.evidence())).map(({ url }) => url);
  expect(await attempts(`--host ${two.host}`)).toEqual([urls[4]]);
  expect(await attempts(`--url ${urls[1]}`)).toEqual([urls[1]]);
  expect(await attempts('--last 2')).toEqual(all.slice(3));

  for (const flags of [`--host ${two.host}`, `--url ${urls[1]}`, '--reason attempts_exhausted'])
    expect((await json(`retry r ${flags}`)).json, flags).toMatchObject({ retried: 1 });
  expect(await collect(fetched.results({ state: 'failed' }))).toMatchObject([{ url: urls[2] }]);
});

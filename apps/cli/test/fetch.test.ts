import { freshServices, startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { eventually, latch } from '../../../packages/sdk/test/harness.ts';
import { jsonLines, terminal } from './cli.ts';

const resumeLine = ({ stderr }) => /To go on: steadfetch (.*)/.exec(stderr)[1];

test('fetch names bad lines, sums up failures, and its results can be exported, explained and retried', async () => {
  const { run, json, write, read } = terminal((await freshServices()).env);
  let mended = false;
  const site = await startOrigin(({ path }) => (path === '/gone' && !mended ? 404 : 200));
  write(
    'list.csv',
    Buffer.from(
      `name,page,image\nCaf\xe9,${site.url('/a')},${site.url('/i')}\nBad,no link,${site.url('/j')}\nGone,${site.url('/gone')},${site.url('/k')}\n`,
      'latin1',
    ),
  );
  const list = '--url-column page --encoding windows-1252';

  const first = await run(
    `fetch list.csv ${list} --run r --allow-private --concurrency 2 --out out.jsonl --fail-under 51`,
  );
  expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining('list.csv:3') });
  for (const text of ['1 of 2 URLs ok', site.host, 'http_status', 'out.jsonl', 'steadfetch retry r'])
    expect(first.stdout).toContain(text);
  expect(jsonLines(read('out.jsonl'))).toMatchObject([{ state: 'ok', meta: { name: 'Café' } }, { state: 'failed' }]);
  expect(await json('fetch - --run r --fail-under 50', site.url('/a'))).toMatchObject({
    code: 0,
    json: { state: 'done', added: 0, duplicates: 1, rejected: 0 },
  });

  const joined = await run(`export r --join list.csv ${list} --format csv --fields state,reason`);
  expect(joined.stdout.trim().split(/\r?\n/)).toEqual(['state,reason', 'ok,', 'rejected,', 'failed,http_status']);
  expect(
    jsonLines((await run(`evidence r --host ${site.host} --url ${site.url('/gone')} --last 1`)).stdout),
  ).toMatchObject([{ http_status: 404, decision: 'stop' }]);

  mended = true;
  expect(await json('retry r --reason http_status')).toMatchObject({
    code: 0,
    json: { retried: 1 },
    stderr: expect.stringContaining('steadfetch fetch --run r'),
  });
  const last = await run('fetch --run r --out -');
  expect(jsonLines(last.stdout)).toMatchObject([{ state: 'ok' }, { state: 'ok' }]);
  expect(await json('prune --older-than 0s')).toMatchObject({ code: 0, json: { runs: ['r'], urls: 2 } });
});

test('fetch exits 1 if nothing succeeded and 3 if it is blocked, and crawls as its flags say', async () => {
  const { run, json, write } = terminal((await freshServices()).env);
  const site = await startOrigin(({ path }) => ({ body: `<a href="${path}a/">a</a><a href="${path}b/">b</a>` }));
  expect(await run(`fetch ${site.url()}`)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/blocked_address.*allow.private/),
  });
  expect(site.wire().connections).toBe(0);

  write('tight.yaml', 'allow_private: true\nbudget: { requests: 2 }\n');
  write('open.yaml', 'allow_private: true\n');
  expect(await run(`fetch ${site.url()} --run r --policy tight.yaml --follow links --max-depth 2`)).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('budget.requests'),
  });
  expect(await json('fetch --run r --policy open.yaml')).toMatchObject({
    code: 0,
    json: { total: 7, ok: 7, requests: 7 },
  });
  const later = await run(`fetch ${site.url()} --policy open.yaml --follow links --max-pages 2 --since r --out -`);
  expect(jsonLines(later.stdout)).toMatchObject([{ changed: false }, { changed: false }]);
});

test('Ctrl-C stores what is in flight, exits 130, and prints the command that resumes', async () => {
  const { launch, run, read } = terminal((await freshServices()).env);
  const answer = latch();
  const site = await startOrigin(() => answer.opened);
  const { child, output, ended } = launch('fetch - --allow-private --out out.jsonl --json');
  child.stdin.end(site.urls(10).join('\n'));
  await eventually(() => site.hits).toHaveLength(4);
  await eventually(() => output.stderr).toContain('max_concurrency is 4');
  child.kill('SIGINT');
  await eventually(() => output.stderr).toContain('stopping');
  answer.open();
  expect((await ended).code).toBe(130);
  expect(JSON.parse(output.stdout)).toMatchObject({ ok: 4, pending: 6 });
  expect((await run(resumeLine(output))).code).toBe(0);
  expect(jsonLines(read('out.jsonl'))).toMatchObject(Array(10).fill({ state: 'ok' }));
  expect(site.hits).toHaveLength(10);
});

test('the command that resumes keeps the policy of a run that was interrupted before its first URL', async () => {
  const { env, sql } = await freshServices();
  const { launch, run, write } = terminal(env);
  const site = await startOrigin();
  write('p.yaml', 'allow_private: true\ndefaults: { headers: { x-team: prices } }\n');
  const { child, ended } = launch('fetch - --policy p.yaml');
  await eventually(() => sql('select from steadfetch.runs').catch(() => [])).toHaveLength(1);
  child.kill('SIGINT');
  expect((await ended).stderr).toContain('send all of stdin again');
  expect((await run(resumeLine(await ended), site.url())).code).toBe(0);
  expect(site.hits).toMatchObject([{ headers: { 'x-team': 'prices' } }]);
});

test('fetch spares its input, and says what a new policy or taking a run from the fleet does not do', async () => {
  const { env } = await freshServices();
  const { launch, run, write, read } = terminal(env);
  const site = await startOrigin();
  write('in.txt', site.url());
  expect(await run('fetch in.txt --out ./in.txt')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('also an input'),
  });
  expect(read('in.txt')).toBe(site.url());
  expect((await run('fetch in.txt --since pruned')).stderr).toContain('"pruned" for --since');

  await run('enqueue in.txt --run r');
  expect((await run('fetch --run r')).stderr).toContain('`steadfetch enqueue --run r` hands it back');
  expect((await run('fetch in.txt --run r --allow-private')).stderr).toContain('`steadfetch retry r` does');
  const { output } = launch('worker');
  await eventually(() => output.stderr).toContain('worker ready');
  expect((await run('retry r')).stderr).toContain('hand it to the fleet: steadfetch enqueue --run r');
  expect((await run('enqueue --run r --wait')).code).toBe(0);
  expect(site.hits).toHaveLength(1);
});

test('fetch refuses an export that it could not write, before it sends a request', async () => {
  const { run, write } = terminal((await freshServices()).env);
  const site = await startOrigin();
  write('list.csv', `sku,url\n1,${site.url()}\n`);
  write('policy.yaml', 'defaults: { extract: { items: { each: li, fields: { name: h3 } } } }');
  for (const [flags, cause] of [
    ['--unique', 'add --out'],
    ['--out a.csv --rows itmes', 'did you mean "items"'],
    ['--out a.csv --rows items --fields sku,name,page_ulr', 'did you mean "page_url"'],
  ]) {
    const refused = await run(`fetch list.csv --allow-private --policy policy.yaml ${flags}`);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  }
  expect(site.hits).toEqual([]);
});

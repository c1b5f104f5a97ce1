import { freshServices, startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { eventually, latch } from '../../../packages/sdk/test/harness.ts';
import { jsonLines, terminal } from './cli.ts';

test('an operator steers an enqueued run, and --wait exits as its state says', async () => {
  const { run, json, write } = terminal((await freshServices()).env);
  const [site, other] = await Promise.all([startOrigin(), startOrigin(undefined, { ip: '127.0.0.2' })]);
  write('typo.yaml', 'defaults: { max_atempts: 2 }');
  const invalid = { valid: false, error: expect.stringMatching(/typo\.yaml:1.*max_attempts/) };
  expect(await json('policy check typo.yaml')).toMatchObject({ code: 2, json: invalid });
  write('fleet.yaml', `targets:\n  ${site.host}: { max_concurrency: 2 }\n`);
  expect(await json('policy check fleet.yaml')).toMatchObject({ code: 0, json: { valid: true } });
  expect((await run('policy apply fleet.yaml')).stdout).toMatch(/max_concurrency +\(not set\) -> 2/);
  expect((await run(`policy show ${site.host}`)).stdout).toMatch(/^max_concurrency +fleet.* 2$/m);

  const enqueued = await json(
    'enqueue - --run r --allow-private --wait --stall-timeout 0',
    [...site.urls(3), other.url()].join('\n'),
  );
  expect(enqueued).toMatchObject({
    code: 3,
    json: { state: 'running', added: 4, workers: 0 },
    stderr: expect.stringMatching(/route: direct[\s\S]*no worker is alive/),
  });
  expect(await run(`pause --host ${other.ip}`)).toMatchObject({ code: 0, stdout: `Paused host ${other.ip}.\n` });
  expect((await run('hosts')).stdout).toMatch(new RegExp(`${site.host} +3 +0 +2 at once.*\n${other.host} .* paused`));
  expect(await json('pause r')).toMatchObject({ code: 0, json: { changed: true, runs: ['r'] } });
  expect(await run('status r --wait')).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('steadfetch resume r'),
  });
  expect(await run('resume --all')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/steadfetch worker\n.*stays paused/),
  });
  expect((await json(`cancel r --host ${other.ip}`)).json).toEqual({ run_id: 'r', skipped: 1 });
  expect((await run('cancel r')).stdout).toContain('3 pending URLs');
  expect(await run('status')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^r +cancelled +4 +0 +0 +4 +0 /m),
  });
});

test('a worker logs JSON, and on SIGTERM finishes what is in flight and exits 0', async () => {
  const { launch, run, json } = terminal((await freshServices()).env);
  const answer = latch();
  const site = await startOrigin(({ path }) =>
    path.startsWith('/held') ? answer.opened : { body: 'x'.repeat(200_000) },
  );
  const { child, output, ended } = launch('worker --concurrency 3');
  await eventually(() => output.stderr).toContain('worker ready');
  expect(await json('enqueue - --run large --allow-private --wait', site.urls(20).join('\n'))).toMatchObject({
    code: 0,
    json: { state: 'done', ok: 20 },
  });

  const exporting = launch('export large');
  exporting.child.stdout.once('data', () => exporting.child.stdout.destroy());
  expect(await exporting.ended).toMatchObject({ code: 0, stderr: '' });

  await run('enqueue - --run r --allow-private', site.urls(10, '/held/').join('\n'));
  await eventually(() => site.hits).toHaveLength(23);
  child.kill('SIGTERM');
  await eventually(() => output.stderr).toContain('worker stopping');
  answer.open();
  expect(await ended).toMatchObject({ code: 0, stdout: '' });
  expect(jsonLines(output.stderr).filter(({ level }) => level !== 'info')).toEqual([]);
  expect(await json('status r')).toMatchObject({ code: 0, json: { ok: 3, pending: 7, workers: 0 } });
});

test('enqueue hands the fleet a fetch that was killed a moment ago', async () => {
  const { launch, json } = terminal((await freshServices()).env);
  const site = await startOrigin(({ nth }) => (nth === 1 ? 'silence' : 200));
  launch('worker');
  const { child, ended } = launch(`fetch ${site.url()} --run r --allow-private`);
  await eventually(() => site.hits).toHaveLength(1);
  child.kill('SIGKILL');
  await ended;
  expect(await json('enqueue --run r --wait --stall-timeout 15')).toMatchObject({
    code: 0,
    json: { state: 'done', ok: 1 },
  });
});

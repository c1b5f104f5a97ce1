import { freshServices, startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { terminal } from './cli.ts';

test('help lists the commands, and a command shows its flags and an example', async () => {
  const { run } = terminal();
  const help = await run('--help');
  expect(help.code).toBe(0);
  for (const command of 'fetch enqueue worker status export evidence retry pause resume cancel policy hosts prune setup demo'.split(
    ' ',
  ))
    expect(help.stdout).toMatch(new RegExp(`^  ${command} `, 'm'));
  for (const command of ['fetch', 'policy apply'])
    expect(await run(`${command} --help`)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(new RegExp(`--run[^]*\n  steadfetch ${command} `)),
    });
  expect(await run('--version')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+/) });
});

test('bad usage, input or policy is exit 2 with one message that names the fix, and makes no run', async () => {
  const { env } = await freshServices();
  const { run, json, write } = terminal(env);
  const site = await startOrigin();
  write('typo.yaml', 'defaults:\n  max_atempts: 3\n');
  write('latin.txt', Buffer.from(`${site.url('/caf\xe9')}\n`, 'latin1'));
  const cases = {
    fetc: /Did you mean fetch/,
    fetch: /give URLs/,
    'fetch missing.txt': /missing\.txt/,
    'fetch latin.txt': /--encoding/,
    [`fetch ${site.url()} --policy typo.yaml`]: /typo\.yaml:2.*max_attempts/,
    [`fetch ${site.url()} --out nowhere/out.csv`]: /nowhere/,
    [`fetch ${site.url()} --concurrency 0`]: /from 1 to/,
    [`enqueue ${site.url()} --stall-timeout 50`]: /add --wait/,
    'status nothing --json': /no run "nothing"/,
    'pause r --all': /exactly one/,
    'prune --older-than 30': /such as 30d/,
  };
  for (const [line, message] of Object.entries(cases)) {
    const ended = await run(line);
    expect(ended, line).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(ended.stderr, line).not.toMatch(/\n\s+at |a bug/);
  }
  expect((await json('status')).json).toEqual([]);
  expect(site.wire().connections).toBe(0);
});

test('a service that is unreachable is exit 3, with no password; one that is not named is exit 2', async () => {
  const { env } = await freshServices();
  const gone = await startOrigin();
  await gone.close();
  const ended = await terminal({ ...env, REDIS_URL: `redis://:hunter2@${gone.host}` }).run('status');
  expect(ended).toMatchObject({ code: 3, stderr: expect.stringContaining('REDIS_URL') });
  expect(ended.stderr).not.toContain('hunter2');
  expect(await terminal({ REDIS_URL: env.REDIS_URL }).run('status')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('DATABASE_URL'),
  });
});

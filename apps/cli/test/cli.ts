import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { built } from '@steadfetch/testkit';
import { onTestFinished } from 'vitest';

const CLI = await built('cli.js');

/** The built command line, in a folder of its own, with only these variables. */
export function terminal(env = {}) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-cli-'));
  onTestFinished(() => fs.rmSync(cwd, { recursive: true, force: true }));

  /** `line` is split at spaces. */
  function launch(line) {
    const child = spawn(process.execPath, [CLI, ...line.split(' ').filter(Boolean)], {
      cwd,
      env: { PATH: process.env.PATH, STEADFETCH_DATA_DIR: path.join(cwd, 'data'), ...env },
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin.on('error', () => {});
    const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await ended;
    });
    return { child, output, ended };
  }

  function run(line, stdin = '') {
    const { child, ended } = launch(line);
    child.stdin.end(stdin);
    return ended;
  }

  return {
    launch,
    run,
    /** Runs a command with --json, whose stdout must be one document. */
    async json(line, stdin) {
      const ended = await run(`${line} --json`, stdin);
      return { ...ended, json: JSON.parse(ended.stdout) };
    },
    write: (name, text) => fs.writeFileSync(path.join(cwd, name), text),
    read: (name) => fs.readFileSync(path.join(cwd, name), 'utf8'),
  };
}

export const jsonLines = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

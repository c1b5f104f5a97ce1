import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder outside the checkout, removed when the test ends. */
export function scratch() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

/** Gives the program's stdout, and rejects with all its output if it fails. It inherits only PATH and HOME. */
export function run([program, ...args]: string[], { cwd, env = {}, input = '' }) {
  const { PATH, HOME } = process.env;
  return new Promise<string>((resolve, reject) => {
    const child = execFile(program, args, { cwd, env: { PATH, HOME, ...env } }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
    child.stdin.on('error', () => {}).end(input);
    onTestFinished(() => void child.kill());
  });
}

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { usableCores } from '../src/process/cores.ts';

const SERVICE = '0::/system.slice/fetch.service\n';
const VERSION_1 = '5:cpuset:/other\n4:cpu,cpuacct:/docker/1f\n0::/\n';
const period = (folder) => ({ [`${folder}/cpu.cfs_period_us`]: '100000\n' });

test.each([
  ['', {}, 8],
  ['0::/\n', { 'cpu.max': 'max 100000\n' }, 8],
  ['0::/\n', { 'cpu.max': '150000 100000\n' }, 2],
  ['0::/\n', { 'cpu.max': '1600000 100000\n' }, 8],
  [SERVICE, { 'system.slice/fetch.service/cpu.max': '300000 100000\n' }, 3],
  [SERVICE, { 'system.slice/cpu.max': '200000 100000\n', 'system.slice/fetch.service/cpu.max': 'max 100000\n' }, 2],
  [SERVICE, { 'system.slice/other.service/cpu.max': '100000 100000\n' }, 8],
  [VERSION_1, { 'cpu/cpu.cfs_quota_us': '-1\n', ...period('cpu') }, 8],
  [VERSION_1, { 'cpu/cpu.cfs_quota_us': '20000\n', ...period('cpu') }, 1],
  [VERSION_1, { 'cpu/docker/1f/cpu.cfs_quota_us': '400000\n', ...period('cpu/docker/1f') }, 4],
])('a process in %j under %j has %i of 8 cores', (membership, files, cores) => {
  const mount = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-test-'));
  onTestFinished(() => fs.rmSync(mount, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(mount, name)), { recursive: true });
    fs.writeFileSync(path.join(mount, name), text);
  }
  expect(usableCores(mount, membership, 8)).toBe(cores);
});

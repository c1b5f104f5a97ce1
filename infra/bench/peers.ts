// The other tools. They are installed on first use into the user's cache folder, and are no dependencies.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';
import type { Launch } from './processes.ts';

export type Peer = 'crawlee' | 'scrapy';

const VERSIONS: Record<Peer, string> = { crawlee: '3.18.1', scrapy: '2.14.2' };
const CACHE = envPaths('steadfetch-bench', { suffix: '' }).cache;

export const entrantFile = (name: string): string => fileURLToPath(new URL(`entrants/${name}`, import.meta.url));
export const titleOf = (peer: Peer): string => `${peer === 'crawlee' ? 'Crawlee' : 'Scrapy'} ${VERSIONS[peer]}`;

function installed(name: string, commandFor: (folder: string) => string[]): string {
  const folder = path.join(CACHE, name);
  const stamp = `${folder}.installed`;
  if (fs.existsSync(stamp) && fs.existsSync(folder)) return folder;
  console.error(`installing ${name} into ${CACHE}`);
  fs.mkdirSync(CACHE, { recursive: true });
  const [program = '', ...args] = commandFor(folder);
  const { status, error } = spawnSync(program, args, { cwd: CACHE, stdio: ['ignore', 2, 2] });
  if (status !== 0)
    throw new Error(`cannot install ${name}: ${error ? `${program} is not on PATH` : `${program} failed`}`);
  fs.writeFileSync(stamp, '');
  return folder;
}

const fromCondaForge = (name: string, version: string): string =>
  installed(`${name}-${version}`, (folder) => [
    ...'micromamba create --yes --quiet --override-channels --channel conda-forge --prefix'.split(' '),
    folder,
    `${name}=${version}`,
  ]);

/** Only unpacked, which needs no root. */
export const fromDebian = (name: string): string =>
  installed(name, (folder) => [
    'sh',
    '-c',
    'apt-get download "$0" && dpkg-deb -x "$0"_*.deb "$1" && rm "$0"_*.deb',
    name,
    folder,
  ]);

/** It writes JSON Lines to `out`. With no `concurrency` it runs on its defaults. */
export function launchOf(peer: Peer, list: string, out: string, concurrency?: number): Launch {
  const args = [list, out, ...(concurrency ? [String(concurrency)] : [])];
  const cwd = path.dirname(out);
  if (peer === 'scrapy') {
    const python = path.join(fromCondaForge(peer, VERSIONS.scrapy), 'bin/python');
    return { command: [python, entrantFile('spider.py'), ...args], cwd };
  }
  const folder = installed(`crawlee-${VERSIONS.crawlee}`, (prefix) => [
    ...'npm install --ignore-scripts --no-audit --no-fund --prefix'.split(' '),
    prefix,
    `@crawlee/http@${VERSIONS.crawlee}`,
  ]);
  return { command: [process.execPath, entrantFile('crawlee.mjs'), ...args], cwd, env: { PEER: folder } };
}

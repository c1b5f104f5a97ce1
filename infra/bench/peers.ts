// The other tools. They are installed on first use into the user's cache folder, and are no dependencies.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';
import type { Launch } from './processes.ts';

const PEERS = {
  crawlee: { title: 'Crawlee', version: '3.18.1' },
  scrapy: { title: 'Scrapy', version: '2.14.2' },
  spider: { title: 'spider-rs', version: '0.0.157' },
};
/** What Crawlee's users take a page's article with. linkedom is several times as fast as jsdom. */
const ARTICLE_LIBRARIES = ['@mozilla/readability@0.6.0', 'linkedom@0.18.15', 'turndown@7.2.5'];
export type Peer = keyof typeof PEERS;
/** Keep each page of a list; keep three fields of each, or its article; or crawl from one URL and keep each page. */
export type JobName = 'list' | 'extract' | 'article' | 'site';

export const isPeer = (name: string): name is Peer => name in PEERS;

const CACHE = envPaths('steadfetch-bench', { suffix: '' }).cache;

export const entrantFile = (name: string): string => fileURLToPath(new URL(`entrants/${name}`, import.meta.url));
export const titleOf = (peer: Peer): string => `${PEERS[peer].title} ${PEERS[peer].version}`;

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

const fromNpm = (packages: string[]): string =>
  installed(packages.join('+').replace(/@|\//g, ''), (prefix) => [
    ...'npm install --ignore-scripts --no-audit --no-fund --prefix'.split(' '),
    prefix,
    ...packages,
  ]);

/** It writes JSON Lines to `out`. With no `concurrency` it runs on its defaults. */
export function launchOf(peer: Peer, job: JobName, list: string, out: string, concurrency?: number): Launch {
  const args = [job, list, out, ...(concurrency ? [String(concurrency)] : [])];
  const [cwd, { version }] = [path.dirname(out), PEERS[peer]];
  if (peer === 'scrapy') {
    const python = path.join(fromCondaForge(peer, version), 'bin/python');
    return { command: [python, entrantFile('scrapy_job.py'), ...args], cwd };
  }
  const [script, ...packages] =
    peer === 'crawlee'
      ? ['crawlee.mjs', `@crawlee/http@${version}`, `@crawlee/cheerio@${version}`, ...ARTICLE_LIBRARIES]
      : ['spider-rs.mjs', `@spider-rs/spider-rs@${version}`];
  return {
    command: [process.execPath, entrantFile(script as string), ...args],
    cwd,
    env: { PEER: fromNpm(packages) },
  };
}

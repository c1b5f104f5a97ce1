import { spawnSync } from 'node:child_process';
import path from 'node:path';
import type { Environment } from '@steadfetch/core';
import { isRoot } from './account.ts';
import { programsDirOf } from './folders.ts';
import { findExecutables, isRecent, type Programs } from './programs.ts';

export type Name = keyof Programs;

export interface Installer {
  source: string;
  /** The commands that install what this source has of `names`. */
  commands(names: Name[]): string[][];
  /** The version that this source has of `name`, where that is known to be too old. */
  outdated?(name: Name): string | undefined;
  /** It needs root, and this process is not root. */
  needsSudo: boolean;
}

const HOMEBREW_POSTGRES = '17';

/** The version that apt would install, without its epoch. It knows none until its lists have been fetched. */
function aptCandidate(env: Environment, name: string): string | undefined {
  const [aptCache] = findExecutables(env, ['apt-cache']);
  if (!aptCache) return undefined;
  const { stdout } = spawnSync(aptCache, ['policy', name], { env: { ...env, LC_ALL: 'C' }, encoding: 'utf8' });
  return stdout?.match(/Candidate: (?:\d+:)?(\d[\d.]*)/)?.[1];
}

function apt(program: string, major: string | null, env: Environment): Installer {
  const packages = {
    redis: 'redis-server',
    postgres: major ? `postgresql-${major}` : 'postgresql',
    chromium: 'chromium',
  };
  return {
    source: 'apt',
    needsSudo: !isRoot(),
    outdated(name) {
      if (name === 'chromium') return undefined;
      const version = aptCandidate(env, packages[name]);
      return version && !isRecent(name, version) ? version : undefined;
    },
    commands: (names) => [
      [program, 'update'],
      [program, 'install', '-y', '--no-install-recommends', ...names.map((name) => packages[name])],
    ],
  };
}

/** A shell that is set up for conda has it as a function, and names the program in a variable. */
export const findConda = (env: Environment): string | undefined =>
  findExecutables(env, ['micromamba', 'mamba', 'conda'])[0] ?? env.MAMBA_EXE ?? env.CONDA_EXE;

/** Each server has an environment of its own, so that installing one never replaces another. */
export const condaCommand = (program: string, env: Environment, folder: string, spec: string): string[] => [
  ...[program, 'create', '--yes', '--quiet', '--prefix', path.join(programsDirOf(env), folder)],
  ...['--override-channels', '--channel', 'conda-forge', spec],
];

/** conda-forge has no Chromium. */
function conda(program: string, major: string | null, env: Environment): Installer {
  const create = (folder: string, spec: string): string[] => condaCommand(program, env, folder, spec);
  const commands = {
    redis: [create('redis', 'redis-server>=6.2')],
    postgres: [major ? create(`postgres-${major}`, `postgresql=${major}`) : create('postgres', 'postgresql>=14')],
    chromium: [],
  };
  return { source: 'conda-forge', needsSudo: false, commands: (names) => names.flatMap((name) => commands[name]) };
}

function homebrew(program: string, major: string | null): Installer {
  const commands = {
    redis: [[program, 'install', 'redis']],
    postgres: [[program, 'install', `postgresql@${major ?? HOMEBREW_POSTGRES}`]],
    chromium: process.platform === 'darwin' ? [[program, 'install', '--cask', 'google-chrome']] : [],
  };
  return { source: 'Homebrew', needsSudo: false, commands: (names) => names.flatMap((name) => commands[name]) };
}

/** This machine's package managers, best first. `major` is the version of Postgres that existing data needs. */
export function findInstallers(env: Environment, major: string | null): Installer[] {
  const [aptGet] = findExecutables(env, ['apt-get']);
  const mamba = findConda(env);
  const [brew] = findExecutables(env, ['brew']);
  return [
    ...(aptGet ? [apt(aptGet, major, env)] : []),
    ...(mamba ? [conda(mamba, major, env)] : []),
    ...(brew && !isRoot() ? [homebrew(brew, major)] : []),
  ];
}

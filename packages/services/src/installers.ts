import path from 'node:path';
import type { Environment } from '@steadfetch/core';
import { isRoot } from './account.ts';
import { programsDirOf } from './folders.ts';
import { findExecutables, type Programs } from './programs.ts';

export type Name = keyof Programs;

export interface Installer {
  source: string;
  /** The commands that install what this source has of `names`. */
  commands(names: Name[]): string[][];
  /** It needs root, and this process is not root. */
  needsSudo: boolean;
}

const HOMEBREW_POSTGRES = '17';

function apt(program: string, major: string | null): Installer {
  const packages = {
    redis: 'redis-server',
    postgres: major ? `postgresql-${major}` : 'postgresql',
    chromium: 'chromium',
  };
  return {
    source: 'apt',
    needsSudo: !isRoot(),
    commands: (names) => [
      [program, 'update'],
      [program, 'install', '-y', '--no-install-recommends', ...names.map((name) => packages[name])],
    ],
  };
}

/** Each server has an environment of its own, so that installing one never replaces another. There is no Chromium. */
function conda(program: string, major: string | null, programsDir: string): Installer {
  const create = (folder: string, spec: string): string[] => [
    ...[program, 'create', '--yes', '--quiet', '--prefix', path.join(programsDir, folder)],
    ...['--override-channels', '--channel', 'conda-forge', spec],
  ];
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
  // A shell that is set up for conda has it as a function, and names the program in a variable.
  const mamba = findExecutables(env, ['micromamba', 'mamba', 'conda'])[0] ?? env.MAMBA_EXE ?? env.CONDA_EXE;
  const [brew] = findExecutables(env, ['brew']);
  return [
    ...(aptGet ? [apt(aptGet, major)] : []),
    ...(mamba ? [conda(mamba, major, programsDirOf(env))] : []),
    ...(brew && !isRoot() ? [homebrew(brew, major)] : []),
  ];
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { type Environment, messageOf, ServiceError, UsageError } from '@steadfetch/core';
import { condaCommand, findConda, findInstallers, type Installer, type Name } from './installers.ts';
import {
  dataVersion,
  findChromium,
  findMinio,
  findPostgres,
  findPrograms,
  findRedis,
  LABELS,
  type Programs,
} from './programs.ts';

export interface SetupOptions {
  /** Also Chromium, for `render: true`. */
  browser?: boolean;
  say: (line: string) => void;
}

const quoted = (word: string): string => (/^[\w@=:./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
const shown = (command: string[]): string => command.map(quoted).join(' ');

async function run([program = '', ...args]: string[], env: Environment): Promise<void> {
  const child = spawn(program, args, {
    env: { ...env, DEBIAN_FRONTEND: 'noninteractive' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const [[code], complaint] = await Promise.all([once(child, 'close'), text(child.stderr)]);
  if (code !== 0) throw new Error(complaint.trim().split('\n').slice(-2).join(' ') || `exit code ${code}`);
}

/** A failed command does not end the others: `apt-get update` fails over one dead source, and the install still works. */
async function install(commands: string[][], env: Environment, say: SetupOptions['say']): Promise<void> {
  for (const command of commands) {
    say(`  ${shown(command)}`);
    await run(command, env).catch((error: unknown) => say(`  That failed: ${messageOf(error)}`));
  }
}

const offers = (installer: Installer, name: Name): boolean =>
  installer.commands([name]).length > 0 && !installer.outdated?.(name);

function advice(installers: Installer[], missing: Name[]): string {
  const installer = installers.find((each) => missing.every((name) => offers(each, name)));
  if (installer) {
    const commands = installer
      .commands(missing)
      .map((command) => (installer.needsSudo ? 'sudo ' : '') + shown(command));
    return `run: ${commands.join(' && ')}`;
  }
  const [old] = installers.flatMap((each) =>
    missing.flatMap((name) => {
      const version = each.outdated?.(name);
      return version ? [`${each.source} has only ${name} ${version}`] : [];
    }),
  );
  if (old) {
    return (
      `${old}, so install micromamba (https://mamba.readthedocs.io) and then run \`steadfetch setup\`, ` +
      'which takes a newer one from conda-forge; or set REDIS_URL and DATABASE_URL'
    );
  }
  return missing.includes('chromium')
    ? 'install Chromium or Chrome, and set STEADFETCH_CHROMIUM to it if it is not on PATH'
    : "install the system's packages, or micromamba and then run `steadfetch setup`, or set REDIS_URL and DATABASE_URL";
}

/** Installs what is missing. It says nothing, and starts no installer, if nothing is. */
export async function installMissing(env: Environment, { browser = false, say }: SetupOptions): Promise<void> {
  if (browser && env.STEADFETCH_CHROMIUM && !findChromium(env)) {
    throw new UsageError(
      `STEADFETCH_CHROMIUM names ${env.STEADFETCH_CHROMIUM}, which is not a program; correct or unset it`,
    );
  }
  const major = dataVersion(env);
  const finders = { redis: findRedis, postgres: () => findPostgres(env, major), chromium: findChromium };
  const labels = { ...LABELS, ...(major && { postgres: `Postgres ${major}` }) };
  const listed = (names: Name[]): string => new Intl.ListFormat('en').format(names.map((name) => labels[name]));
  const isMissing = (name: Name): boolean => finders[name](env) === null;

  const servers: Name[] = env.REDIS_URL && env.DATABASE_URL ? [] : ['redis', 'postgres'];
  let missing = servers.concat(browser ? ['chromium'] : []).filter(isMissing);
  if (missing.length === 0) return;

  const installers = findInstallers(env, major);
  for (const installer of installers.filter((each) => !each.needsSudo)) {
    const offered = missing.filter((name) => offers(installer, name));
    if (offered.length === 0) continue;
    say(`Installing ${listed(offered)} from ${installer.source}`);
    await install(installer.commands(offered), env, say);
    missing = missing.filter(isMissing);
  }
  if (missing.length > 0) throw new ServiceError(`cannot install ${listed(missing)}; ${advice(installers, missing)}`);
}

/** Only the tests of S3 need MinIO, so the others can run where it cannot be installed. Debian has no package of it. */
export async function installMinio(env: Environment, say: SetupOptions['say']): Promise<void> {
  const conda = findConda(env);
  if (conda && !findMinio(env)) {
    say('Installing MinIO from conda-forge');
    await install([condaCommand(conda, env, 'minio', 'minio-server')], env, say);
  }
  if (!findMinio(env)) say('The tests of S3 will fail without MinIO; install micromamba, or put minio on PATH');
}

export async function setup(env: Environment, options: SetupOptions): Promise<Programs> {
  await installMissing(env, options);
  return findPrograms(env);
}

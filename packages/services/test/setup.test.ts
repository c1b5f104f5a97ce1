import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findChromium, findPrograms, setup } from '../src/index.ts';

/** A machine whose only programs are the scripts that a test puts on it. */
function machine() {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-setup-')));
  fs.chmodSync(root, 0o755);
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const script = (name, body) => {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    return file;
  };
  const said = [];
  return {
    root,
    script,
    said,
    say: (line) => said.push(line),
    redis: (name, version) => script(name, `echo "Server v=${version} sha=0"`),
    postgres(folder, version) {
      script(`${folder}/initdb`, '');
      return script(`${folder}/postgres`, `echo "postgres (PostgreSQL) ${version}"`);
    },
    env: {
      PATH: process.env.PATH,
      STEADFETCH_SEARCH_PATH: `${root}/bin`,
      STEADFETCH_PROGRAMS_DIR: `${root}/programs`,
      STEADFETCH_DATA_DIR: `${root}/data`,
    },
  };
}

test('programs that are too old are passed over, and Valkey stands in for Redis', () => {
  const { env, redis, postgres } = machine();
  redis('bin/redis-server', '6.0.16');
  postgres('bin', '13.9');
  expect(findPrograms(env)).toEqual({ redis: null, postgres: null, chromium: null });
  const valkey = redis('bin/valkey-server', '10.0.1');
  const newer = postgres('programs/postgres/bin', '17.2');
  expect(findPrograms(env)).toMatchObject({ redis: { path: valkey }, postgres: { path: newer, version: '17.2' } });
});

test('existing data chooses the version of Postgres', () => {
  const { env, root, postgres } = machine();
  postgres('bin', '17.2');
  postgres('programs/postgres-14/bin', '14.1');
  fs.mkdirSync(`${root}/data/servers/postgres`, { recursive: true });
  fs.writeFileSync(`${root}/data/servers/postgres/PG_VERSION`, '14\n');
  expect(findPrograms(env).postgres.version).toBe('14.1');
});

test('STEADFETCH_CHROMIUM wins, and a wrong one is not replaced in silence', async () => {
  const { env, script, say } = machine();
  const [onPath, chosen] = [script('bin/chromium', ''), script('my browser', '')];
  expect(findChromium(env)).toBe(onPath);
  expect(findChromium({ ...env, STEADFETCH_CHROMIUM: chosen })).toBe(chosen);
  const wrong = { ...env, STEADFETCH_CHROMIUM: `${chosen}-2` };
  await expect(setup(wrong, { browser: true, say })).rejects.toThrow(/STEADFETCH_CHROMIUM/);
});

test('only what is missing is installed, from conda-forge alone, and the second time nothing is said', async () => {
  const { env, root, script, redis, postgres, say, said } = machine();
  postgres('bin', '16.1');
  redis('package/bin/redis-server', '8.2.0');
  script('bin/micromamba', `echo "$@" >> "${root}/calls"; mkdir -p "${root}/programs"; cp -R "${root}/package" "$5"`);
  expect((await setup(env, { say })).redis).toEqual({
    path: `${root}/programs/redis/bin/redis-server`,
    version: '8.2.0',
  });
  expect(said.splice(0)[0]).toMatch(/^Installing Redis .* from conda-forge$/);
  await setup(env, { say });
  expect(said).toEqual([]);
  expect(fs.readFileSync(`${root}/calls`, 'utf8')).toMatch(
    /^.* --override-channels --channel conda-forge redis-server\S*\n$/,
  );
});

test('when no installer succeeds, the error has the command to run', async () => {
  const { env, script, say } = machine();
  await expect(setup(env, { say })).rejects.toThrow(/cannot install Redis .* and Postgres .*micromamba/);
  script('bin/apt-get', 'exit 100');
  await expect(setup(env, { browser: true, say })).rejects.toThrow(
    /run: .*apt-get update && .*apt-get install .*redis-server postgresql chromium$/,
  );
});

test("where apt's Redis is too old, as on Ubuntu 22.04, conda-forge's is taken or asked for", async () => {
  const { env, root, script, redis, postgres, say } = machine();
  postgres('bin', '14.9');
  script('bin/apt-cache', 'printf "redis-server:\\n  Installed: (none)\\n  Candidate: 5:6.0.16-1ubuntu1\\n"');
  script('bin/apt-get', `touch "${root}/apt-ran"`);
  await expect(setup(env, { say })).rejects.toThrow(/apt has only redis 6\.0\.16, so install micromamba/);

  redis('package/bin/redis-server', '8.2.0');
  script('bin/micromamba', `mkdir -p "${root}/programs"; cp -R "${root}/package" "$5"`);
  expect((await setup(env, { say })).redis.version).toBe('8.2.0');
  expect(fs.existsSync(`${root}/apt-ran`)).toBe(false);
});

test('with servers from the environment, none are installed', async () => {
  const { env, say, said } = machine();
  const programs = await setup(
    { ...env, REDIS_URL: 'redis://cache.test', DATABASE_URL: 'postgres://db.test' },
    { say },
  );
  expect([programs.redis, programs.postgres, said]).toEqual([null, null, []]);
});

import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { folder } from '../../../packages/sdk/test/harness.ts';
import { terminal } from './cli.ts';

test('setup installs what is missing and lists what is there, and wants Chromium only with --browser', async () => {
  // The only programs and installers of this machine are these scripts.
  const file = folder();
  const script = (name, body) => {
    fs.mkdirSync(path.dirname(file(name)), { recursive: true });
    fs.writeFileSync(file(name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  };
  // Under root, Postgres is tried as another user.
  fs.chmodSync(file('.'), 0o755);
  script('bin/initdb', '');
  script('bin/postgres', 'echo "postgres (PostgreSQL) 16.1"');
  script('package/bin/redis-server', 'echo "Server v=8.2.0 sha=0"');
  script('bin/micromamba', `mkdir -p "${file('programs')}"; cp -R "${file('package')}" "$5"`);
  const { run, json } = terminal({ STEADFETCH_SEARCH_PATH: file('bin'), STEADFETCH_PROGRAMS_DIR: file('programs') });

  expect(await json('setup')).toMatchObject({
    code: 0,
    json: {
      redis: { version: '8.2.0', path: file('programs/redis/bin/redis-server') },
      postgres: { version: '16.1' },
      chromium: null,
    },
    stderr: expect.stringMatching(/^Installing Redis .* from conda-forge/),
  });
  expect(await run('setup --browser')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('cannot install Chromium'),
  });
  script('bin/chromium', 'echo "Chromium 130.0.1"');
  expect(await run('setup --browser')).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^redis +8\.2\.0 .*\npostgres +16\.1 .*\nchromium +130\.0\.1 /),
    stderr: '',
  });
});

import { freshServices } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { terminal } from './cli.ts';

test('doctor passes sound services, and fails with a fix for what --policy needs and lacks', async () => {
  const { env } = await freshServices();
  const { run, json, write } = terminal({ ...env, STEADFETCH_CHROMIUM: '/no/such/chromium' });
  const sound = await json('doctor');
  expect(sound).toMatchObject({ code: 0, json: { ok: true } });
  for (const name of ['redis', 'postgres', 'variables'])
    expect(sound.json.checks).toContainEqual(expect.objectContaining({ name, state: 'ok' }));

  write('p.yaml', 'defaults: { render: true, headers: { x-key: "${SHOP_KEY}" } }\n');
  const lacking = await run('doctor --policy p.yaml');
  expect(lacking.code).toBe(3);
  expect(lacking.stdout).toMatch(/^FAIL +variables +not set: SHOP_KEY\n +fix: /m);
  expect(lacking.stdout).toMatch(/^FAIL +browser .*\n +fix: .*STEADFETCH_CHROMIUM/m);
});

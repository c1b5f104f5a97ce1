import fs from 'node:fs';
import { freshServices, startOrigin, until } from '@steadfetch/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, folder, quick, start } from '../../../packages/sdk/test/harness.ts';
import { jsonLines, terminal } from './cli.ts';

/** Waits for a line of the log, and gives its fields. */
async function logged({ output }, message) {
  const line = () =>
    output.stderr
      .split('\n')
      .slice(0, -1)
      .find((each) => each.includes(message));
  await eventually(() => line() ?? output.stderr.split('\n')).toBeTypeOf('string');
  return JSON.parse(line());
}

async function get(url, headers = {}) {
  const response = await fetch(url, { headers: { connection: 'close', ...headers } });
  return { status: response.status, text: await response.text() };
}

test('dashboard listens where it is told, asks for its token, and fetches nothing itself', async () => {
  const { env, steadfetch } = await start();
  const site = await startOrigin();
  await steadfetch.enqueue(site.urls(2), { run: 'monday', policy: quick() });
  const serving = terminal({ ...env, STEADFETCH_TOKEN: 'sesame' }).launch('dashboard --host 127.0.0.2 --port 0');
  const { url } = await logged(serving, 'dashboard ready');
  expect(url).toMatch(/^http:\/\/127\.0\.0\.2:\d+$/);

  const token = { authorization: 'Bearer sesame' };
  expect((await get(`${url}/healthz`)).status).toBe(200);
  for (const path of ['/', '/queues', '/metrics', '/api/openapi.json']) {
    expect((await get(url + path)).status, path).toBe(401);
    expect((await get(url + path, token)).status, path).toBe(200);
  }
  expect(JSON.parse((await get(`${url}/api/runs/monday`, token)).text)).toMatchObject({ pending: 2, workers: 0 });
  serving.child.kill('SIGTERM');
  expect(await serving.ended).toMatchObject({ code: 0, stdout: '' });
  expect(site.wire().connections).toBe(0);
});

test('dashboard is exit 2 on a port that is taken, and beyond loopback with no token', async () => {
  const { env } = await freshServices();
  const taken = await startOrigin();
  expect(await terminal(env).run(`dashboard --port ${taken.port}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`cannot listen on 127.0.0.1 port ${taken.port}`),
  });
  // With one service unnamed it could not start, even if it let this address pass.
  expect(await terminal({ REDIS_URL: env.REDIS_URL }).run('dashboard --host 0.0.0.0 --port 0')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('STEADFETCH_TOKEN'),
  });
});

test('up runs private servers, a worker and the dashboard, and other commands find them', async () => {
  const data = folder()('data');
  const sockets = () => fs.readdirSync(`${data}/servers`, { withFileTypes: true }).filter((file) => file.isSocket());
  // The servers outlive their last command by a moment, and their folder must outlive them.
  onTestFinished(async () => void (await until('the private servers to stop', () => sockets().length === 0, 90)));
  const { launch, json } = terminal({ STEADFETCH_DATA_DIR: data });
  const site = await startOrigin(() => ({ delayMs: 30 }));
  const serving = launch('up --port 0 --concurrency 1');
  const { url } = await logged(serving, 'dashboard ready');
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  await logged(serving, 'worker ready');

  expect(await json('enqueue - --run r --allow-private --wait', site.urls(8).join('\n'))).toMatchObject({
    code: 0,
    json: { state: 'done', ok: 8 },
  });
  expect(site.peak).toBe(1);
  const file = `${data}/dashboard-token`;
  const token = fs.readFileSync(file, 'utf8');
  const headers = { authorization: `Bearer ${token}` };
  expect([fs.statSync(file).mode & 0o777, (await get(`${url}/api/runs/r`)).status]).toEqual([0o600, 401]);
  expect(JSON.parse((await get(`${url}/api/runs/r`, headers)).text)).toMatchObject({ ok: 8 });
  await eventually(async () => (await get(`${url}/metrics`, headers)).text).toMatch(
    /^steadfetch_attempts_total.*stored.* 8$/m,
  );
  serving.child.kill('SIGINT');
  expect(await serving.ended).toMatchObject({ code: 0, stdout: `Open the dashboard: ${url}/?token=${token}\n` });
  expect(serving.output.stderr).not.toContain(token);
});

test('worker --port serves its health and metrics, and LOG_LEVEL=debug logs each attempt', async () => {
  const { env, steadfetch } = await start();
  const site = await startOrigin();
  const working = terminal({ ...env, LOG_LEVEL: 'debug' }).launch('worker --host 127.0.0.2 --port 0');
  const { url } = await logged(working, 'worker ready');
  expect(url).toMatch(/^http:\/\/127\.0\.0\.2:\d+$/);
  await (await steadfetch.enqueue(site.urls(2), { policy: quick() })).wait();

  await eventually(() => get(`${url}/healthz`)).toMatchObject({ status: 200 });
  await eventually(async () => (await get(`${url}/metrics`)).text).toMatch(/^steadfetch_attempts_total.*stored.* 2$/m);
  working.child.kill('SIGTERM');
  const { code, stderr } = await working.ended;
  expect(code).toBe(0);
  const attempts = jsonLines(stderr).filter(({ level, decision }) => level === 'debug' && decision === 'stored');
  expect(attempts).toHaveLength(2);
});

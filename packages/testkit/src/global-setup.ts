// One Postgres and one build for a whole run of vitest. Each is made when the first test asks, so other tests pay nothing.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    /** Answers GET /postgres with the URL of the shared Postgres, and GET /build once dist/ is up to date. */
    setupServer: string;
  }
}

interface SharedPostgres {
  url: string;
  stop(): Promise<unknown>;
}

const IMAGE = 'postgres:17-alpine';
const ENGINE_TIMEOUT_MS = 5000;
const ENGINE_SOCKETS = [
  '/var/run/docker.sock',
  `${os.homedir()}/.docker/run/docker.sock`,
  `/run/user/${process.getuid?.()}/docker.sock`,
];
/** This server is never crashed, so it can trade durability for speed. */
const SETTINGS = { fsync: 'off', full_page_writes: 'off', max_connections: '400' };

/** testcontainers would wait for ever on a dead DOCKER_HOST, and a `docker` client on PATH proves no engine. */
async function engineAnswers(): Promise<boolean> {
  if (process.env.STEADFETCH_TEST_SERVERS === 'local') return false;
  if (!process.env.DOCKER_HOST && !ENGINE_SOCKETS.some((socket) => fs.existsSync(socket))) return false;
  const { getContainerRuntimeClient } = await import('testcontainers');
  const answer = getContainerRuntimeClient().then(
    () => true,
    () => false,
  );
  return Promise.race([answer, sleep(ENGINE_TIMEOUT_MS, false, { ref: false })]);
}

async function inContainer(): Promise<SharedPostgres> {
  console.error(`Postgres for the tests: ${IMAGE}, through testcontainers`);
  const { GenericContainer, Wait } = await import('testcontainers');
  const password = crypto.randomUUID();
  const container = await new GenericContainer(IMAGE)
    .withEnvironment({ POSTGRES_PASSWORD: password, POSTGRES_INITDB_ARGS: '-E UTF8 --no-locale' })
    .withCommand(Object.entries(SETTINGS).flatMap(([name, value]) => ['-c', `${name}=${value}`]))
    .withExposedPorts(5432)
    // The image starts the server once to set it up, and then for good.
    .withWaitStrategy(Wait.forLogMessage(/ready to accept connections/, 2))
    .start();
  const url = `postgres://postgres:${password}@${container.getHost()}:${container.getMappedPort(5432)}/postgres`;
  return { url, stop: () => container.stop() };
}

async function fromLocalPrograms(): Promise<SharedPostgres> {
  console.error('Postgres for the tests: the local programs, with no container engine');
  const { startPostgres } = await import('./servers.ts');
  return startPostgres(SETTINGS);
}

export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  let postgres: Promise<SharedPostgres> | undefined;
  let build: Promise<unknown> | undefined;
  project.onTestsRerun(() => {
    build = undefined;
  });
  const provide = async (path?: string): Promise<string> => {
    if (path === '/build') {
      build ??= promisify(execFile)(process.execPath, ['infra/scripts/build.mjs'], { cwd: project.config.root });
      return build.then(() => '');
    }
    postgres ??= engineAnswers().then((answers) => (answers ? inContainer() : fromLocalPrograms()));
    return (await postgres).url;
  };
  const server = http.createServer((request, response) => {
    response.setHeader('connection', 'close');
    provide(request.url).then(
      (answer) => response.end(answer),
      (error: unknown) => response.writeHead(500).end(String(error)),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  project.provide('setupServer', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  return async () => {
    server.close();
    await (await postgres?.catch(() => undefined))?.stop();
  };
}

import { once } from 'node:events';
import { jsonLog } from '@steadfetch/admin';
import type { Address } from '@steadfetch/dashboard';
import type { Worker, WorkOptions } from '@steadfetch/sdk';
import type { Client } from '@steadfetch/sdk/client';
import { storedToken } from '@steadfetch/services';
import type { Command } from 'commander';
import { concurrencyOption, example, hooksOption, wholeNumber } from '../options.ts';
import { connected, interruption } from '../session.ts';

type WorkFlags = Pick<WorkOptions, 'concurrency' | 'hooks'>;

const DASHBOARD_PORT = 7700;
const portNumber = wholeNumber(0, 65_535);

/** Fastify and the board are slow to load, and most commands need neither. */
const loadDashboard = (): Promise<typeof import('@steadfetch/dashboard')> => import('@steadfetch/dashboard');

const stopped = async (signal: AbortSignal): Promise<unknown> => signal.aborted || once(signal, 'abort');

/** Starts a worker, and resolves on the signal. It rejects if another release upgrades the database first. */
function workUntil(
  signal: AbortSignal,
  client: Client,
  options: WorkOptions,
  onReady: (worker: Worker) => void,
): Promise<Worker> {
  return new Promise((resolve, reject) => {
    client.work({ ...options, onOutdated: reject }).then(async (running) => {
      onReady(running);
      await stopped(signal);
      resolve(running);
    }, reject);
  });
}

async function worker({ concurrency, hooks, host, port }: WorkFlags & { host: string; port?: number }): Promise<void> {
  const log = await jsonLog(process.env, 'info');
  let insist = (): void => {};
  const signal = interruption(() => insist());
  await connected(async (client) => {
    insist = () => void client.close(0);
    const monitor = port === undefined ? undefined : new (await loadDashboard()).WorkerMonitor();
    const server = await monitor?.serve(client, { host, port: port ?? 0 });
    try {
      const running = await workUntil(
        signal,
        client,
        { concurrency, hooks, onAttempt: monitor?.onAttempt },
        (ready) => {
          if (monitor) monitor.worker = ready;
          log.info({ url: server?.url }, 'worker ready');
        },
      );
      log.info({ busy: running.health.busy }, 'worker stopping');
      await client.close();
    } finally {
      await server?.close();
    }
  }, log);
  log.info({}, 'worker stopped');
}

async function dashboard({ concurrency, hooks, ...address }: Address & WorkFlags, working: boolean): Promise<void> {
  const { checkAddress, serveDashboard, WorkerMonitor } = await loadDashboard();
  const given = process.env.STEADFETCH_TOKEN;
  checkAddress(address, given);
  const log = await jsonLog(process.env, 'info');
  let insist = (): void => {};
  const signal = interruption(() => insist());
  await connected(async (viewer) => {
    const monitor = working ? new WorkerMonitor() : undefined;
    const token = given || storedToken(process.env);
    const server = await serveDashboard(viewer, address, token, monitor);
    try {
      // The link goes to stdout, so that the log holds no credential.
      if (!given) process.stdout.write(`Open the dashboard: ${server.url}/?token=${encodeURIComponent(token)}\n`);
      log.info({ url: server.url }, 'dashboard ready');
      if (!monitor) return void (await stopped(signal));
      // The worker has connections of its own, so that no slow page holds up a commit.
      await connected(async (client) => {
        insist = () => void client.close(0);
        await workUntil(signal, client, { concurrency, hooks, onAttempt: monitor.onAttempt }, (ready) => {
          monitor.worker = ready;
          log.info({}, 'worker ready');
        });
      }, log);
    } finally {
      await server.close();
    }
  }, log);
}

const withAddress = (command: Command): Command =>
  command
    .option('--host <address>', 'the address to listen on; any but loopback needs STEADFETCH_TOKEN', '127.0.0.1')
    .option('--port <n>', 'the port; 0 takes a free one', portNumber, DASHBOARD_PORT);

export function serveCommands(program: Command): void {
  const working = program
    .command('worker')
    .summary('fetch the URLs of every enqueued run')
    .description(
      'Fetches the URLs of every enqueued run until it is stopped. ' +
        'On SIGTERM it finishes the requests in flight, gives back what is unfinished after 25 seconds, and exits 0.',
    )
    .addOption(concurrencyOption())
    .addOption(hooksOption())
    .option('--port <n>', 'serve /healthz and /metrics on this port, with no token', portNumber)
    .option('--host <address>', 'the address that --port listens on', '0.0.0.0')
    .action(worker);
  example(working, 'worker', 'worker --port 9464');

  const showing = withAddress(program.command('dashboard'))
    .summary('serve the dashboard and the HTTP API')
    .description('Serves the dashboard, the HTTP API and /metrics.')
    .action((flags) => dashboard(flags, false));
  example(showing, 'dashboard');

  const all = withAddress(program.command('up'))
    .summary('run a worker and the dashboard in one process')
    .description('Runs a worker and the dashboard in one process, until it is stopped.')
    .addOption(concurrencyOption())
    .addOption(hooksOption())
    .action((flags) => dashboard(flags, true));
  example(all, 'up');
}

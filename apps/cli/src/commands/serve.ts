import { once } from 'node:events';
import { jsonLog } from '@steadfetch/sdk';
import type { Command } from 'commander';
import { concurrencyOption, example } from '../options.ts';
import { connected, interruption } from '../session.ts';

async function worker({ concurrency }: { concurrency?: number }): Promise<void> {
  const log = await jsonLog(process.env, 'info');
  let insist = (): void => {};
  const signal = interruption(() => insist());
  await connected(async (client) => {
    insist = () => void client.close(0);
    const running = await client.work({ concurrency });
    log.info({}, 'worker ready');
    if (!signal.aborted) await once(signal, 'abort');
    log.info({ busy: running.health.busy }, 'worker stopping');
  }, log);
  log.info({}, 'worker stopped');
}

export function serveCommands(program: Command): void {
  const working = program
    .command('worker')
    .description('work on every enqueued run, until SIGTERM')
    .addOption(concurrencyOption())
    .action(worker);
  example(working, 'worker');
}

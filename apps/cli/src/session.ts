import { Context, jsonLog } from '@steadfetch/admin';
import type { Log } from '@steadfetch/core';
import { Client } from '@steadfetch/sdk/client';
import { say } from './print.ts';

/** npm passes a terminal's Ctrl-C on, so that one key press arrives twice. */
const ECHO_MS = 500;

function inWords(fields: object, message: string): void {
  const { cause } = fields as { cause?: string };
  // The summary says that, and why.
  if (message !== 'the run is blocked') say(cause ? `${message}: ${cause}` : message);
}

/** Events for a person, unless `LOG_LEVEL` asks for the log itself. */
const humanLog = (): Promise<Log> | Log =>
  process.env.LOG_LEVEL
    ? jsonLog(process.env, 'info')
    : { debug: () => {}, info: inWords, warn: inWords, error: inWords };

/** Runs a command with a connection, and closes that whatever happens. */
export async function connected<T>(use: (client: Client) => Promise<T>, log?: Log): Promise<T> {
  const client = new Client(await Context.open({ log: log ?? (await humanLog()) }));
  try {
    return await use(client);
  } finally {
    await client.close();
  }
}

/** Aborts on SIGINT or SIGTERM, and calls `insist` if another follows. */
export function interruption(insist: () => void): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  const onSignal = (): void => {
    if (controller.signal.aborted && performance.now() - firstAt > ECHO_MS) insist();
    firstAt ||= performance.now();
    controller.abort();
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  return controller.signal;
}

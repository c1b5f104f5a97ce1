import { setTimeout as sleep } from 'node:timers/promises';
import type { Server } from './server.ts';

const RETRY_MS = 1000;

export interface Supervised {
  /** Waits for the start that is under way, if there is one. Gives the reason why it failed, or null. */
  failure(): Promise<string | null>;
  /** Resolves when `signal` has been aborted and the server has stopped. */
  stopped: Promise<void>;
}

/** Starts a server, and starts it again whenever it ends. `start` must tie the server's life to `signal`. */
export function supervise(name: string, start: () => Promise<Server>, signal: AbortSignal): Supervised {
  let starting = start();
  const run = async (): Promise<void> => {
    while (!signal.aborted) {
      await starting.then(
        (server) => server.exited,
        () => sleep(RETRY_MS, undefined, { signal }).catch(() => {}),
      );
      if (!signal.aborted) starting = start();
    }
  };
  return {
    failure: () =>
      starting.then(
        () => null,
        (error: Error) => `the private ${name} did not start: ${error.message}`,
      ),
    stopped: run(),
  };
}

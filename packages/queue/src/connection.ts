import { redisOptions } from '@steadfetch/core';
import { type Command, Redis } from 'ioredis';

/**
 * Sends all the commands of one turn of the event loop in one write. ioredis's auto-pipelining does that too, but
 * copies each of BullMQ's scripts into every pipeline, which costs more than it saves.
 */
class CorkedRedis extends Redis {
  #corked = false;

  override sendCommand(command: Command, ...rest: Parameters<Redis['sendCommand']>[1][]): unknown {
    const { stream } = this;
    if (!this.#corked && this.status === 'ready') {
      this.#corked = true;
      stream.cork();
      setImmediate(() => {
        this.#corked = false;
        stream.uncork();
      });
    }
    return super.sendCommand(command, ...rest);
  }
}

/** BullMQ requires that commands wait through an outage. Errors are ignored here, because the gate reports the outage. */
export function connectionTo(url: string): Redis {
  const connection = new CorkedRedis({
    maxRetriesPerRequest: null,
    keepAlive: 10_000,
    disconnectTimeout: 100,
    retryStrategy: () => 200,
    reconnectOnError: (error) => error.message.includes('READONLY'),
    ...redisOptions(url),
  });
  // Every queue and consumer adds listeners to it, which would set off Node's warning of a leak.
  return connection.setMaxListeners(0).on('error', () => {});
}

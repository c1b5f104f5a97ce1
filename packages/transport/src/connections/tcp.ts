import { once } from 'node:events';
import net from 'node:net';
import { waitUpTo } from '../timing/clock.ts';

/**
 * Connects to whichever of a host's addresses answers first (RFC 8305). The next is dialled once the one before has
 * failed, or has been silent for `delayMs`. Node's `autoSelectFamily` would give up on the silent one at that moment,
 * and so lose a host that is only slow, or that answered while the event loop was blocked.
 */
export class TcpRace {
  /** Rejects with the first address's error if all fail. */
  readonly socket: Promise<net.Socket>;
  readonly #sockets = new Set<net.Socket>();
  #ended = false;

  constructor(addresses: string[], port: number, delayMs: number) {
    this.socket = this.#run(addresses, port, delayMs);
  }

  /** Closes every socket but the one that is kept, and dials no more. */
  end(kept?: net.Socket): void {
    this.#ended = true;
    for (const socket of this.#sockets) if (socket !== kept) socket.destroy();
  }

  async #run(addresses: string[], port: number, delayMs: number): Promise<net.Socket> {
    const attempts: Promise<net.Socket>[] = [];
    for (const host of addresses) {
      const last = attempts.at(-1);
      const early = last && (await waitUpTo(delayMs, Promise.race([Promise.any(attempts), last])).catch(() => null));
      if (early) return early;
      if (this.#ended) break;
      const socket = net.connect({ host, port, noDelay: true }).on('error', () => {});
      this.#sockets.add(socket);
      attempts.push(once(socket, 'connect').then(() => socket));
    }
    return Promise.any(attempts).catch(({ errors }: AggregateError) => Promise.reject(errors[0]));
  }
}

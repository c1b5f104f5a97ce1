import type { Socket } from 'node:net';
import { Client } from 'undici';
import { type Handler, type HttpClient, MAX_IDLE_MS, type Message } from './client.ts';
import { MAX_HEAD_BYTES, Normaliser } from './normaliser.ts';

const CLOSED = new Error('the connection is closed');

/** HTTP/1.1 by undici. Its Client never gets a second socket, so bytes and reuse are counted exactly. */
export class Http1Client implements HttpClient {
  readonly version = 1;
  readonly #normaliser = new Normaliser();
  readonly #client: Client;

  constructor(socket: Socket, idleMs: number) {
    this.#normalise(socket);
    let unused: Socket | undefined = socket;
    // The origin is a placeholder: the socket is already open, and each request has its own Host.
    this.#client = new Client('http://connection', {
      maxHeaderSize: MAX_HEAD_BYTES,
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: idleMs,
      keepAliveMaxTimeout: MAX_IDLE_MS,
      keepAliveTimeoutThreshold: 1000,
      connect: (_, callback) => {
        const given = unused;
        unused = undefined;
        // undici stalls if it is called back synchronously.
        queueMicrotask(() => (given ? callback(null, given) : callback(CLOSED, null)));
      },
    });
  }

  get reusable(): boolean {
    return !this.#normaliser.repaired;
  }

  dispatch(message: Message, handler: Handler): void {
    this.#normaliser.expectResponse();
    this.#client.dispatch(message, handler);
  }

  close(): void {
    this.#client.destroy(CLOSED, () => {});
  }

  /** A socket hands what it reads to its own `push`. Filtering there spares every request a second stream. */
  #normalise(socket: Socket): void {
    const push = socket.push.bind(socket);
    socket.push = (arrived: Buffer | null): boolean => {
      const bytes = arrived ? this.#normaliser.write(arrived) : this.#normaliser.end();
      const wantsMore = bytes.length === 0 || push(bytes);
      return arrived ? wantsMore : push(null);
    };
  }
}

import type { Socket } from 'node:net';
import { Client, type Dispatcher } from 'undici';
import type { ProxyAddress } from './proxy-address.ts';

const MAX_HEADER_BYTES = 256 * 1024;
const IDLE_MS = 10_000;
/** On a gateway a new connection may be a new exit, so a session's is kept for longer. */
const SESSION_IDLE_MS = 120_000;
const CLOSED = new Error('the connection is closed');

const ignore = (): void => {};

export interface Traffic {
  bytesSent: number;
  bytesReceived: number;
}

/** One TCP connection, from before it opens. Its undici Client never gets another, so bytes and reuse are exact. */
export class Connection {
  requests = 0;
  /** The outermost layer, which carries HTTP. */
  socket: Socket | undefined;
  #tcp: Socket | undefined;
  #client: Client | undefined;
  #sent = 0;
  #received = 0;

  constructor(
    /** Connections with one key can stand in for each other. */
    readonly key: string,
    readonly sessionId: string | undefined,
    /** With `{session}` filled in. */
    readonly proxy: ProxyAddress | undefined,
  ) {}

  get open(): boolean {
    return this.socket?.destroyed === false;
  }

  /** Adds a layer: TCP first, then TLS. */
  layer<S extends Socket>(socket: S): S {
    this.#tcp ??= socket;
    this.socket = socket.on('error', ignore);
    return socket;
  }

  dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): void {
    this.requests++;
    this.#client ??= this.#createClient();
    this.#client.dispatch(options, handler);
  }

  /** Adds the bytes that have crossed the wire since the last call. */
  tally(traffic: Traffic): void {
    const sent = this.#tcp?.bytesWritten ?? 0;
    const received = this.#tcp?.bytesRead ?? 0;
    traffic.bytesSent += sent - this.#sent;
    traffic.bytesReceived += received - this.#received;
    this.#sent = sent;
    this.#received = received;
  }

  close(): void {
    this.#client?.destroy(CLOSED, ignore);
    this.socket?.destroy();
  }

  #createClient(): Client {
    let unused = this.socket;
    // The origin is a placeholder: the socket is made here, and each request has its own Host.
    return new Client('http://connection', {
      maxHeaderSize: MAX_HEADER_BYTES,
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: this.sessionId ? SESSION_IDLE_MS : IDLE_MS,
      keepAliveMaxTimeout: SESSION_IDLE_MS,
      keepAliveTimeoutThreshold: 1000,
      connect: (_, callback) => {
        const socket = unused;
        unused = undefined;
        // undici stalls if it is called back synchronously.
        queueMicrotask(() => (socket ? callback(null, socket) : callback(CLOSED, null)));
      },
    });
  }
}

import type { Socket } from 'node:net';
import { type Handler, type HttpClient, MAX_IDLE_MS, type Message } from '../http/client.ts';
import { Http1Client } from '../http/http1.ts';
import { Http2Client } from '../http/http2.ts';
import type { ProxyAddress } from '../routes/proxy-address.ts';
import type { Handshake } from '../tls/handshake.ts';

const IDLE_MS = 10_000;

const ignore = (): void => {};

export interface Traffic {
  bytesSent: number;
  bytesReceived: number;
}

/** One TCP connection, from before it opens. It carries one request at a time. */
export class Connection {
  requests = 0;
  /** The outermost layer, which carries HTTP. */
  socket: Socket | undefined;
  /** The TLS handshake with the target, once it has begun. */
  handshake: Handshake | undefined;
  #tcp: Socket | undefined;
  #client: HttpClient | undefined;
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
    return this.socket?.destroyed === false && this.#client?.reusable !== false;
  }

  get isHttp2(): boolean {
    return this.#client ? this.#client.version === 2 : this.handshake?.protocol === 'h2';
  }

  /** Adds a layer: TCP first, then TLS. */
  layer<S extends Socket>(socket: S): S {
    this.#tcp ??= socket;
    this.socket = socket.on('error', ignore);
    return socket;
  }

  dispatch(message: Message, handler: Handler): void {
    this.requests++;
    // On a gateway a new connection may be a new exit, so a session's is kept for longer.
    const idleMs = this.sessionId ? MAX_IDLE_MS : IDLE_MS;
    this.#client ??= new (this.isHttp2 ? Http2Client : Http1Client)(this.socket as Socket, idleMs);
    this.#client.dispatch(message, handler);
  }

  /** Adds the bytes that have crossed the wire since the last call. */
  addTrafficTo(traffic: Traffic): void {
    const sent = this.#tcp?.bytesWritten ?? 0;
    const received = this.#tcp?.bytesRead ?? 0;
    traffic.bytesSent += sent - this.#sent;
    traffic.bytesReceived += received - this.#received;
    this.#sent = sent;
    this.#received = received;
  }

  close(): void {
    this.#client?.close();
    this.socket?.destroy();
  }
}

import type { Connection } from './connection.ts';

const MAX_IDLE = 1024;

/** Idle connections. Nothing is kept for an origin that has none. */
export class ConnectionPool {
  readonly #byKey = new Map<string, Connection[]>();
  /** Oldest first. */
  readonly #idle = new Set<Connection>();

  /** The one used last, so that those which are not needed time out. */
  take(key: string): Connection | undefined {
    for (;;) {
      const connection = this.#byKey.get(key)?.at(-1);
      if (!connection) return undefined;
      this.#forget(connection);
      if (connection.open) return connection;
    }
  }

  put(connection: Connection): void {
    if (connection.requests === 1) connection.socket?.once('close', () => this.#forget(connection));
    const peers = this.#byKey.get(connection.key);
    if (peers) peers.push(connection);
    else this.#byKey.set(connection.key, [connection]);
    this.#idle.add(connection);
    if (this.#idle.size <= MAX_IDLE) return;
    const [oldest] = this.#idle;
    if (oldest) this.#close(oldest);
  }

  /** Closes the idle connections of one session, or all of them. */
  drop(sessionId?: string): void {
    for (const connection of this.#idle) {
      if (sessionId === undefined || connection.sessionId === sessionId) this.#close(connection);
    }
  }

  #close(connection: Connection): void {
    this.#forget(connection);
    connection.close();
  }

  #forget(connection: Connection): void {
    if (!this.#idle.delete(connection)) return;
    const peers = this.#byKey.get(connection.key) ?? [];
    peers.splice(peers.lastIndexOf(connection), 1);
    if (peers.length === 0) this.#byKey.delete(connection.key);
  }
}

// What a command and the keeper agree on. Paths are relative to the servers' folder.

export const CLUSTER = 'postgres';
export const LOG = 'servers.log';
export const REDIS_SOCKET = 'redis.sock';
/** Only a part of the socket's name: the private Postgres opens no port. */
export const POSTGRES_PORT = 5432;
export const POSTGRES_SOCKET = `${CLUSTER}/.s.PGSQL.${POSTGRES_PORT}`;

/** The keeper's argument, as JSON. */
export interface ServerPaths {
  redis: string;
  postgres: string;
}

/** The one line that the keeper sends to a command, once both servers answer or one has failed to start. */
export interface Greeting {
  error: string | null;
}

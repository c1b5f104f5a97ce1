import type { AllowPrivate, Headers, Reply, Settings, Timeouts, TlsSettings } from '@steadfetch/core';
import type { Download } from './body/download.ts';
import type { Exit } from './routes/routes.ts';

export interface Request {
  url: URL;
  method: string;
  /** By lower-case name. `accept-encoding` is added if it is absent. */
  headers: Record<string, string>;
  body?: string | Buffer;
  exit: Exit;
  /** Fills `{session}`, and gives the session connections of its own. Without it, each connection gets a fresh id. */
  sessionId?: string;
  /** Goes on a new connection. */
  fresh?: boolean;
  /** May be sent again at once if a reused connection closes before any byte. Any other goes on a new connection. */
  repeatable: boolean;
  timeouts: Timeouts;
  /** The target's settings. The built-in ones apply where these are absent. */
  tls?: TlsSettings;
  http2?: Settings['http2'];
  maxBodyBytes: number;
  /** `truncate` keeps the first `maxBodyBytes`; `head` does not download a 2xx body. */
  read: 'whole' | 'truncate' | 'head';
  /** Takes a successful answer's body. If it holds the start of this URL's already, only the rest is asked for. */
  download?: Download;
  allowPrivate: AllowPrivate;
  /** `send` rejects with its reason, at once. */
  signal?: AbortSignal;
  /** Told the size of each decoded piece that is kept. While its promise is pending, reading and the time-outs pause. */
  hold?: (bytes: number) => Promise<void> | undefined;
  /** Gives the status that the answer is read and returned with. A scraping API may put the target's in a header. */
  statusOf?: (status: number, headers: Headers) => number;
}

export interface Exchange {
  outcome: Reply;
  /** At the socket: handshakes, tunnels and failures included. */
  bytesSent: number;
  bytesReceived: number;
  durationMs: number;
  cost: number;
}

/** The exchange of a request that was refused before it cost anything. */
export const unsent = (outcome: Reply): Exchange => ({
  outcome,
  bytesSent: 0,
  bytesReceived: 0,
  durationMs: 0,
  cost: 0,
});

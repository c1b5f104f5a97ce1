/** Response headers by lower-case name. Values are Latin-1, as on the wire; a repeated header is an array. */
export type Headers = Record<string, string | string[] | undefined>;

/** A body's bytes as they came, under one content coding. */
export interface EncodedBody {
  coding: 'gzip' | 'br';
  bytes: Buffer;
}

/** The largest body that is ever held in memory. A larger one needs an archive. */
export const MOST_BYTES_IN_MEMORY = 256 << 20;

/** A body that is too large for memory, and lies in a temporary file. */
export interface LargeBody {
  size: number;
  /** Its SHA-256, in hex. */
  digest: string;
  /** Its first 64 KiB. */
  start: Buffer;
  chunks(): AsyncIterable<Buffer>;
}

/** The target answered, with any status. */
export interface Answer {
  type: 'answer';
  status: number;
  headers: Headers;
  /** After content codings are undone. */
  body: Buffer;
  /** Stands in the place of `body`, which is then empty. */
  large?: LargeBody;
  /** Where a scraping API that follows redirects itself found the page, if not at the URL that was asked for. */
  url?: string;
}

export type FailureKind =
  /** The target refused the connection. */
  | 'refused'
  /** No connection: it timed out, or there is no route to the address. */
  | 'unreachable'
  /** The connection was reset or closed before any byte of an answer. */
  | 'reset'
  /** No byte of an answer came in time. */
  | 'silent'
  /** An answer began and did not end: closed, reset, too slow, a truncated compressed stream, or a 206. */
  | 'cut_off'
  /** There is no such name, or it has no address. */
  | 'dns'
  /** The resolver failed, refused or stayed silent, so nothing is known of the name. */
  | 'resolver'
  /** The certificate is bad, or the two sides share no protocol. */
  | 'tls'
  | 'bad_response'
  | 'too_large'
  | 'too_many_redirects'
  | 'blocked_address'
  /** This process is at fault: no file descriptors, no memory, a crashed browser. */
  | 'local'
  /** No connection to the proxy or API itself, or it does not speak its protocol. */
  | 'proxy_unreachable'
  /** The proxy hung up or stayed silent while it was asked for a tunnel. */
  | 'proxy_silent'
  /** The proxy says that it cannot reach the target. */
  | 'proxy_no_target'
  /** The proxy will not connect to this target. */
  | 'proxy_refused'
  /** 407, a SOCKS refusal of credentials, or an API's 401 or 402. */
  | 'proxy_auth'
  /** A proxy or an API takes no more requests for this host for now. */
  | 'host_limited'
  /** A proxy or an API takes no more requests for any host for now. */
  | 'route_limited';

/** There is no whole answer from the target. */
export interface Failure {
  type: 'failure';
  kind: FailureKind;
  /** The cause in words, with no credential in it. */
  message: string;
  /** False only where the request cannot have reached the target. */
  sent: boolean;
  /** One of the request's own time-outs ended it. */
  timedOut?: true;
  /** What a proxy or an API answered in the target's place. */
  reply?: Answer;
}

/** What came of a request that was sent. */
export type Reply = Answer | Failure;

export const failure = (kind: FailureKind, message: string, sent: boolean): Failure => ({
  type: 'failure',
  kind,
  message,
  sent,
});

/** The first value of a header. */
export function header(headers: Headers, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value[0] : value;
}

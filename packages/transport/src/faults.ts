import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { type Answer, type Failure, type FailureKind, failure, messageOf } from '@steadfetch/core';
import type { Lookup } from './dns/name-servers.ts';
import { explainTlsError, type TlsFacts } from './tls/explain.ts';

/** Carries a failure that is already translated out of nested steps. It never leaves the package. */
export class TransportError extends Error {
  readonly failure: Failure;

  constructor(kind: FailureKind, message: string, sent = false, reply?: Answer) {
    super(message);
    this.failure = { ...failure(kind, message, sent), ...(reply && { reply }) };
  }
}

const LOCAL = new Set(['EMFILE', 'ENFILE', 'ENOBUFS', 'ENOMEM', 'EADDRNOTAVAIL', 'EADDRINUSE', 'EBUSY']);
const HUNG_UP = new Set(['ECONNRESET', 'EPIPE', 'ECONNABORTED']);

interface SystemError {
  code?: string;
  address?: string;
}

export const codeOf = (error: unknown): string => String((error as SystemError | undefined)?.code ?? '');

/** EADDRNOTAVAIL for an IPv6 address means that there is no IPv6 here, which waiting will not mend. */
const isLocal = (error: unknown): boolean =>
  LOCAL.has(codeOf(error)) && !(codeOf(error) === 'EADDRNOTAVAIL' && (error as SystemError).address?.includes(':'));

const localFailure = (error: unknown, sent: boolean): Failure =>
  failure('local', `this process is short of file descriptors, ports or memory (${codeOf(error)})`, sent);

const tlsFailure = (error: unknown, peer: string, facts: TlsFacts, sent: boolean): Failure =>
  failure('tls', `TLS with ${peer} failed: ${explainTlsError(error, facts)}`, sent);

const RESOLVER_FAULTS: Record<string, string> = {
  ETIMEOUT: 'did not answer',
  ECONNREFUSED: 'cannot be reached',
  EREFUSED: 'refused to answer',
};

/** Translates a look-up that gave no address. */
export function lookupError({ type, code }: Exclude<Lookup, { type: 'found' }>, peer: string): unknown {
  if (type === 'missing') return new TransportError('dns', `the name of ${peer} does not resolve (${code})`);
  try {
    // With no file descriptor left, c-ares says that the server cannot be reached. This finds the real cause.
    closeSync(openSync(devNull, 'r'));
  } catch (error) {
    return error;
  }
  return new TransportError(
    'resolver',
    `the resolver ${RESOLVER_FAULTS[code] ?? 'failed'} for the name of ${peer} (${code})`,
  );
}

export type DialStep = 'lookup' | 'connect' | 'tunnel' | 'handshake';

/** Translates an error from before the request was written. `peer` names the other side. */
export function dialFailure(error: unknown, step: DialStep, peer: string, facts: TlsFacts): Failure {
  if (error instanceof TransportError) return error.failure;
  const code = codeOf(error);
  if (isLocal(error)) return localFailure(error, false);
  if (step === 'lookup') return failure('resolver', `the name of ${peer} was not resolved (${code})`, false);
  if (step === 'tunnel') return failure('proxy_silent', `${peer} hung up when it was asked for a tunnel`, false);
  if (code === 'ECONNREFUSED') return failure('refused', `${peer} refused the connection (${code})`, false);
  if (HUNG_UP.has(code)) return failure('reset', `${peer} closed the connection as it opened (${code})`, false);
  if (step === 'handshake' && code !== 'ETIMEDOUT') return tlsFailure(error, peer, facts, false);
  return failure('unreachable', `${peer} cannot be reached (${code || messageOf(error)})`, false);
}

/** How far an exchange had come. */
export type Stage = 'unsent' | 'sent' | 'head' | 'body';

/** Translates an error on an open connection. */
export function exchangeFailure(error: Error, stage: Stage, peer: string, facts: TlsFacts): Failure {
  const code = codeOf(error);
  const sent = stage !== 'unsent';
  const bad = (why: string): Failure => failure('bad_response', `the answer of ${peer} cannot be read: ${why}`, sent);
  if (isLocal(error)) return localFailure(error, sent);
  if (code === 'UND_ERR_INVALID_ARG' || code === 'INVALID_REQUEST')
    return failure('bad_response', `cannot be sent: ${error.message}`, false);
  if (code === 'REFUSED_STREAM') return failure('reset', `${peer} refused the HTTP/2 stream`, false);
  if (stage === 'body') return failure('cut_off', `${peer} closed the connection before the body's end`, true);
  if (code === 'UND_ERR_HEADERS_OVERFLOW') return bad('its headers are larger than the limit of 256 KiB');
  if (error.name === 'HTTPParserError') return bad(error.message);
  if (code === 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH')
    return bad('its Content-Length is invalid, or it has two that differ');
  if (/^bad (response|upgrade)$/.test(error.message)) return bad('it is a 101 that was not asked for');
  if (stage === 'head') return failure('cut_off', `${peer} closed the connection before the headers' end`, true);
  if (/alert.*(certificate|unknown ca|handshake failure|access denied|decrypt error)/.test(error.message))
    return tlsFailure(error, peer, facts, sent);
  const how = code === 'ECONNRESET' ? 'reset' : 'closed';
  return failure('reset', `${peer} ${how} the connection without an answer`, sent);
}

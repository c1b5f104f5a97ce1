import { BUILT_IN } from '@steadfetch/core';
import { certificate } from '@steadfetch/testkit';
import { onTestFinished } from 'vitest';
import { DIRECT, openRoute, Transport } from '../src/index.ts';

/** A transport that trusts the test certificate and closes with the test. */
export function client(defaults = {}, options = {}) {
  const transport = new Transport({ ca: certificate().cert, ...options });
  onTestFinished(() => transport.close());
  const send = (url, options = {}) =>
    transport.send({
      url: new URL(url),
      method: 'GET',
      headers: {},
      exit: DIRECT.exits[0],
      repeatable: true,
      maxBodyBytes: BUILT_IN.max_body_bytes,
      read: 'whole',
      allowPrivate: true,
      ...defaults,
      ...options,
      timeouts: { ...BUILT_IN.timeouts, ...options.timeouts },
    });
  const get = async (url, options) => (await send(url, options)).outcome;
  return { transport, send, get };
}

export const exitOf = (proxy, terms = {}) => openRoute('pool', { proxies: [proxy], ...terms }, {}).exits[0];

/** The body as text, or the kind of failure. */
export const brief = (outcome) => (outcome.type === 'answer' ? outcome.body.toString() : outcome.kind);

import { constants, type X509Certificate } from 'node:crypto';
import tls from 'node:tls';
import { readCertificates, readClientCertificate, type TlsSettings, UnusableError } from '@steadfetch/core';
import { LRUCache } from 'lru-cache';

/** What one side of a handshake trusts and presents. */
export interface Trust extends Partial<TlsSettings> {
  /** The route's `ca_file`. */
  routeCaFile?: string;
  /** Certificates that the host should have sent. They are not roots, so the chain must still lead to one. */
  intermediates?: X509Certificate[];
}

/** Files are read again this often, so that a renewed certificate needs no restart. */
const RELOAD_MS = 60_000;
const LEGACY: tls.SecureContextOptions = {
  minVersion: 'TLSv1',
  ciphers: 'ALL:!aNULL:!eNULL:@SECLEVEL=0',
  secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT | constants.SSL_OP_ALLOW_UNSAFE_LEGACY_RENEGOTIATION,
};
/** Browsers accept servers that lack secure renegotiation, and OpenSSL 3 by default does not. */
const MODERN: tls.SecureContextOptions = { secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT };

/** Node 20 leaves these out of a context as soon as another root is added to it. */
function extraRoots(): X509Certificate[] {
  const path = process.env.NODE_EXTRA_CA_CERTS;
  try {
    return path ? readCertificates('NODE_EXTRA_CA_CERTS', path) : [];
  } catch {
    return []; // Node has warned of it at its start.
  }
}

/** OpenSSL contexts, which are slow to make, and so are shared between the hosts that have the same settings. */
export class Contexts {
  readonly #contexts = new LRUCache<string, tls.SecureContext>({ max: 256, ttl: RELOAD_MS });

  /** `roots` replaces Node's own. */
  constructor(private readonly roots: string | undefined) {}

  /** Throws `UnusableError` if a file cannot be used. */
  for(trust: Trust): tls.SecureContext {
    const { ca_file, cert_file, key_file, legacy, routeCaFile, intermediates = [] } = trust;
    const fingerprints = intermediates.map(({ fingerprint256 }) => fingerprint256);
    const key = JSON.stringify([ca_file, cert_file, key_file, legacy, routeCaFile, fingerprints]);
    let context = this.#contexts.get(key);
    if (!context) {
      context = this.#create(trust);
      this.#contexts.set(key, context);
    }
    return context;
  }

  #create({ ca_file, cert_file, key_file = null, legacy, routeCaFile, intermediates = [] }: Trust): tls.SecureContext {
    const added = [
      ...(ca_file ? readCertificates('tls.ca_file', ca_file) : []),
      ...(routeCaFile ? readCertificates("the route's ca_file", routeCaFile) : []),
      ...intermediates,
    ];
    const identity = cert_file ? readClientCertificate(cert_file, key_file) : {};
    let context: tls.SecureContext;
    try {
      context = tls.createSecureContext({ ca: this.roots, ...identity, ...(legacy ? LEGACY : MODERN) });
    } catch (error) {
      const { reason } = error as { reason?: string };
      throw cert_file ? new UnusableError(`tls.cert_file ${cert_file} cannot be used: ${reason}; renew it`) : error;
    }
    // The option `ca` would replace Node's roots, and to list them all there means parsing 150 certificates each time.
    if (added.length > 0) for (const one of [...extraRoots(), ...added]) context.context.addCACert(one.toString());
    return context;
  }
}

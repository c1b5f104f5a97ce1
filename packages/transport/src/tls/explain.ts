import { messageOf } from '@steadfetch/core';

/** What is known of a connection whose TLS failed. */
export interface TlsFacts {
  /** Whose certificate it was: the target's, the target's as seen through a proxy, or that of a proxy or an API. */
  side: 'target' | 'proxied' | 'route';
  certificateAsked: boolean;
  certificateGiven: boolean;
}

const UNKNOWN_ROOT = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|CERT_UNTRUSTED/;
const OLD =
  /unsupported protocol|protocol version|too small|too weak|legacy|wrong signature type|handshake failure|insufficient security|DH parameter|no protocols|UNSPECIFIED/i;
const CERTIFICATE_FAULTS: Record<string, string> = {
  CERT_HAS_EXPIRED: 'its certificate has expired',
  CERT_NOT_YET_VALID: 'its certificate is not yet valid',
  ERR_TLS_CERT_ALTNAME_INVALID: 'its certificate is for another name',
  DEPTH_ZERO_SELF_SIGNED_CERT: 'its certificate is self-signed',
};
const ROOT_FIXES: Record<TlsFacts['side'], string> = {
  target: 'name the root in tls.ca_file',
  proxied: "name the root in tls.ca_file, or in the route's ca_file if the proxy opens TLS",
  route: "name the root in the route's ca_file",
};

interface TlsError {
  code?: string;
  reason?: string;
  /** The handshake ended, and the server's certificate was then rejected. */
  certificate?: boolean;
}

/** The server shares none of the protocols that were offered by ALPN. */
export const refusesProtocol = (error: unknown): boolean => /no application protocol/.test(messageOf(error));

export const clientCertificateFix = (given: boolean): string =>
  given
    ? 'it did not accept the client certificate; check tls.cert_file and tls.key_file'
    : 'it wants a client certificate; set tls.cert_file and tls.key_file';

/** The cause of a TLS error in words, with the key of the policy that mends it. */
export function explainTlsError(error: unknown, { side, certificateAsked, certificateGiven }: TlsFacts): string {
  const { code = '', reason, certificate } = error as TlsError;
  // OpenSSL's messages have the form "thread:error:code:library:function:reason:file:line".
  const cause = reason ?? /:SSL routines:[^:]*:([^:]+)/.exec(messageOf(error))?.[1] ?? messageOf(error);
  if (UNKNOWN_ROOT.test(code))
    return `${CERTIFICATE_FAULTS[code] ?? 'its certificate leads to no known root'} (${code}); ${ROOT_FIXES[side]}`;
  const fault = `${CERTIFICATE_FAULTS[code] ?? 'its certificate is not valid'} (${code})`;
  if (side === 'route') return certificate ? fault : cause;
  if (certificate) {
    const weak = OLD.test(code) ? ', or tls.legacy: true if its key is weak' : '';
    return `${fault}; to fetch it all the same, set tls.verify: false${weak}`;
  }
  if (certificateAsked || /certificate required/.test(cause)) return clientCertificateFix(certificateGiven);
  if (refusesProtocol(error)) return `${cause}; if it speaks only HTTP/2, set http2: auto`;
  return OLD.test(cause) ? `${cause}; if it speaks only old TLS, set tls.legacy: true` : cause;
}

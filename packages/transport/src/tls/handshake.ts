import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { isIP, type Socket } from 'node:net';
import tls from 'node:tls';
import { refusesProtocol } from './explain.ts';

export type Protocol = 'http/1.1' | 'h2';

export interface HandshakeOptions {
  /** A name, or an IP address without brackets. */
  host: string;
  context: tls.SecureContext;
  protocols: Protocol[];
  verify: boolean;
  legacy: boolean;
}

/** One TLS handshake over an open socket, and what it showed of the server. */
export class Handshake {
  readonly socket: tls.TLSSocket;
  /** The server asked for a client certificate. It may or may not insist on one. */
  certificateAsked = false;
  /** The server speaks none of the protocols that were offered. */
  protocolRefused = false;
  /** The protocol that the server chose, if it chose one. */
  protocol: string | undefined;
  /** The last certificate of a chain that leads to no known root. */
  withoutIssuer: X509Certificate | undefined;

  constructor(
    socket: Socket,
    private readonly options: HandshakeOptions,
  ) {
    const host = options.host.replace(/\.$/, '');
    this.socket = tls.connect({
      socket,
      host,
      servername: isIP(host) ? undefined : host,
      secureContext: options.context,
      ALPNProtocols: options.protocols,
      minDHSize: options.legacy ? 512 : 1024,
      // `done` rejects the certificate instead. Node would close the socket before the certificate could be looked at.
      rejectUnauthorized: false,
    });
    // A TLS 1.2 server refuses within the handshake, and this event is the last moment before that at which to look.
    // It comes again if the server renegotiates, as some do to ask for a certificate once they have seen the path.
    this.socket.on('keylog', () => this.#noteRequest());
  }

  /** Rejects unless the handshake ends and the certificate is good. Nothing may be written before it resolves. */
  async done(): Promise<void> {
    const { socket } = this;
    await once(socket, 'secureConnect').catch((error: unknown) => {
      this.protocolRefused = refusesProtocol(error);
      throw error;
    });
    this.protocol = socket.alpnProtocol || undefined;
    this.#noteRequest();
    if (socket.authorized || !this.options.verify) return;
    const code = String(socket.authorizationError);
    if (/^UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)/.test(code)) {
      let last = socket.getPeerCertificate(true);
      for (let depth = 0; depth < 10 && last.issuerCertificate; depth++) last = last.issuerCertificate;
      this.withoutIssuer = new X509Certificate(last.raw);
    }
    throw Object.assign(new Error(code), { code, certificate: true });
  }

  /** A client learns the server's signature algorithms only from a request for its certificate. */
  #noteRequest(): void {
    this.certificateAsked ||= (this.socket.getSharedSigalgs()?.length ?? 0) > 0;
  }
}

import { X509Certificate } from 'node:crypto';
import { LRUCache } from 'lru-cache';

/** Gives the body at a URL, or the reason why there is none. */
export type Download = (url: URL) => Promise<Buffer | string>;

const MAX_CHAIN = 3;
const KEPT_MS = 86_400_000;
const FAILURE_KEPT_MS = 10_000;

/** An issuer is published as DER, as PEM, or in a PKCS #7 bundle, where each certificate is a SEQUENCE within a SEQUENCE. */
function certificatesIn(bytes: Buffer): X509Certificate[] {
  const starts = [...bytes.toString('latin1').matchAll(/(?=0\x82..0[\x81\x82])|-----BEGIN CERTIFICATE/gs)];
  return starts.slice(0, 32).flatMap(({ index }) => {
    try {
      // Parsing the raw bytes again drops any trust settings that follow the certificate.
      return [new X509Certificate(new X509Certificate(bytes.subarray(index)).raw)];
    } catch {
      return [];
    }
  });
}

/**
 * OpenSSL trusts a chain only if it ends in a self-signed certificate of the store. A download joins that store, so one
 * that is self-signed must never be taken: any server could then name a root of its own.
 */
const isIntermediateOf = (child: X509Certificate, issuer: X509Certificate): boolean =>
  issuer.ca && !issuer.checkIssued(issuer) && child.checkIssued(issuer) && child.verify(issuer.publicKey);

/** Completes the chains of servers that leave out an intermediate certificate, as browsers do (RFC 5280, 4.2.2.1). */
export class Intermediates {
  readonly #downloads = new LRUCache<string, Promise<X509Certificate[] | string>>({ max: 256, ttl: KEPT_MS });

  /**
   * The issuer of `child`, or the reason why it cannot be had, or null if there is nowhere to look. `known` are those
   * that were fetched for this chain before. Requests with the same `scope` share a download.
   */
  async issuerOf(
    child: X509Certificate,
    known: X509Certificate[],
    scope: string,
    download: Download,
  ): Promise<X509Certificate | string | null> {
    const url = URL.parse(/^CA Issuers - URI:(http:\/\/\S+)$/m.exec(child.infoAccess ?? '')?.[1] ?? '');
    if (!url || known.length >= MAX_CHAIN) return null;
    const key = `${url.href} ${scope}`;
    let pending = this.#downloads.get(key);
    if (!pending) {
      const started = download(url).then((body) => {
        const result = typeof body === 'string' ? body : certificatesIn(body);
        if (typeof result === 'string' || result.length === 0)
          this.#downloads.set(key, Promise.resolve(result), { ttl: FAILURE_KEPT_MS });
        return result;
      });
      started.catch(() => this.#downloads.delete(key));
      pending = started;
      this.#downloads.set(key, pending);
    }
    const result = await pending;
    if (typeof result === 'string') return `its issuer could not be fetched from ${url.host}: ${result}`;
    return result.find((issuer) => isIntermediateOf(child, issuer)) ?? null;
  }
}

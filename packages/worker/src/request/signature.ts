// Signs requests by Web Bot Auth, which is a profile of RFC 9421.
import type { JsonWebKey } from 'node:crypto';
import { type Identity, readSigningKey } from '@steadfetch/core';
import { LRUCache } from 'lru-cache';

type Headers = Record<string, string>;

/** A signature covers the host and not the path, so one serves all the requests to a host for this long. */
const REUSED_MS = 60_000;
const VALID_MS = 300_000;
/** A site refuses a signature from its future, so one is dated a little back in case this clock runs fast. */
const CLOCK_SKEW_MS = 5000;

const signatures = new LRUCache<string, Promise<Headers>>({ max: 10_000, ttl: REUSED_MS });
/** A key is read again as often, so that workers take up a file that has been replaced. */
const keys = new LRUCache<string, JsonWebKey>({
  max: 100,
  ttl: REUSED_MS,
  memoMethod: (file) => readSigningKey(file).export({ format: 'jwk' }),
});

async function sign(key: JsonWebKey, directory: string, origin: string): Promise<Headers> {
  const [{ signatureHeaders }, { signerFromJWK }] = await Promise.all([
    import('web-bot-auth'),
    import('web-bot-auth/crypto'),
  ]);
  // Later drafts make this header a dictionary, but Cloudflare's verifier takes only the bare string.
  const headers = { 'signature-agent': `"${directory}"` };
  const now = Date.now();
  const signed = await signatureHeaders({ method: 'GET', url: origin, headers }, await signerFromJWK(key), {
    created: new Date(now - CLOCK_SKEW_MS),
    expires: new Date(now + VALID_MS),
  });
  return { ...headers, signature: signed.Signature, 'signature-input': signed['Signature-Input'] };
}

/** The headers that sign a request, or null where the identity has no key. Throws `UnusableError` for a bad key file. */
export function signatureFor({ key_file, directory }: Identity, { origin }: URL): Promise<Headers> | null {
  if (!key_file || !directory) return null;
  const name = `${origin} ${directory} ${key_file}`;
  let signature = signatures.get(name);
  if (!signature) {
    signature = sign(keys.memo(key_file), directory, origin);
    signatures.set(name, signature);
  }
  return signature;
}

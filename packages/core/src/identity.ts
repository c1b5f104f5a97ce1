import type { JsonWebKey, KeyObject } from 'node:crypto';
import { readPrivateKey } from './tls-files.ts';
import { UnusableError } from './variables.ts';
import { VERSION } from './version.ts';

/** Who is asking. `key_file` and `directory` come together, and then each request is signed. */
export interface Identity {
  name?: string;
  /** A URL or a mail address at which a site can reach the operator. */
  contact?: string;
  /** An absolute path, which is read where the requests are made. */
  key_file?: string;
  /** Where the public key is published. */
  directory?: string;
}

export const userAgentOf = ({ name, contact }: Identity = {}): string =>
  [name, `steadfetch/${VERSION}`, contact && `(+${contact})`].filter(Boolean).join(' ');

/** Throws `UnusableError`. */
export function readSigningKey(path: string): KeyObject {
  const key = readPrivateKey('identity.key_file', path);
  if (key.asymmetricKeyType === 'ed25519') return key;
  throw new UnusableError(
    `identity.key_file ${path} cannot be used: its key is ${key.asymmetricKeyType}, not Ed25519; ` +
      'make one with "openssl genpkey -algorithm ed25519 -out bot.pem"',
  );
}

/** The public key, as the directory that a site fetches to check a signature. `kid` is its thumbprint (RFC 7638). */
export async function keyDirectoryOf(keyFile: string): Promise<{ keys: JsonWebKey[] }> {
  const { signerFromJWK } = await import('web-bot-auth/crypto');
  const jwk = readSigningKey(keyFile).export({ format: 'jwk' });
  const { keyid } = await signerFromJWK(jwk);
  return { keys: [{ kty: jwk.kty, crv: jwk.crv, x: jwk.x, kid: keyid }] };
}

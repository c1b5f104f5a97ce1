import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { messageOf } from './errors.ts';
import { UnusableError } from './variables.ts';

const MAX_BYTES = 4 * 2 ** 20;
const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file; check the path',
  EACCES: 'it may not be read; check its owner and mode',
};

/** `key` is the policy's key that names the file. No message quotes the file's contents. */
const unusable = (key: string, path: string, why: string): UnusableError =>
  new UnusableError(`${key} ${path} cannot be used: ${why}`);

function read(key: string, path: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a file; name a PEM file');
    if (stats.size > MAX_BYTES) throw new Error('it is larger than the limit of 4 MiB; name a PEM file');
    return readFileSync(path);
  } catch (error) {
    throw unusable(key, path, CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error));
  }
}

/** The certificates of a PEM file, or the one of a DER file. Throws `UnusableError`. */
export function readCertificates(key: string, path: string): X509Certificate[] {
  const bytes = read(key, path);
  const blocks = bytes.toString('latin1').match(/-----BEGIN [A-Z0-9 ]*CERTIFICATE-----[^-]*-----END [A-Z0-9 ]*-----/g);
  try {
    return (blocks ?? [bytes]).map((block) => new X509Certificate(block));
  } catch {
    throw unusable(key, path, 'it holds no certificate, or a damaged one; name a PEM file with "BEGIN CERTIFICATE"');
  }
}

/** Throws `UnusableError`. */
export function readPrivateKey(key: string, path: string): KeyObject {
  const bytes = read(key, path);
  if (bytes.includes('ENCRYPTED'))
    throw unusable(key, path, 'its key has a passphrase; remove that with "openssl pkey -in FILE -out NEW"');
  try {
    return createPrivateKey(bytes);
  } catch {
    throw unusable(
      key,
      path,
      `it holds no private key; set ${key.replace('cert_file', 'key_file')} to a PEM file with "BEGIN PRIVATE KEY"`,
    );
  }
}

/** A client certificate with its chain, and its key, as PEM. With no `keyFile`, the key is in the certificate's file. */
export function readClientCertificate(certFile: string, keyFile: string | null): { cert: string; key: string } {
  const chain = readCertificates('tls.cert_file', certFile);
  const key = keyFile ? readPrivateKey('tls.key_file', keyFile) : readPrivateKey('tls.cert_file', certFile);
  if (!chain[0]?.checkPrivateKey(key))
    throw unusable(
      'tls.key_file',
      keyFile ?? certFile,
      `it is not the key of ${certFile}; set tls.key_file to that certificate's key`,
    );
  return { cert: chain.join(''), key: key.export({ type: 'pkcs8', format: 'pem' }).toString() };
}

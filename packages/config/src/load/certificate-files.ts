import path from 'node:path';
import { messageOf, type Policy, readCertificates, readClientCertificate, readPrivateKey } from '@steadfetch/core';
import { type Path, type Problem, showPath } from '../problems.ts';
import { sectionsOf } from './check.ts';

/** Makes the paths of certificates absolute, since workers run in folders of their own, and tries each file. */
export function resolveCertificateFiles(policy: Policy, base: string): Problem[] {
  const problems: Problem[] = [];
  const tried = new Set<string>();
  const attempt = (at: Path, identity: string, read: () => unknown): void => {
    try {
      if (!tried.has(identity)) read();
    } catch (error) {
      problems.push({ path: at, message: `in ${showPath(at)}, ${messageOf(error)}` });
    }
    tried.add(identity);
  };

  for (const [name, route] of Object.entries(policy.routes ?? {})) {
    if (!route.ca_file) continue;
    const file = path.resolve(base, route.ca_file);
    route.ca_file = file;
    attempt(['routes', name], `ca ${file}`, () => readCertificates('ca_file', file));
  }
  const sections = sectionsOf(policy).flatMap(([at, { tls }]) => (tls ? [[at, tls] as const] : []));
  for (const [, tls] of sections) {
    for (const key of ['ca_file', 'cert_file', 'key_file'] as const)
      if (tls[key]) tls[key] = path.resolve(base, tls[key]);
  }
  // A wildcard or the defaults may give one half of a pair, and a host the other.
  const isLone = (key: 'cert_file' | 'key_file'): boolean => !sections.some(([, tls]) => tls[key]);
  const [noCertificate, noKey] = [isLone('cert_file'), isLone('key_file')];
  for (const [at, { ca_file: ca, cert_file: cert, key_file: key }] of sections) {
    if (ca) attempt(at, `ca ${ca}`, () => readCertificates('tls.ca_file', ca));
    if (cert && (key || noKey)) attempt(at, `pair ${cert} ${key}`, () => readClientCertificate(cert, key ?? null));
    else if (cert) attempt(at, `cert ${cert}`, () => readCertificates('tls.cert_file', cert));
    else if (key && noCertificate)
      problems.push({
        path: at,
        message: `in ${showPath(at)}, tls.key_file has no certificate; set tls.cert_file too`,
      });
    else if (key) attempt(at, `key ${key}`, () => readPrivateKey('tls.key_file', key));
  }
  return problems;
}

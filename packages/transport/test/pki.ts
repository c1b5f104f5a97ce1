import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-pki-'));
afterAll(() => fs.rmSync(folder, { recursive: true, force: true }));
let serial = 0;

/** A certificate for 127.0.0.1, signed by `by` or by itself. `issuerAt` is the URL where it says that its issuer is. */
export function issue({ by, ca = false, issuerAt }: { by?: { cert_file; key_file }; ca?: boolean; issuerAt?: string }) {
  const name = path.join(folder, `${++serial}`);
  const [cert_file, key_file] = [`${name}.pem`, `${name}.key`];
  const extensions = [
    `basicConstraints=critical,CA:${ca}`,
    'subjectAltName=IP:127.0.0.1',
    ...(issuerAt ? [`authorityInfoAccess=caIssuers;URI:${issuerAt}`] : []),
  ];
  const args = [
    ...['req', '-x509', '-days', '2', '-nodes', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256'],
    ...['-subj', `/CN=test ${serial}`, '-keyout', key_file, '-out', cert_file],
    ...(by ? ['-CA', by.cert_file, '-CAkey', by.key_file] : []),
    ...extensions.flatMap((extension) => ['-addext', extension]),
  ];
  execFileSync('openssl', args, { stdio: 'pipe' });
  return { cert_file, key_file, cert: fs.readFileSync(cert_file, 'utf8'), key: fs.readFileSync(key_file, 'utf8') };
}

/** The path of a file that holds these certificates. */
export function bundleOf(...certificates: string[]) {
  const file = path.join(folder, `${++serial}.pem`);
  fs.writeFileSync(file, certificates.join(''));
  return file;
}

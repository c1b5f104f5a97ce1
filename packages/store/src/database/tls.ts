import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import { messageOf, UsageError } from '@steadfetch/core';
import type pg from 'pg';

const UNVERIFIED: ConnectionOptions = { rejectUnauthorized: false };
const ANY_NAME: ConnectionOptions = { checkServerIdentity: () => undefined };

/** Unlike in psql, `require` verifies the server: the driver has always done so, and users may rely on it. */
const MODES = new Map<string, ConnectionOptions | false>([
  ['disable', false],
  ['allow', UNVERIFIED],
  ['prefer', UNVERIFIED],
  ['no-verify', UNVERIFIED],
  ['require', {}],
  ['verify-ca', ANY_NAME],
  ['verify-full', {}],
]);
const FILES = { ca: 'sslrootcert', cert: 'sslcert', key: 'sslkey' };

const NO_TLS = /does not support SSL/;

/** What mends an error of TLS, by its words. The first match applies. */
const FIXES: [RegExp, string][] = [
  [NO_TLS, 'Check that the server has TLS turned on, or set sslmode=disable in DATABASE_URL.'],
  [/no encryption|SSL off/, 'Check whether the server requires TLS: add sslmode=verify-full to DATABASE_URL.'],
  [
    /altnames/,
    "Check that DATABASE_URL has a host name of the server's certificate, or set sslmode=verify-ca with sslrootcert.",
  ],
  [/valid client certificate/, 'Check sslcert and sslkey in DATABASE_URL.'],
  [
    /self.signed|unable to (get|verify)/,
    "Check the server's root certificate: add sslrootcert=FILE to DATABASE_URL, or set sslmode=no-verify to encrypt only.",
  ],
];

export const tlsFix = (words: string): string | undefined => FIXES.find(([pattern]) => pattern.test(words))?.[1];

/** Whether the server has no TLS, or its pg_hba.conf lets this user in only without it. */
export const lacksTls = (error: unknown): boolean =>
  NO_TLS.test(messageOf(error)) || /pg_hba\.conf.*SSL (?:encryption|on)/.test(messageOf(error));

interface Connection {
  config: pg.PoolConfig;
  /** Whether to go on without TLS where the server has none. */
  tlsOptional: boolean;
}

function readPem(name: string, file: string): string {
  let text: string;
  try {
    text = readFileSync(file, 'utf8');
  } catch (error) {
    throw new UsageError(`the ${name} of DATABASE_URL cannot be read: ${messageOf(error)}. Check its path.`);
  }
  if (text.includes('-----BEGIN ')) return text;
  throw new UsageError(`the ${name} of DATABASE_URL, ${file}, is not in PEM form. Check that it is the right file.`);
}

/**
 * Takes the TLS parameters out of a URL and gives them to the driver as options. Left in the URL, most values of
 * `sslmode` would mean `verify-full`, and print a long warning.
 */
export function connectionOf(url: string): Connection {
  const [base = '', ...rest] = url.split('?');
  const query = new URLSearchParams(rest.join('?'));
  const setting = (name: string): string | undefined =>
    query.get(name) || (query.has('ssl') ? undefined : process.env[`PG${name.toUpperCase()}`]) || undefined;
  const given =
    setting('sslmode') ?? (Object.values(FILES).some((name) => query.get(name)) ? 'verify-full' : undefined);
  // `ssl` is the driver's own parameter, so the driver reads it.
  if (given === undefined && query.has('ssl')) return { config: { connectionString: url }, tlsOptional: false };
  const mode = given ?? 'prefer';

  const root = setting('sslrootcert');
  const asInPsql = mode === 'require' && query.get('uselibpqcompat') === 'true';
  const checks = asInPsql ? (root ? ANY_NAME : UNVERIFIED) : MODES.get(mode);
  if (checks === undefined) {
    throw new UsageError(`the sslmode of DATABASE_URL is not known; write one of ${[...MODES.keys()].join(', ')}`);
  }
  // With a public root, anyone could get a certificate that passes, so the name is checked too.
  const verified = checks === ANY_NAME && (!root || root === 'system') ? {} : checks;
  const files = Object.entries(checks ? FILES : {}).flatMap(([option, name]) => {
    const file = setting(name);
    return file && file !== 'system' ? [[option, readPem(name, file)]] : [];
  });
  const sslnegotiation = query.get('sslnegotiation') ?? undefined;
  for (const name of ['ssl', 'sslmode', 'sslnegotiation', ...Object.values(FILES)]) query.delete(name);
  const config = {
    connectionString: `${base}?${query}`,
    ssl: verified && { ...verified, ...Object.fromEntries(files) },
    sslnegotiation,
  };
  return { config: config as pg.PoolConfig, tlsOptional: mode === 'prefer' || mode === 'allow' };
}

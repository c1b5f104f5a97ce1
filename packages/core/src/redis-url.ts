import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { messageOf, UsageError } from './errors.ts';

interface Address {
  host: string;
  port: number;
}

interface Tls {
  servername?: string;
  ca?: Buffer;
}

/** Where Redis is and how to log in, in the form that ioredis takes. Every connection is made with these. */
export interface RedisOptions extends Partial<Address> {
  username?: string;
  password?: string;
  db?: number;
  family?: number;
  tls?: Tls;
  sentinels?: Address[];
}

export const REDIS_SCHEMES = ['redis://', 'rediss://', 'redis+sentinel://', 'rediss+sentinel://'];

const SENTINEL_EXAMPLE = 'redis+sentinel://:password@one:26379,two:26379/mymaster/0';
// `new URL` cannot read a list of hosts.
const PARTS =
  /^redis(?<secure>s)?(?<sentinel>\+sentinel)?:\/\/(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?(?<hosts>[^/?#@]*)(?<path>\/[^?#]*)?(?:\?(?<query>[^#]*))?$/i;

/** The URL is never shown, since it may hold a password. */
const malformed = (example: string): UsageError =>
  new UsageError(`REDIS_URL is not a URL like ${example}; percent-encode any / ? # % or @ in its password`);

function addressIn(text: string, defaultPort: number): Address {
  const { hostname, port } = new URL(`redis://${text}`);
  return { host: hostname.replace(/^\[|\]$/g, '') || 'localhost', port: Number(port || defaultPort) };
}

/** Hosted Redis finds the database by the name in the TLS handshake (SNI), which Node sends only when it is told to. */
const sni = (host: string): Tls => (isIP(host) ? {} : { servername: host });

function readRoots(file: string | undefined): Tls {
  try {
    return file ? { ca: readFileSync(file) } : {};
  } catch (error) {
    throw new UsageError(`the ssl_ca_certs of REDIS_URL cannot be read: ${messageOf(error)}. Check its path.`);
  }
}

function sentinelOptions(sentinels: Address[], name: string, query: Record<string, string>, tls?: Tls): object {
  const [host = '', ...otherHosts] = new Set(sentinels.map((sentinel) => sentinel.host));
  return {
    sentinels,
    name,
    sentinelUsername: query.sentinel_username,
    sentinelPassword: query.sentinel_password,
    // Other sentinels announce addresses that a certificate may not have, so only the listed ones are asked.
    updateSentinels: false,
    sentinelCommandTimeout: 2000,
    sentinelRetryStrategy: () => 200,
    // A primary that hangs closes no connection, so each connection listens for the sentinels' word that it is replaced.
    failoverDetector: true,
    sentinelMaxConnections: 3,
    sentinelReconnectStrategy: () => 1000,
    ...(tls && {
      tls,
      enableTLSForSentinelMode: true,
      // ioredis has one set of TLS options for all sentinels, so they get SNI only where they share a name.
      sentinelTLS: { ...tls, ...(otherHosts.length === 0 && sni(host)) },
      // The primary's address goes through this on its way to tls.connect.
      natMap: (primary: string) => {
        const colon = primary.lastIndexOf(':');
        const address = { host: primary.slice(0, colon), port: Number(primary.slice(colon + 1)) };
        return { ...address, ...sni(address.host) };
      },
    }),
  };
}

/** Reads `REDIS_URL`. Throws `UsageError` if it is malformed, or names a file that cannot be read. */
export function redisOptions(url: string): RedisOptions {
  const { secure, sentinel, user = '', password = '', hosts, path = '', query } = PARTS.exec(url.trim())?.groups ?? {};
  const example = /^\w+\+sentinel/i.test(url) ? SENTINEL_EXAMPLE : 'redis://host:6379';
  const { ssl_ca_certs: roots, family, db, ...others } = Object.fromEntries(new URLSearchParams(query));
  if (roots && !secure) throw new UsageError('REDIS_URL has ssl_ca_certs but no TLS; write rediss in place of redis');
  const tls = secure ? readRoots(roots) : undefined;
  try {
    const segments = path.split('/').filter(Boolean).map(decodeURIComponent);
    const name = sentinel && segments.shift();
    const database = segments.join('/') || db || '0';
    if (hosts === undefined || !/^\d+$/.test(database) || (sentinel && !(name && hosts))) throw malformed(example);
    const common = {
      db: Number(database),
      ...(family && { family: Number(family) }),
      ...((user || password) && { username: decodeURIComponent(user), password: decodeURIComponent(password) }),
    };
    if (name) {
      const sentinels = hosts.split(',').map((host) => addressIn(host, 26379));
      return { ...common, ...sentinelOptions(sentinels, name, others, tls) };
    }
    const address = addressIn(hosts, 6379);
    // Any other parameter is an option of ioredis, such as the `path` of a socket.
    return { ...address, ...others, ...common, ...(tls && { tls: { ...tls, ...sni(address.host) } }) };
  } catch {
    throw malformed(example);
  }
}

/** Redis's address for a message: no user, password or parameters. */
export function redisAddress(url: string): string {
  const { hosts, path = '' } = PARTS.exec(url.trim())?.groups ?? {};
  return hosts ? `${url.slice(0, url.indexOf('//'))}//${hosts}${path}` : 'its local socket';
}

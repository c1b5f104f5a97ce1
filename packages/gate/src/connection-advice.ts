import { messageOf } from '@steadfetch/core';

/** What mends an error of the connection to Redis, by its words. The first match applies. */
const FIXES: [RegExp, string][] = [
  [/^no sentinel.*(NOAUTH|WRONGPASS)/, 'Check sentinel_password in REDIS_URL.'],
  [/does not know that primary/, "Check the primary's name, which follows the sentinels in REDIS_URL."],
  [/^no sentinel/, "Check REDIS_URL, that a sentinel is up, and for TLS that the sentinels' certificates are trusted."],
  [/self.signed|unable to (get|verify)/, "Check the server's root certificate: add ?ssl_ca_certs=FILE to REDIS_URL."],
  [/altnames/, "Check that REDIS_URL has a host name of the server's certificate."],
];

/** Shortens what ioredis says of a sentinel that gave no address. */
export const sentinelProblem = ({ message }: Error): string =>
  message
    .replace(/^connected to sentinel (\S+) .*/, '$1 does not know that primary')
    .replace(/^failed to connect to sentinel (\S+) because/, '$1:')
    .replace(/\.$/, '');

/** The cause of a failed command or connection and its fix, as two sentences. */
export function explain(error: unknown, sentinelProblems: Iterable<string>): string {
  const words = messageOf(error instanceof AggregateError ? error.errors[0] : error)
    .replace(
      /^All sentinels are unreachable.*/,
      () => `no sentinel named the primary (${[...sentinelProblems].join(', ')})`,
    )
    .replace(/^Stream isn't writeable.*/, 'the connection is lost')
    .replace(/\.? script: .*|\.$/, '');
  const fix = FIXES.find(([pattern]) => pattern.test(words))?.[1] ?? 'Check REDIS_URL, and that the server is up.';
  return `${words}. ${fix}`;
}

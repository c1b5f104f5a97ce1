// HTTPS_PROXY, HTTP_PROXY and NO_PROXY, read as curl reads them.
import { BlockList, isIP } from 'node:net';
import type { Environment } from '@steadfetch/core';

export const STANDARD_PROXIES = ['HTTPS_PROXY', 'HTTP_PROXY'];

const LOOPBACK = ['localhost', '127.0.0.0/8', '::1'];
/** An entry of NO_PROXY: a name or an address, with a port or a range's prefix length. */
const ENTRY = /^(?:\w+:\/\/)?(?:\*?\.)?(?:\[([^\]]+)\]|([^:/]+)|([^/]+))(?::(\d+))?(?:\/(\d*))?$/;

/** The spelling under which a variable is set. Lower case wins. */
export const spellingOf = (name: string, env: Environment): string =>
  env[name.toLowerCase()] ? name.toLowerCase() : name;

const setIn = (env: Environment): string[] => STANDARD_PROXIES.filter((name) => env[spellingOf(name, env)]);

export const hasStandardProxy = (env: Environment): boolean => setIn(env).length > 0;

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** Whether an entry covers a host. A name also covers its subdomains. */
function matcherOf(entry: string): (host: string, port: string) => boolean {
  if (entry === '*') return () => true;
  const [, bracketed, plain, bare, wantedPort, bits] = ENTRY.exec(entry) ?? [];
  const name = (bracketed ?? plain ?? bare ?? '').replace(/\.$/, '');
  const onPort = (port: string): boolean => wantedPort === undefined || wantedPort === port;
  if (!isIP(name)) return (host, port) => name !== '' && onPort(port) && `.${host}`.endsWith(`.${name}`) && !isIP(host);
  const most = isIP(name) === 6 ? 128 : 32;
  const range = new BlockList();
  range.addSubnet(name, Math.min(Number(bits || most), most), familyOf(name));
  return (host, port) => onPort(port) && isIP(host) !== 0 && range.check(host, familyOf(host));
}

/** Returns a function that gives the route that these variables choose for a URL, which may be `direct`. */
export function standardProxiesIn(env: Environment): (url: URL | string) => string {
  const set = setIn(env);
  if (set.length === 0) return () => 'direct';
  const listed = env[spellingOf('NO_PROXY', env)]?.toLowerCase().split(/[\s,]+/) ?? [];
  const exceptions = [...LOOPBACK, ...listed].map(matcherOf);
  return (url) => {
    const { protocol, hostname, port } = new URL(url);
    const [name, usualPort] = protocol === 'https:' ? ['HTTPS_PROXY', '443'] : ['HTTP_PROXY', '80'];
    const host = hostname.replace(/^\[|[\].]$/g, '');
    return set.includes(name) && !exceptions.some((covers) => covers(host, port || usualPort)) ? name : 'direct';
  };
}

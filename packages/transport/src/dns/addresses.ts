import { waitUpTo } from '../timing/clock.ts';
import type { Lookup, NameServers } from './name-servers.ts';

/** Some servers never answer an AAAA query, so once the A query is settled it gets this much longer (RFC 8305). */
const IPV6_GRACE_MS = 50;
/** The A query gets far longer after the AAAA query, because many machines have no route to IPv6. */
const IPV4_GRACE_MS = 2000;

/** IPv4 comes first, because a machine's IPv6 is the more likely to lead nowhere. */
function merged(v4: Lookup | undefined, v6: Lookup | undefined): Lookup | undefined {
  if (v4?.type === 'found' && v6?.type === 'found') {
    const ttlSeconds = Math.min(v4.ttlSeconds, v6.ttlSeconds);
    return { type: 'found', addresses: [...v4.addresses, ...v6.addresses], ttlSeconds };
  }
  if (v4?.type === 'found') return v4;
  // Without word on IPv4 the list may be incomplete, so it is not kept for long.
  if (v6?.type === 'found') return v4?.type === 'missing' ? v6 : { ...v6, ttlSeconds: 0 };
  return v4?.code === 'ENODATA' && v6?.type === 'failed' ? v6 : v4;
}

/** Both families of one complete name. `onLate` gets the longer list if IPv6 addresses come after the IPv4 ones were given. */
export async function addressesOf(servers: NameServers, name: string, onLate: (all: Lookup) => void): Promise<Lookup> {
  const [a, aaaa] = [servers.query(name, 4), servers.query(name, 6)];
  const v4 = await Promise.race([a, aaaa.then((v6) => (v6.type === 'found' ? waitUpTo(IPV4_GRACE_MS, a) : a))]);
  const onlyIpv6 = v4?.type === 'missing' && v4.code === 'ENODATA';
  const v6 = await (onlyIpv6 ? aaaa : waitUpTo(IPV6_GRACE_MS, aaaa));
  if (!v6 && v4?.type === 'found') aaaa.then((late) => late.type === 'found' && onLate(merged(v4, late) ?? v4));
  return merged(v4, v6) ?? a;
}

import { isIP } from 'node:net';
import type { AllowPrivate } from '@steadfetch/core';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

// ipaddr.js calls all unassigned IPv6 space unicast, `::127.0.0.1` included.
const GLOBAL_V6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

/** The address that packets end up at: IPv4 where an IPv6 address only wraps one. */
function destination(text: string): Address {
  // ipaddr.js reads the dotted form of `::/96` as IPv4-mapped, which is as strict or stricter.
  const address = ipaddr.process(text);
  const translated = address.kind() === 'ipv6' && address.match(NAT64);
  return translated ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

function covers(range: string, address: Address): boolean {
  const [base, bits] = range.includes('/') ? ipaddr.parseCIDR(range) : [ipaddr.parse(range), undefined];
  return base.kind() === address.kind() && address.match(base, bits ?? base.toByteArray().length * 8);
}

export function isAllowed(ip: string, allow: AllowPrivate): boolean {
  if (allow === true) return true;
  const address = destination(ip);
  if (address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_V6))) return true;
  return allow !== false && allow.some((range) => covers(range, address));
}

export const refusal = (what: string): string =>
  `${what} is a private address; to fetch it, list it in the policy's allow_private or pass --allow-private`;

/** A hostname as sockets take it: an IPv6 address has no brackets. */
export const unbracketed = (hostname: string): string => (hostname[0] === '[' ? hostname.slice(1, -1) : hostname);

/** Why a URL whose host is an IP address may not be fetched, or null. A name is judged when it is resolved. */
export function refusedAddress(url: URL, allow: AllowPrivate): string | null {
  if (allow === true) return null;
  const host = unbracketed(url.hostname);
  return isIP(host) && !isAllowed(host, allow) ? refusal(host) : null;
}

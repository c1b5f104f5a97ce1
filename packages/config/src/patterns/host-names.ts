// Which hosts count as one site.
import { withoutWww } from '@steadfetch/core';
import { tldts } from '../libraries.ts';

const ADDRESS = /^[\d.]+$|^\[/;

export { withoutWww };

/** A host without its port, and without the final dot of a full name. */
export const hostnameOf = (host: string): string => host.replace(/\.?(:\d+)?$/, '');

/**
 * `blogs.example` for `ann.blogs.example:8080`, and null for an address. A name such as localhost is its own domain, and
 * so is each site under a suffix such as github.io.
 */
export function registrableDomain(host: string): string | null {
  const hostname = hostnameOf(host);
  if (ADDRESS.test(hostname)) return null;
  const name = withoutWww(hostname);
  // The list of public suffixes takes time to load, and cannot shorten a name of two labels.
  if (name.indexOf('.') === name.lastIndexOf('.')) return name;
  return tldts().getDomain(name, { allowPrivateDomains: true, extractHostname: false }) ?? name;
}

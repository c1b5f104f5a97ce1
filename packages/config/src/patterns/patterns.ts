import { isIPv6 } from 'node:net';

const PATTERN = /^(\*\.)?(\[[^\]]+\]|[^\s:/\\?#@*,]+)(?::(\d{1,5}))?$/;
const HOSTNAME = /^[\w-]+(\.[\w-]+)*$|^\[.+\]$/;
const ADDRESS = /^[\d.]+$|^\[/;
const DEFAULT_PORTS = [':80', ':443'];

/** A target's name as URLs spell it (lower case, punycode, no final dot), or null if it is no pattern. */
export function normalisePattern(pattern: string): string | null {
  const [, wildcard = '', name, port] = PATTERN.exec(isIPv6(pattern) ? `[${pattern}]` : pattern) ?? [];
  if (!name || !URL.canParse(`http://${name}`)) return null;
  const hostname = new URL(`http://${name}`).hostname.replace(/\.$/, '');
  if (!HOSTNAME.test(hostname) || (wildcard && ADDRESS.test(hostname))) return null;
  if (port === undefined) return wildcard + hostname;
  return Number(port) >= 1 && Number(port) <= 65_535 ? `${wildcard}${hostname}:${Number(port)}` : null;
}

export function patternProblem(pattern: string): string | undefined {
  if (normalisePattern(pattern)) return undefined;
  if (pattern === '*') return 'is not a target; put what holds for every host under "defaults"';
  const url = pattern.includes('://') ? pattern : `http://${pattern}`;
  const host = URL.canParse(url) ? normalisePattern(new URL(url).host.replace(/^\./, '*.')) : null;
  if (host) return `must be a host, with no scheme; write "${host}"`;
  return 'must be one host, such as example.com, example.com:8080 or "*.example.com"';
}

/**
 * The hosts that a normalised pattern means, as a regular expression that JavaScript and Postgres read alike. A name
 * covers its `www.`, and a pattern with no port covers every port. A host on a default port does not say which one.
 */
export function hostRegex(pattern: string): string {
  const [, wildcard, name = '', port] = PATTERN.exec(pattern) ?? [];
  const ports = port === undefined ? '(:[0-9]+)?' : `(:${port})${DEFAULT_PORTS.includes(`:${port}`) ? '?' : ''}`;
  return `^${wildcard ? '.+[.]' : '(www[.])?'}${name.replace(/[.[\]]/g, '\\$&')}[.]?${ports}$`;
}

/** The inverse of `hostRegex`, which finds a host's targets with no search: every pattern that means it, the least specific first. */
export function patternsFor(host: string): string[] {
  const colon = host.endsWith(']') ? -1 : host.lastIndexOf(':');
  const spelt = colon < 0 ? host : host.slice(0, colon);
  const hostname = spelt.endsWith('.') ? spelt.slice(0, -1) : spelt;
  const ports = colon < 0 ? ['', ...DEFAULT_PORTS] : ['', host.slice(colon)];
  const names: string[] = [];
  for (let dot = hostname.lastIndexOf('.'); dot > 0; dot = hostname.lastIndexOf('.', dot - 1)) {
    names.push(`*${hostname.slice(dot)}`);
  }
  if (hostname.startsWith('www.')) names.push(hostname.slice(4));
  names.push(hostname);
  const patterns: string[] = [];
  for (const name of names) for (const port of ports) patterns.push(name + port);
  return patterns;
}

/** Hosts that stand for all that a pattern matches. */
export const hostsLike = (pattern: string): string[] =>
  pattern.startsWith('*.') ? [`?${pattern.slice(1)}`] : [pattern, `www.${pattern}`];

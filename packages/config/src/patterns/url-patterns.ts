// The patterns of --include, --exclude and a target's path. `*` stands for any characters; nothing else is special.
import { domainToASCII } from 'node:url';
import { hostOf, withoutFragment } from '@steadfetch/core';
import { showValue } from '../problems.ts';
import { hostRegex, normalisePattern } from './patterns.ts';

const LONGEST_PATTERN = 2048;
/** What a URL escapes in its path or in its query. A `*` may span both, so both are compared with all of these escaped. */
const ESCAPED = /[^!-~]+|["<>`{}'^]|%[\da-f]{2}/gi;
const HOST_CHARACTERS = /^(\[[\da-f:.*]*\]?|[\p{L}\p{M}\p{N}_.*-]+)(:[\d*]+)?$/iu;

/** One spelling of a pattern or of a URL's path and query, so that `é`, `%c3%a9` and `%C3%A9` are equal. */
export const escaped = (text: string): string =>
  text.replace(ESCAPED, (part) =>
    part.startsWith('%') ? part.toUpperCase() : Buffer.from(part).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );

/** The path and query of a normalised URL. */
export const pathOf = (url: string): string => withoutFragment(url).slice(url.indexOf('/', url.indexOf('//') + 2));

/** Takes each piece between two stars at its first place. That never has to be undone, so the time is linear. */
export function wildcardMatcher(pattern: string): (text: string) => boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    if (!text.startsWith(first) || !text.endsWith(last)) return false;
    let from = first.length;
    for (const piece of middle) {
      const at = text.indexOf(piece, from);
      if (at < 0) return false;
      from = at + piece.length;
    }
    return from <= text.length - last.length;
  };
}

/** As `wildcardMatcher`, for a text that ends in a URL's path and query. `*.pdf` also matches `/a.PDF` and `/a.pdf?v=2`. */
export function pathMatcher(pattern: string): (text: string) => boolean {
  const matches = wildcardMatcher(pattern);
  const extension = pattern.includes('?') ? undefined : /\*((?:\.[a-z\d]+)+)$/i.exec(pattern)?.[1];
  if (!extension) return matches;
  return (text) => {
    const [path = ''] = text.split('?', 1);
    const hasExtension = path.slice(-extension.length).toLowerCase() === extension.toLowerCase();
    return matches(text) || (hasExtension && matches(path.slice(0, -extension.length) + extension));
  };
}

const isOfPath = (pattern: string): boolean => /^[/*]/.test(pattern);

/** A pattern that begins with a host, with that host as URLs spell it. */
const withPlainHost = (pattern: string): string =>
  pattern.replace(/^[^/*]+/, (host) =>
    host
      .toLowerCase()
      .replace(/:(80|443)$/, '')
      .replace(/[^.:]*[^ -~][^.:]*/g, (label) => domainToASCII(label)),
  );

/** Says whether a normalised URL matches. */
export function urlMatcher(pattern: string): (url: string) => boolean {
  if (isOfPath(pattern)) {
    const matches = pathMatcher(escaped(pattern));
    return (url) => matches(escaped(pathOf(url)));
  }
  // A whole host before the path means what it means in a target.
  const slash = pattern.indexOf('/');
  const host = slash < 0 ? null : normalisePattern(pattern.slice(0, slash));
  if (host) {
    const [hosts, matchesPath] = [new RegExp(hostRegex(host)), urlMatcher(pattern.slice(slash))];
    return (url) => hosts.test(hostOf(url)) && matchesPath(url);
  }
  const matches = pathMatcher(escaped(withPlainHost(pattern)));
  return (url) => matches(escaped(withoutFragment(url).slice(url.indexOf('//') + 2)));
}

/** Why a pattern can match no URL, as the rest of a sentence about it. */
export function urlPatternProblem(pattern: string): string | undefined {
  if (pattern.trim() === '') return 'is empty; write a pattern such as "/docs/*"';
  if (pattern.length > LONGEST_PATTERN) return `is longer than ${LONGEST_PATTERN} characters; shorten it with "*"`;
  if (/[\p{Cc}\p{Cs}]/u.test(pattern)) return 'holds a control character; remove it';
  const scheme = /^(https?|\*|http\*):\/\//i.exec(pattern)?.[0];
  if (scheme)
    return `has a scheme, and URLs are matched without theirs; write ${showValue(pattern.slice(scheme.length))}`;
  if (pattern.includes('#')) return 'has a "#", and links are matched without their fragment; remove that part';
  if (isOfPath(pattern)) return undefined;
  const [start = ''] = pattern.split(/[/*]/, 1);
  if (/^\^|^\.[*+]|^\(|\\/.test(pattern))
    return 'looks like a regular expression, and only "*" is special; write a pattern such as "/docs/*" or "*.pdf"';
  if (start === pattern || start.startsWith('.') || !HOST_CHARACTERS.test(start)) {
    const fixes = [`*${pattern}*`, ...(/^\w[\w-]*\.\w/.test(pattern) ? [`${start}/*`] : [])];
    return `can match no URL, because a pattern must match the whole URL; write ${fixes.map(showValue).join(' or ')}`;
  }
  return undefined;
}

import { escapeBytes } from '../urls.ts';

/** A target, the comma between links, or a parameter. Each is taken whole, as both `<>` and quotes may hold commas. */
const PART = /<([^<>]*)>|,|;\s*([^\s=;,<]+)\s*(?:=\s*(?:"((?:[^"\\]|\\.)*)"?|([^;,]*)))?/g;

export const isNext = (rel: string | undefined): boolean => /(^|\s)next(\s|$)/i.test(rel ?? '');

/** The targets with `rel=next` in a Link header (RFC 8288). */
export function nextInHeader(header: string): string[] {
  const targets: string[] = [];
  let target: string | undefined;
  for (const [part, reference, name, quoted, bare] of header.matchAll(PART)) {
    if (reference !== undefined || part === ',') target = reference;
    if (target === undefined || name?.toLowerCase() !== 'rel') continue;
    if (isNext(quoted ?? bare?.replaceAll("'", ''))) targets.push(escapeBytes(target));
    // Only a link's first `rel` counts.
    target = undefined;
  }
  return targets;
}

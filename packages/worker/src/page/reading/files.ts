import { type FoundLink, type FoundLinks, fileUrlOf } from '@steadfetch/core';

/** As many as a page's links, and as long. */
const MOST_FILES = 50_000;
const LONGEST_URL = 16_384;

export const TOO_MANY_FILES = `its rules name more than ${MOST_FILES} files; narrow the rule that has as: file`;

/** A page's links, led by the files that its rules named. Undefined where those are too many. */
export function withFileLinks(links: FoundLinks | null, values: string[]): FoundLinks | null | undefined {
  if (values.length === 0) return links;
  const files = [...new Set(values.map(fileUrlOf))].flatMap((url): FoundLink[] =>
    url && url.length <= LONGEST_URL ? [{ url, kind: 'file' }] : [],
  );
  if (files.length > MOST_FILES) return undefined;
  return { nofollow: false, rules: {}, ...links, links: [...files, ...(links?.links ?? [])] };
}

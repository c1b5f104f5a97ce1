import { hostPattern } from '@steadfetch/admin';
import { REASONS, RESULT_STATES, UsageError } from '@steadfetch/core';
import type { UrlSet } from '@steadfetch/store';
import { z } from 'zod';
import { LAYERS, whole, words } from './schemas.ts';

const MOST_SEARCH_CHARS = 2000;

/** The fields that choose some of a run's URLs, in a page's address, in a form and in an export's query. */
export const urlFilter = z.object({
  state: z.enum(RESULT_STATES).optional().describe('Only results in this state.'),
  host: words.optional().describe('Only this host, with www. and every port. It may be `*.domain`.'),
  match: z.enum(['exact']).optional().describe('`exact` makes `host` mean that one host and port.'),
  reason: z.enum(REASONS).optional(),
  layer: z.enum([...LAYERS, 'none']).optional(),
  status: z
    .string()
    .regex(/^([1-9](\d\d|xx)|none)$/i, 'write a status such as 404, a class such as 4xx, or none')
    .optional()
    .describe('An HTTP status such as 404, a class such as 4xx, or `none`.'),
  cause: z
    .string()
    .regex(/^[\da-f]{12}$/)
    .optional()
    .describe("One error text, by the id in the dashboard's links."),
  search: words
    .max(MOST_SEARCH_CHARS)
    .optional()
    .describe('Text that the URL contains, in any letter case or percent-encoding.'),
  depth: whole(0, 1_000_000).optional().describe('Only pages this many links from an input.'),
  change: z.enum(['new', 'changed', 'same']).optional(),
  unsafe: z
    .enum(['yes', 'no'])
    .optional()
    .describe('Whether it failed with a request, such as a POST, that may have arrived.'),
});
export type UrlFilter = z.output<typeof urlFilter>;

function statusRange(text: string): UrlSet['status'] {
  if (text.toLowerCase() === 'none') return null;
  return { from: Number(text.replace(/x/gi, '0')), to: Number(text.replace(/x/gi, '9')) };
}

/** A URL's host may end in a dot, which a pattern drops, so an exact host is normalised as a URL's is. */
function exactHost(text: string): string {
  const [, name = '', port = ''] = /^(.*?)(:\d+)?$/s.exec(text) ?? [];
  const host = text.includes('://') ? URL.parse(text)?.host : URL.parse(`http://${name}`)?.hostname.concat(port);
  if (host) return host;
  throw new UsageError(`"${text}" is not a host; write it as example.com or example.com:8080`);
}

/** Throws `UsageError` where the host is not one. */
export function setOf({
  host,
  match,
  layer,
  status,
  search,
  unsafe,
  state,
  reason,
  cause,
  depth,
  change,
}: UrlFilter): UrlSet {
  return {
    ...(host !== undefined && (match === 'exact' ? { host: exactHost(host) } : { hostPattern: hostPattern(host) })),
    layer: layer === 'none' ? null : layer,
    status: status === undefined ? undefined : statusRange(status),
    search: search?.trim() || undefined,
    unsafe: unsafe === undefined ? undefined : unsafe === 'yes',
    state,
    reason,
    cause,
    depth,
    change,
  };
}

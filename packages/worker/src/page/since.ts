// Compares a page with the one that the run named in `--since` stored for the same request.
import { createHash } from 'node:crypto';
import { type Answer, header, type JsonObject, type Settings } from '@steadfetch/core';
import { type Body, type EarlierPage, safeJson } from '@steadfetch/store';
import type { Run } from '../process/controls.ts';
import { readsLinks } from './links.ts';

const bytesOf = ({ text, raw }: Body): Buffer => raw ?? text ?? Buffer.alloc(0);

/** Where no body is kept, a 304 can stand for the earlier `data` only if the rules that gave it are the same. */
export const rulesHashOf = ({ extract, expect }: Settings): string =>
  createHash('sha256')
    // The null is part of the hashes that are stored.
    .update(JSON.stringify([extract, expect, null]))
    .digest('base64url')
    .slice(0, 12);

/** The headers that ask whether the page has changed. There are none if a 304 would not leave enough to go on with. */
export function validatorsOf(
  earlier: EarlierPage,
  settings: Settings,
  run: Run,
): { url: string; headers: Record<string, string> } | undefined {
  const { final_url: url, etag, last_modified } = earlier;
  const sameRules = earlier.rules_hash === rulesHashOf(settings);
  const needsBody = settings.store === 'body' || readsLinks(run) || settings.parser !== null || !sameRules;
  if ((needsBody && !earlier.has_body) || (!etag && !last_modified)) return undefined;
  const headers = {
    ...(etag && { 'if-none-match': etag }),
    ...(last_modified && { 'if-modified-since': last_modified }),
  };
  return { url, headers };
}

/** The page that a 304 stands for: the earlier one, with whatever headers the 304 brings up to date. */
export function unchangedAnswer(answer: Answer, earlier: EarlierPage): Answer {
  const kept = Object.entries({ etag: earlier.etag, 'last-modified': earlier.last_modified, link: earlier.link });
  const headers = {
    ...earlier.link_directives,
    ...Object.fromEntries(kept.filter(([, value]) => value !== null)),
    ...answer.headers,
  };
  return {
    ...answer,
    headers: { ...headers, 'content-type': earlier.content_type ?? undefined },
    body: bytesOf(earlier),
  };
}

/** Compares the bodies if the earlier run kept one, else what was extracted, else the validators. */
export function hasChanged(answer: Answer, data: JsonObject, earlier: EarlierPage | null, settings: Settings): boolean {
  if (!earlier) return true;
  if (answer.status === 304) return false;
  if (settings.store !== 'status' && earlier.has_body) return !answer.body.equals(bytesOf(earlier));
  if (Object.keys(data).length > 0 || earlier.data) return safeJson(data) !== safeJson(earlier.data ?? {});
  const before = earlier.etag ?? earlier.last_modified;
  return before === null || before !== header(answer.headers, earlier.etag ? 'etag' : 'last-modified');
}

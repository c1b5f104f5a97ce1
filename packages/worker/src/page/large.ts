import { Page } from '@steadfetch/content';
import type { Answer, LargeBody, Settings } from '@steadfetch/core';
import { rulesHashOf } from '@steadfetch/store';
import { keptHeadersOf } from './kept-headers.ts';
import type { PageToStore } from './read.ts';

/** The page to store for a body that is too large to read. No rule applies to it, so it has no data and no links. */
export function largePage(url: string, answer: Answer, { start, digest }: LargeBody, settings: Settings): PageToStore {
  const { contentType } = new Page(url, { ...answer, body: start }, settings.charset);
  const headers = keptHeadersOf(answer.headers);
  return {
    response: { content_type: contentType, headers, digest, rules_hash: rulesHashOf(settings) },
    size: 0,
    toArchive: answer,
  };
}

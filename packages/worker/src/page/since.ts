// Asks whether a page has changed since its last good copy, and gives a 304 its page. The ledger compares the two.
import type { Answer, EarlierPage, Headers, Settings } from '@steadfetch/core';
import { hasFileRule } from '@steadfetch/core';
import { type NewBody, type NewPage, rulesHashOf } from '@steadfetch/store';
import type { LoadedRun } from '../process/controls.ts';
import { keptHeadersOf } from './kept-headers.ts';
import { readsLinks } from './links.ts';

type RunRules = Pick<LoadedRun, 'options' | 'rules'>;

/** The earlier page's body, if it is kept where this run keeps its own. */
export const sharedBody = ({ form, charset, archive }: EarlierPage, { rules }: RunRules): NewBody | undefined =>
  form && (rules.archive ? archive === rules.archive : !charset) ? { type: 'stored', form, charset } : undefined;

/** No rule reads a large body, and it cannot be read whole. */
const isLarge = ({ form }: EarlierPage): boolean => form?.startsWith('large ') === true;

/** Whether a 304 can be stored without the body being read. A parser's code may have changed, and a crawl needs the links and the files. */
export const standsAsItIs = (earlier: EarlierPage, settings: Settings, run: RunRules): boolean =>
  (isLarge(earlier) ||
    (earlier.rules_hash === rulesHashOf(settings) && settings.parser === null && !readsLinks(run))) &&
  !hasFileRule(settings.extract) &&
  (settings.store !== 'body' || sharedBody(earlier, run) !== undefined);

/** The headers that ask whether the page has changed. There are none if a 304 would not leave enough to go on with. */
export function validatorsOf(
  earlier: EarlierPage,
  settings: Settings,
  run: RunRules,
): Record<string, string> | undefined {
  const { etag, last_modified } = earlier;
  if (!(etag || last_modified) || !((earlier.form && !isLarge(earlier)) || standsAsItIs(earlier, settings, run)))
    return undefined;
  return { ...(etag && { 'if-none-match': etag }), ...(last_modified && { 'if-modified-since': last_modified }) };
}

/** The page to store for a 304, where the earlier one stands as it is. */
export function confirmedPage(
  answer: Pick<Answer, 'headers'>,
  earlier: EarlierPage,
  settings: Settings,
  run: RunRules,
): NewPage {
  const { content_type = null, digest, size } = earlier;
  const headers = keptHeadersOf(answer.headers);
  return {
    response: { content_type, headers, digest, rules_hash: rulesHashOf(settings), keeps_data: true },
    body: settings.store === 'body' ? sharedBody(earlier, run) : undefined,
    size,
  };
}

/** The answer that a 304 stands for: the earlier one, with whatever headers the 304 brings up to date. */
export const confirmedAnswer = (answer: Answer, earlier: { headers: Headers; body: Buffer }): Answer => ({
  ...answer,
  headers: { ...earlier.headers, ...answer.headers, 'content-type': earlier.headers['content-type'] },
  body: earlier.body,
});

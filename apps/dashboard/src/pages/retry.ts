import { rowOf } from '@steadfetch/admin';
import type { UrlSet } from '@steadfetch/store';
import { z } from 'zod';
import { MOST_POSITION, whole } from '../api/schemas.ts';
import { setOf, type UrlFilter, urlFilter } from '../api/url-filter.ts';
import { parsed } from '../failure.ts';
import { count, plural } from '../view/format.ts';
import { type Html, html } from '../view/html.ts';
import { action, callout, empty, link, localPath, note, runPath, section, table, urlLink } from '../view/parts.ts';
import type { Action } from './request.ts';
import { runView } from './run-page.ts';

const SHOWN_ROWS = 20;

const retryFields = urlFilter.extend({
  /** `run` also sends again what could not be delivered. */
  scope: z.enum(['run', 'matching', 'selected']),
  position: z.preprocess((value) => [value ?? []].flat(), z.array(whole(1, MOST_POSITION))),
  /** How many URLs the button said that it would retry. */
  shown: whole(0, MOST_POSITION).optional(),
  confirmed: z.literal('yes').optional(),
  back: z.string().optional(),
});
type RetryFields = z.output<typeof retryFields>;

/** A skipped URL is retried only where its reason is named. */
export const canRetry = ({ state, reason }: UrlFilter): boolean =>
  state === 'failed' || (state === 'skipped' && !!reason);

/** Retries the URLs that a list with this filter shows, of which there were `shown`. */
export const retryButton = (run: string, label: string, filter: UrlFilter, shown?: number, primary = false): Html =>
  action(runPath(run, '/retry'), label, { ...filter, scope: 'matching', shown }, { primary });

const setToRetry = (fields: RetryFields): UrlSet => ({
  ...setOf(fields),
  state: fields.state ?? (fields.reason ? undefined : 'failed'),
  positions: fields.scope === 'selected' ? fields.position : undefined,
});

export const retry: Action = async ({ client, inspector, params, query }) => {
  const fields = parsed(retryFields, query);
  const { scope, position, shown = Infinity, confirmed, state } = fields;
  if (scope === 'selected' && position.length === 0) return { done: 'Tick the URLs to retry first.' };
  if (state === 'ok' || state === 'pending') return { done: 'Only failed and skipped URLs can be retried.' };
  const run = await client.run(params.run ?? '');
  const set = setToRetry(fields);
  const { urls, unsafe } = await inspector.count(run, set);
  if (!confirmed && (unsafe > 0 || urls > shown)) return { ask: runPath(run.id, '/retry', fields) };

  const { controls, store } = client.context;
  const retried = await controls.retryUrls(run.key, set);
  const redelivered = scope === 'run' ? await store.deliveries.retry(run.key, {}) : 0;
  if (retried + redelivered === 0) return { done: 'Nothing was retried: those URLs have been retried already.' };
  const sessions = retried > urls ? ', counting the earlier steps of their sessions' : '';
  const deliveries = redelivered > 0 ? `, and ${plural(redelivered, 'result')} sent again` : '';
  const now = await rowOf(store, run.id);
  const wait = now.state === 'paused' || now.state === 'blocked' ? ` That waits while the run is ${now.state}.` : '';
  return { done: `${plural(retried, 'URL')} will be tried again${sessions}${deliveries}.${wait}` };
};

/** Asks before a retry that would repeat an unsafe request, or take more URLs than its button said. */
export const retryQuestionPage = runView(async ({ inspector, run, query }) => {
  const fields = parsed(retryFields, query);
  const set = setToRetry(fields);
  const [{ urls, unsafe }, { rows }] = await Promise.all([
    inspector.count(run, set),
    inspector.urls(run, { ...set, unsafe: true }, { after: 0 }, SHOWN_ROWS),
  ]);
  const back = fields.back ? localPath(fields.back) : runPath(run.id, '/urls');
  const answer = (label: string, more: UrlFilter, primary: boolean): Html =>
    action(runPath(run.id, '/retry'), label, { ...fields, ...more, back, confirmed: 'yes' }, { primary });
  if (urls === 0) return { tab: 'Failures', body: empty('Nothing is left to retry', link(back, 'Go back')) };
  const body = [
    urls > (fields.shown ?? urls) &&
      callout('warn', `The button said ${count(fields.shown ?? 0)}, and ${count(urls)} match now.`),
    unsafe > 0 &&
      callout(
        'bad',
        `${plural(unsafe, 'request')} may have reached the site already. Sending one again can repeat its effect, such as an order or a payment.`,
      ),
    html`<div class="answers">
      ${unsafe < urls && answer(unsafe > 0 ? `Retry only the other ${count(urls - unsafe)}` : `Retry all ${count(urls)}`, { unsafe: 'no' }, true)}
      ${unsafe > 0 && answer(unsafe < urls ? `Retry all ${count(urls)}, and send ${count(unsafe)} again` : `Send ${count(unsafe)} again`, {}, false)}
      ${link(back, 'Go back')}</div>`,
    unsafe > 0 &&
      table(
        ['Method', '*URL', '*Cause'],
        rows.map((row) => [html`<code>${row.method}</code>`, urlLink(run.id, row), row.error]),
      ),
    unsafe > rows.length && note(`And ${count(unsafe - rows.length)} more.`),
  ];
  return { tab: 'Failures', still: true, body: section(`Retry ${plural(urls, 'URL')}?`, body) };
});

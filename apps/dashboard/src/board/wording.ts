// The board's own words assume that Redis is the whole truth. These replace them where they would mislead.
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';

const OUTSIDE_FONT = /<link href="https:\/\/fonts\.[^>]*>/g;
const POINTER = `<a href="/failures" style="position:fixed;inset:auto 0 0;z-index:100;padding:8px 16px;background:#2456cc;color:#fff;text-align:center">The Failures page lists every failed URL, also those that have no job here</a>`;
const RETRIED = 'The failed jobs that are safe to repeat will be tried again';

/** The board's page, with a link to all the failures and with nothing from outside. */
export const reworkedPage = (page: string): string =>
  page.replace(OUTSIDE_FONT, '').replace('</body>', `${POINTER}</body>`);

/** A file of the board's messages. Ours are in English, whatever the file's language. */
export async function rewordedMessages(file: Readable): Promise<string> {
  const messages = (await json(file)) as { QUEUE: { EMPTY_STATE: string; ACTIONS: { TOAST: object } } };
  messages.QUEUE.EMPTY_STATE =
    'Redis holds no {{status}} jobs of this queue. A URL that is {{status}} may have no job.';
  Object.assign(messages.QUEUE.ACTIONS.TOAST, {
    RETRY_DONE: RETRIED,
    RETRY_QUEUES_DONE: RETRIED,
    RETRY_SKIPPED:
      'Left out: {{count}}. A request such as a POST may have reached the site, so retry it from the Failures page, which asks first. A link check is made once in a run.',
  });
  return JSON.stringify(messages);
}

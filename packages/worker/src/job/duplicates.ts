import { setTimeout as sleep } from 'node:timers/promises';
import { dropParams, type Rules } from '@steadfetch/config';
import { mayLeadToSignIn } from '@steadfetch/content';
import type { UrlJob } from '@steadfetch/core';
import type { NotSent } from '@steadfetch/policy';
import type { Runtime } from '../process/runtime.ts';

/** How long a URL waits to learn whether another one's redirects end where its own have got to. */
const WAIT_MS = 2000;
/** A process's URLs that wait all ask at the same moments, and so share one query. */
const ASK_EVERY_MS = 100;

/** Skips a crawl's URL that has been redirected to a page which another of the run's URLs downloads. */
export async function skipIfDuplicate(
  runtime: Runtime,
  rules: Rules,
  { ticket, url: asked }: UrlJob,
  url: URL,
): Promise<NotSent | null> {
  const [whole = ''] = url.href.split('#', 1);
  // The run's links have lost these parameters, and a site that puts a session's id in links puts it in redirects too.
  const target = dropParams(whole, rules.for(url.host).settings.drop_params);
  // A URL that ends at a sign-in page has failed, and one that begins again after a sign-in has led nowhere yet.
  if (url.href === asked || mayLeadToSignIn(new URL(asked), new URL(target))) return null;
  for (const until = performance.now() + WAIT_MS; ; ) {
    const answer = await runtime.withStore((store) =>
      store.crawls.noteRedirect({ ticket, url: target, waited: performance.now() > until }),
    );
    if (answer === 'go') return null;
    if (answer === 'duplicate') {
      const error = 'it redirects to a page that another URL of the run has';
      return { type: 'skip', ending: { reason: 'duplicate', layer: null, error } };
    }
    await sleep(ASK_EVERY_MS - (performance.now() % ASK_EVERY_MS), undefined, { signal: runtime.aborted });
  }
}

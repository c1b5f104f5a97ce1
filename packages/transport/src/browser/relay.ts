import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Answer, failure, header, type Reply } from '@steadfetch/core';
import type { CDPSession } from 'playwright-core';
import { TransportError } from '../faults.ts';
import type { Deadline } from '../timing/deadline.ts';
import type { PageRequest, RenderJob } from './job.ts';
import {
  blankFor,
  fulfilment,
  isPage,
  isRedirect,
  isWanted,
  type PausedRequest,
  requestBody,
  requestHeaders,
} from './messages.ts';

/** For the loading of a page, and again for each step. */
const MAX_REQUESTS = 1000;
/** A page has settled when it has asked for nothing for this long. */
const QUIET_MS = 500;
/** A page that polls never settles, so only this many waves of requests are waited for. */
const MAX_WAVES = 10;

/** Hands every request of a browser to the job's `send`, and keeps track of the main document. */
export class Relay {
  /** The last top-level answer that was not a redirect. */
  document: Answer | undefined;
  documentUrl: string;
  #driven = false;
  #hops = 0;
  #requests = 0;
  readonly #pending = new Set<Promise<unknown>>();
  #onIdle: (() => void) | undefined;
  readonly #ended = new AbortController();

  constructor(
    private readonly job: RenderJob,
    private readonly deadline: Deadline,
    /** Ends the render with this error. */
    private readonly fail: (error: unknown) => void,
  ) {
    this.documentUrl = job.url;
    setMaxListeners(0, this.#ended.signal);
  }

  /** `session` is the whole browser's. Playwright's own routing would let redirect hops pass unseen. */
  async attach(session: CDPSession, mainFrameId: string): Promise<void> {
    session.on('Fetch.requestPaused', (paused) => {
      const { requestId } = paused;
      const main = paused.resourceType === 'Document' && paused.frameId === mainFrameId;
      const refuse = (): Promise<unknown> => session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
      const fulfil = (answer: Answer): Promise<unknown> =>
        session.send('Fetch.fulfillRequest', { requestId, ...fulfilment(answer) });

      const wanted = isWanted(paused) && !this.#ended.signal.aborted && ++this.#requests <= MAX_REQUESTS;
      const answered = wanted ? this.#answer(paused, main) : Promise.resolve(null);
      // The page may have cancelled the request meanwhile, and then neither command is taken.
      const done = answered.then((answer) => (answer ? fulfil(answer).catch(refuse) : refuse())).catch(() => {});
      if (wanted) this.#track(done);
    });
    await session.send('Fetch.enable');
  }

  /** Waits for what the page's scripts fetch. Waves are counted, since a slow gate is not the page's doing. */
  async settle(loaded: () => Promise<void>): Promise<void> {
    const lastWave = performance.now() + this.job.timeouts.total_seconds * 1000;
    for (let wave = 0; wave < MAX_WAVES && performance.now() < lastWave; wave++) {
      const before = this.#requests;
      await Promise.all(this.#pending);
      await this.deadline.pauseFor(sleep(QUIET_MS));
      await loaded();
      if (this.#requests === before) return;
    }
  }

  /** A step has the limits anew. From now on each navigation has its own count of redirects, since a hook may visit many pages. */
  beginStep(): void {
    this.deadline.renew();
    this.#requests = 0;
    this.#driven = true;
    this.#hops = 0;
  }

  /** Sends a request that a hook makes outside the browser. It counts as one of the page's. */
  readonly sendForHook = (request: Omit<PageRequest, 'kind' | 'signal'>): Promise<Reply> => {
    const { signal } = this.#ended;
    if (signal.aborted || ++this.#requests > MAX_REQUESTS)
      return Promise.resolve(
        failure('refused', `the page has ended, or has made ${MAX_REQUESTS} requests, which is the limit`, false),
      );
    const reply = this.job.send({ ...request, kind: 'other', signal });
    this.#track(reply.catch(() => {}));
    return reply;
  };

  end(): void {
    this.#ended.abort();
  }

  #track(request: Promise<unknown>): void {
    if (this.#pending.size === 0) {
      void this.deadline.pauseFor(
        new Promise<void>((resolve) => {
          this.#onIdle = resolve;
        }),
      );
    }
    this.#pending.add(request);
    void request.then(() => {
      this.#pending.delete(request);
      if (this.#pending.size === 0) this.#onIdle?.();
    });
  }

  /** What the browser gets. Null fails the request. */
  async #answer(paused: PausedRequest, main: boolean): Promise<Answer | null> {
    const { job } = this;
    try {
      const url = new URL(paused.request.url);
      if (main && this.#hops++ > job.maxRedirects) {
        throw new TransportError('too_many_redirects', `more than ${job.maxRedirects} redirects (max_redirects)`, true);
      }
      const [headers, body] = [requestHeaders(paused, job), requestBody(paused)];
      const { method } = paused.request;
      const kind = main ? 'main' : ['Fetch', 'XHR'].includes(paused.resourceType) ? 'data' : 'other';
      const outcome = await job.send({ url, method, headers, body, kind, signal: this.#ended.signal });
      if (main) return this.#navigated(url, outcome);
      return outcome.type === 'answer' ? outcome : null;
    } catch (error) {
      if (main) this.fail(error);
      return null;
    }
  }

  #navigated(url: URL, outcome: Reply): Answer {
    // A page stays where it is when a link or a script leads to no content.
    if (this.document && outcome.type === 'answer' && outcome.status === 204) return outcome;
    this.documentUrl = url.href;
    if (outcome.type === 'failure')
      throw new TransportError(outcome.kind, outcome.message, outcome.sent, outcome.reply);
    if (isRedirect(outcome)) {
      const location = header(outcome.headers, 'location') ?? '';
      if (URL.canParse(location, url.href) && /^https?:$/.test(new URL(location, url).protocol)) return outcome;
      throw new TransportError('bad_response', 'a redirect leads to something that is not a web address', true);
    }
    if (this.#driven) this.#hops = 0;
    this.document = outcome;
    return isPage(outcome) ? outcome : blankFor(outcome);
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import { type Answer, type Json, messageOf, withoutAnchor } from '@steadfetch/core';
import type { BrowserContext, BrowserContextOptions, CDPSession, Browser as Chromium, Page } from 'playwright-core';
import { tooLarge } from '../body/body.ts';
import { TransportError } from '../faults.ts';
import { Deadline } from '../timing/deadline.ts';
import { HookRequests } from './hook-requests.ts';
import { serialise } from './in-page.ts';
import type { BrowserHook, Rendering, RenderJob } from './job.ts';
import { isPage, withAppendix, withDom } from './messages.ts';
import { Relay } from './relay.ts';
import { Steps } from './steps.ts';

/** A page cannot be read while it navigates, so it is let settle and asked again. */
const MAX_READS = 3;
/** How often a page that is not complete yet is looked at. */
const POLL_MS = 250;

const crashed = (why: string): TransportError =>
  new TransportError('local', `the browser crashed, and will be started again (${why})`, true);

/** One render, in a context of its own, on a Chromium that does nothing else meanwhile. */
export class Visit {
  readonly #deadline: Deadline;
  readonly #relay: Relay;
  readonly #hookRequests: HookRequests;
  /** Rejects with the first thing that ends the render early. */
  readonly #failed: Promise<never>;
  #fail: (error: unknown) => void = () => {};
  #context: Promise<BrowserContext> | undefined;
  #session: Promise<CDPSession> | undefined;
  #steps: Steps | undefined;
  readonly #onCrash = (): void => this.#fail(crashed('its process ended'));
  readonly #onAbort = (): void => this.#fail(this.job.signal?.reason);

  constructor(
    private readonly chromium: Chromium,
    private readonly job: RenderJob,
  ) {
    this.#failed = new Promise((_, reject) => {
      this.#fail = reject;
    });
    this.#deadline = new Deadline({ ...job.timeouts, read_seconds: Infinity });
    this.#deadline.onStop = () => {
      const what = this.#steps?.current ? `the step ${this.#steps.current} did not end` : 'the page was not ready';
      this.#fail(new TransportError('cut_off', `${what} within ${this.#deadline.limit}`, true));
    };
    this.#relay = new Relay(job, this.#deadline, this.#fail);
    this.#hookRequests = new HookRequests(this.#relay.sendForHook, job.maxRedirects);
  }

  async run(): Promise<Rendering> {
    const { job, chromium } = this;
    chromium.on('disconnected', this.#onCrash);
    job.signal?.addEventListener('abort', this.#onAbort);
    if (job.signal?.aborted) this.#onAbort();
    try {
      return await Promise.race([this.#failed, this.#render()]);
    } catch (error) {
      if (!(error instanceof TransportError)) throw error;
      return { outcome: error.failure, finalUrl: this.#relay.documentUrl, storage: job.storage };
    } finally {
      this.#deadline.stop('cancelled');
      this.#relay.end();
      chromium.off('disconnected', this.#onCrash);
      job.signal?.removeEventListener('abort', this.#onAbort);
    }
  }

  /** Leaves nothing of this visit in the browser. */
  async close(): Promise<void> {
    this.chromium.off('context', this.#hookRequests.divert);
    await this.#hookRequests.close();
    await (await this.#context)?.close();
    await (await this.#session)?.detach();
  }

  async #render(): Promise<Rendering> {
    const { job } = this;
    const relay = this.#relay;
    this.#deadline.begin('read_seconds');
    const opening = this.#open().catch((error: unknown) => Promise.reject(crashed(firstLine(error))));
    void this.#deadline.pauseFor(opening.then(ignore, ignore));
    const page = await opening;

    // A script that navigates at once interrupts the first navigation, which is no fault.
    const refusal = await page.goto(job.url, { waitUntil: 'commit', timeout: 0 }).then(() => '', firstLine);
    if (!relay.document) throw this.#unreadable(refusal);
    await this.#settle(page);
    const failedStep = isPage(relay.document) ? await this.#takeSteps(page) : undefined;
    const hook = isPage(relay.document) && !failedStep && !this.#deadline.stopped && job.hook?.();
    if (hook) {
      await this.#runHook(hook, page);
      await this.#settle(page);
    }
    if (!failedStep) await this.#awaitComplete(page);
    const outcome = await this.#read(page);
    const finalUrl = isPage(outcome) && page.url().startsWith('http') ? page.url() : relay.documentUrl;
    relay.end();
    const storage = await page
      .context()
      .storageState()
      .catch((error: unknown) => Promise.reject(crashed(firstLine(error))));
    return { outcome, finalUrl: withoutAnchor(finalUrl), failedStep, storage: storage as unknown as Json };
  }

  async #open(): Promise<Page> {
    const { job, chromium } = this;
    this.#session = chromium.newBrowserCDPSession();
    this.#context = chromium.newContext({
      storageState: (job.storage ?? undefined) as BrowserContextOptions['storageState'],
      userAgent: job.headers['user-agent'],
      serviceWorkers: 'block',
      acceptDownloads: false,
    });
    const [session, context] = await Promise.all([this.#session, this.#context]);
    const page = (await context.newPage()).on('crash', this.#onCrash);
    const { targetInfo } = await (await context.newCDPSession(page)).send('Target.getTargetInfo');
    await this.#relay.attach(session, targetInfo.targetId);
    return page;
  }

  async #takeSteps(page: Page): Promise<string | undefined> {
    const { steps, timeouts, onPaging = ignore } = this.job;
    if (!steps) return undefined;
    const stage = { page, relay: this.#relay, deadline: this.#deadline, timeouts, settle: () => this.#settle(page) };
    this.#steps = new Steps(stage, steps());
    const failed = await this.#steps.run(onPaging);
    if (failed) await this.#noticeCrash();
    return failed;
  }

  /** A crash reaches a step or a hook before it is announced here, and is not their error. */
  async #noticeCrash(): Promise<void> {
    await (await this.#session)?.send('Browser.getVersion').catch(this.#onCrash);
  }

  async #runHook(hook: BrowserHook, page: Page): Promise<void> {
    this.#hookRequests.divert(page.context());
    this.chromium.on('context', this.#hookRequests.divert);
    this.#relay.beginStep();
    try {
      await hook(page);
    } catch (error) {
      await this.#noticeCrash();
      throw error;
    }
  }

  /** A page that never becomes complete is taken as it is, so the wait for it ends no render by a time-out. */
  async #awaitComplete(page: Page): Promise<void> {
    const began = performance.now();
    const isWorthWaiting = async (): Promise<boolean> =>
      !this.#deadline.stopped &&
      isPage(this.#relay.document as Answer) &&
      ((await this.job.waitMs?.(() => this.#read(page))) ?? 0) > performance.now() - began;
    if (!(await isWorthWaiting())) return;
    do await this.#deadline.pauseFor(sleep(POLL_MS));
    while (await isWorthWaiting());
    await this.#settle(page);
  }

  /** Until the document has loaded and is quiet, and has not been replaced by another meanwhile. */
  async #settle(page: Page): Promise<void> {
    // A page that is busy with a script is quiet too, so it has to answer first.
    const loaded = async (): Promise<void> => {
      await page.evaluate('0').catch(ignore);
      await page.waitForLoadState('load', { timeout: 0 }).catch(ignore);
    };
    for (let seen: Answer | undefined; seen !== this.#relay.document; ) {
      seen = this.#relay.document;
      await loaded();
      if (seen && isPage(seen)) await this.#relay.settle(loaded);
    }
  }

  async #read(page: Page, reads = 1): Promise<Answer> {
    const document = this.#relay.document as Answer;
    if (!isPage(document)) return document;
    const dom = await page.evaluate(serialise).catch((error: unknown) => ({ error }));
    if (typeof dom !== 'string') {
      if (reads === MAX_READS) throw this.#unreadable(firstLine(dom.error));
      await this.#settle(page);
      return this.#read(page, reads + 1);
    }
    if (page.url().startsWith('chrome-error:')) throw this.#unreadable('it shows an error page');
    const whole = withAppendix(dom, this.job.appendix?.() ?? '');
    if (Buffer.byteLength(whole) > this.job.maxBodyBytes) throw tooLarge(this.job.maxBodyBytes);
    return withDom(document, whole);
  }

  #unreadable(why: string): TransportError {
    if (!this.chromium.isConnected() || /crashed|has been closed/.test(why)) return crashed('its process ended');
    // Playwright's message ends with the URL, which may hold a credential.
    const cause = /net::\w+/.exec(why)?.[0] ?? why;
    const kind = cause.includes('TOO_MANY_REDIRECTS') ? 'too_many_redirects' : 'bad_response';
    return new TransportError(kind, `the browser cannot show the page: ${cause}`, true);
  }
}

const ignore = (): void => {};
const firstLine = (error: unknown): string => messageOf(error).split('\n', 1)[0] ?? '';

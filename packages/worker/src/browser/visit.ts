import { Page, unmet } from '@steadfetch/content';
import { type Answer, failure, type Reply, type Settings, UnusableError } from '@steadfetch/core';
import {
  classify,
  type Fault,
  HAND_BACK,
  invalidContent,
  isRepeatable,
  type NotSent,
  type Redirect,
  type Success,
} from '@steadfetch/policy';
import type { BrowserHook, PageRequest } from '@steadfetch/transport';
import { explainError, type LoadedHooks, namedHook } from '../process/named-hooks.ts';
import type { Attempt } from '../request/attempt.ts';
import { mergeCookies } from '../request/cookies.ts';
import { headersFor } from '../request/headers.ts';
import { queryFor } from '../request/query.ts';
import { guardAddress, type RequestOutcome } from '../request/redirects.ts';
import type { OutgoingRequest, SendOutcome, Sent } from '../request/round-trip.ts';
import { send } from '../request/send.ts';
import { Captures } from './captures.ts';
import { DataRequests } from './data-requests.ts';

/** A page whose data request has failed seldom gets its content after all, so it is waited for only this long. */
const WAIT_AFTER_FAILURE_SECONDS = 5;

/** This tells the browser that a request was not made. For the main document it ends the render. */
const NOT_MADE = failure('refused', 'the request was not made', false);

/** Loads one page in the browser. Each request that the page makes goes through the gate and the route like any other. */
export class BrowserVisit {
  /** The page went on after a request that is unsafe to repeat, such as a form's POST. */
  #pastUnsafe = false;
  /** The first request of the page's scripts that is unsafe to repeat and may have arrived, as its method and URL. */
  #scriptsUnsafe?: string;
  /** The main document's last request. */
  #main?: Sent<Success | Fault | Redirect>;
  /** Why a request that the page needs was not sent. */
  #prevented?: NotSent;
  /** Why a step or the hook rejected the page. */
  #rejection?: string;
  /** Those of the latest document. */
  #data?: DataRequests;
  readonly #captures = new Captures();
  /** The ledger's note that the page has sent something unsafe to repeat. One serves for all its requests. */
  #marking?: Promise<NotSent | null>;

  constructor(
    private readonly attempt: Attempt,
    private readonly hooks: LoadedHooks,
  ) {}

  /** Returns the main document's outcome, with the rendered DOM as the body of a success. */
  async run(): Promise<RequestOutcome> {
    const { attempt } = this;
    const { runtime, settings, history, session } = attempt;
    const {
      outcome: reply,
      finalUrl,
      failedStep,
      storage,
    } = await runtime.browser
      .render({
        url: attempt.start.href,
        headers: {
          'user-agent': headersFor(attempt, attempt.start, attempt.start, attempt.headers)['user-agent'] as string,
        },
        timeouts: settings.timeouts,
        maxBodyBytes: settings.max_body_bytes,
        maxRedirects: settings.max_redirects,
        signal: runtime.aborted,
        storage: session?.state.storage ?? null,
        send: (request) => (request.kind === 'main' ? this.#sendMain(request) : this.#sendResource(request)),
        steps: () => this.#settings.browser,
        onPaging: () => {
          if (this.#data) this.#data.isPaging = true;
        },
        appendix: () => this.#captures.html,
        hook: () => this.#hook(),
        waitMs: (rendered) => this.#waitMs(rendered),
      })
      .finally(() => this.#marking);
    if (this.#prevented) return this.#prevented;
    this.#rejection ??= failedStep;
    if (session && storage) session.state.storage = storage;
    if (!this.#main) return this.#withoutRequest(reply);
    attempt.hop = { ...attempt.hop, url: finalUrl };
    if (this.#main.type === 'fault') return this.#main;

    const { roundTrip } = this.#main;
    const known = { settings, history, exit: roundTrip.exit };
    if (reply.type === 'failure') await runtime.selfCheck.blame(reply, attempt.start);
    const outcome =
      reply.type === 'answer' && this.#rejection
        ? invalidContent(reply, this.#rejection, known, Math.random)
        : classify(reply, known, Date.now(), Math.random);
    return { ...outcome, roundTrip };
  }

  /** A failed data request is the page's outcome, unless the page has an `expect` and has passed it. */
  conclude<Outcome extends Sent<Success<unknown> | Fault>>(
    outcome: Outcome,
  ): Outcome | Sent<Fault & { pastUnsafe?: boolean }> {
    const isVouchedFor = outcome.type === 'success' && Object.keys(this.#settings.expect).length > 0;
    const fault = this.#main?.type === 'fault' ? null : this.#data?.fault(isVouchedFor);
    const concluded = fault ? { ...fault, roundTrip: outcome.roundTrip } : outcome;
    if (concluded.type !== 'fault') return concluded;
    const isCutShort = concluded.remedy.type === 'hand_back' && this.attempt.sending;
    if (this.#pastUnsafe || isCutShort) return { ...concluded, pastUnsafe: true };
    if (!this.#scriptsUnsafe || concluded.remedy.type === 'stop') return concluded;
    // Loading the page again sends its script's POST again. Only a failed data request is reason enough for that.
    const error = `${concluded.error}; a new load of the page repeats its ${this.#scriptsUnsafe}`;
    return { ...concluded, error, pastUnsafe: !fault };
  }

  /** Those of the document that has loaded, to whose path a redirect may have led. */
  get #settings(): Settings {
    return this.attempt.run.rules.forPage(this.attempt.start.href, this.#main?.roundTrip.request.url.href);
  }

  #hook(): BrowserHook | undefined {
    const name = this.#settings.browser.hook;
    if (name === null) return undefined;
    const hook = namedHook(this.hooks.named, name);
    return async (page) => {
      try {
        await hook(page);
      } catch (error) {
        this.#rejection = `the browser hook ${name} failed: ${explainError(error, this.hooks.file)}`;
      }
    };
  }

  /** A page is complete when it has `expect.selector`, by the same code as will judge it. */
  async #waitMs(rendered: () => Promise<Answer>): Promise<number> {
    const { expect, charset, timeouts } = this.#settings;
    const { selector } = expect;
    if (!selector || this.#rejection || this.#prevented) return 0;
    if (!unmet(new Page(this.attempt.start.href, await rendered(), charset), { selector }, {})) return 0;
    const afterFailure = this.#data?.fault(false) ? WAIT_AFTER_FAILURE_SECONDS : Infinity;
    return Math.min(timeouts.read_seconds, timeouts.total_seconds, afterFailure) * 1000;
  }

  /** A browser that crashed before it asked for the page is this worker's fault. Any other cause will not pass. */
  async #withoutRequest(reply: Reply): Promise<NotSent> {
    const { selfCheck } = this.attempt.runtime;
    if (reply.type === 'failure' && (await selfCheck.blame(reply, this.attempt.start)) === 'worker') return HAND_BACK;
    throw new UnusableError(`the browser made no request: ${reply.type === 'failure' ? reply.message : reply.status}`);
  }

  async #sendMain(request: PageRequest): Promise<Reply> {
    this.#pastUnsafe ||= this.#main?.roundTrip.request.repeatable === false;
    const outcome = await this.#send(request);
    if (!('roundTrip' in outcome)) {
      this.#prevented = outcome;
      return NOT_MADE;
    }
    this.#main = outcome;
    this.#data = new DataRequests(request.url.href);
    // A firewall's challenge is the only 2xx that is a fault here. The browser must not run its scripts.
    const isChallenge = outcome.type === 'fault' && (outcome.treatedAs ?? 300) < 300;
    return isChallenge ? NOT_MADE : outcome.roundTrip.reply;
  }

  async #sendResource(request: PageRequest): Promise<Reply> {
    const data = this.#data;
    const capture = this.#captures.reserve(request, this.#settings);
    const outcome = await this.#send(request);
    if ('roundTrip' in outcome) {
      if (!outcome.roundTrip.request.repeatable && (outcome.type !== 'fault' || outcome.mayHaveArrived))
        this.#scriptsUnsafe ??= `${request.method} ${request.url.origin}${request.url.pathname}`;
      data?.note(request, outcome, capture !== null);
      capture?.(outcome);
      return outcome.roundTrip.reply;
    }
    // A resource on a host that cannot be asked is left out. One that we hold back ourselves must not leave the page incomplete.
    const lostHost = outcome.type === 'fail_host' || outcome.type === 'host_down';
    const otherHostWaits = outcome.type === 'wait' && outcome.host !== this.attempt.start.host;
    if (!lostHost && !otherHostWaits) this.#prevented ??= outcome;
    const why = 'ending' in outcome ? outcome.ending.error : 'error' in outcome ? outcome.error : null;
    const reply = failure('refused', why ?? `${request.url.host} takes no requests now`, false);
    const { settings, history } = this.attempt;
    data?.note(request, classify(reply, { settings, history, exit: null }, Date.now(), Math.random), capture !== null);
    return reply;
  }

  async #markUnsafe(signal: AbortSignal): Promise<NotSent | null> {
    if (signal.aborted) return HAND_BACK;
    this.#marking ??= this.attempt.beforeUnsafe?.();
    return (await this.#marking) ?? null;
  }

  async #send({ url, method, body, kind, signal, ...request }: PageRequest): Promise<SendOutcome> {
    const main = kind === 'main';
    const { attempt } = this;
    const { session } = attempt;
    const blocked = guardAddress(attempt, url);
    if (blocked) return blocked;
    const { accept: _, cookie: given, ...configured } = headersFor(attempt, url, attempt.start, attempt.headers);
    const headers = { ...request.headers, ...configured };
    const crawlDelay =
      main && attempt.checkRobots ? await attempt.checkRobots(attempt, url, headers['user-agent'] ?? '') : null;
    if (crawlDelay !== null && typeof crawlDelay !== 'number') return crawlDelay;

    if (given) headers.cookie = mergeCookies(given, headers.cookie);
    // The session's jar also has the cookies of its steps that were not rendered.
    if (main || url.host === this.#main?.roundTrip.request.url.host) await session?.cookies.addTo(headers, url);
    // A page that is `idempotent` speaks for its scripts, wherever they send their requests.
    const repeatable =
      isRepeatable(method, headers) ||
      attempt.run.rules.forPage(url.href).idempotent ||
      (!main && this.#settings.idempotent);
    const asked: OutgoingRequest = {
      url,
      method,
      headers,
      query: queryFor(attempt, url, attempt.start),
      body,
      repeatable,
      crawlDelay,
      signal,
      read: 'whole',
      purpose: main ? 'page_to_check' : 'resource',
      // Once the page has begun to load, a wait cannot be left to the ledger.
      waitsInPlace: attempt.waitsInPlace || this.#main !== undefined,
      beforeSend: repeatable ? undefined : () => this.#markUnsafe(signal),
    };
    const outcome = await (attempt.send ?? send)(attempt, asked);
    const reply = 'roundTrip' in outcome ? outcome.roundTrip.reply : null;
    if (reply?.type === 'answer') await session?.cookies.take(url, reply.headers);
    return outcome;
  }
}

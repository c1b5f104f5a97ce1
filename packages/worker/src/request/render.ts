import { failure, messageOf, type Reply, UnusableError } from '@steadfetch/core';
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
import type { PageRequest, RenderJob } from '@steadfetch/transport';
import type { RequestContext } from './context.ts';
import { mergeCookies } from './cookies.ts';
import type { Request, Sent } from './exchange.ts';
import { headersFor } from './headers.ts';
import { type Chain, guardAddress, type RequestOutcome } from './redirects.ts';
import { send } from './send.ts';

/** This tells the browser that a request was not made. For the main document it ends the render. */
const NOT_MADE = failure('refused', 'the request was not made', false);

/** Loads one page in the browser. Each request that the page makes goes through the gate and the route like any other. */
export class Rendering {
  /** The page went on after a request that is unsafe to repeat, such as a form's POST. */
  pastUnsafe = false;
  /** The main document's last request. */
  #main?: Sent<Success | Fault | Redirect>;
  /** Why a request that the page needs was not sent. */
  #prevented?: NotSent;
  /** Why the `browse` hook rejected the page. */
  #rejection?: string;

  constructor(
    private readonly context: RequestContext,
    private readonly chain: Chain,
  ) {}

  /** Returns the main document's outcome, with the rendered DOM as the body of a success. */
  async run(browse: RenderJob['browse']): Promise<RequestOutcome> {
    const { context, chain } = this;
    const { caller, settings, history, session } = context;
    const { runtime } = caller;
    const {
      outcome: reply,
      finalUrl,
      storage,
    } = await runtime.browser.render({
      url: chain.start.href,
      headers: { 'user-agent': headersFor(caller, chain.start, chain.start, chain.headers)['user-agent'] as string },
      timeouts: settings.timeouts,
      maxBodyBytes: settings.max_body_bytes,
      maxRedirects: settings.max_redirects,
      signal: runtime.aborted,
      storage: session?.state.storage ?? null,
      send: (request) => (request.main ? this.#sendMain(request) : this.#sendResource(request)),
      browse: browse && ((page) => this.#catchRejection(() => browse(page))),
    });
    if (this.#prevented) return this.#prevented;
    if (session && storage) session.state.storage = storage;
    if (!this.#main) return this.#withoutRequest(reply);
    chain.hop = { ...chain.hop, url: finalUrl };
    if (this.#main.type === 'fault') return this.#main;

    const { exchange } = this.#main;
    const known = { settings, history, exit: exchange.exit };
    if (reply.type === 'failure') await runtime.selfCheck.blame(reply, chain.start);
    const outcome =
      reply.type === 'answer' && this.#rejection
        ? invalidContent(reply, this.#rejection, known, Math.random)
        : classify(reply, known, Date.now(), Math.random);
    return { ...outcome, exchange };
  }

  async #catchRejection(browse: () => unknown): Promise<void> {
    try {
      await browse();
    } catch (error) {
      this.#rejection = `the browse hook threw: ${messageOf(error)}`;
    }
  }

  /** A browser that crashed before it asked for the page is this worker's fault. Any other cause will not pass. */
  async #withoutRequest(reply: Reply): Promise<NotSent> {
    const { selfCheck } = this.context.caller.runtime;
    if (reply.type === 'failure' && (await selfCheck.blame(reply, this.chain.start)) === 'worker') return HAND_BACK;
    throw new UnusableError(`the browser made no request: ${reply.type === 'failure' ? reply.message : reply.status}`);
  }

  async #sendMain(request: PageRequest): Promise<Reply> {
    this.pastUnsafe ||= this.#main?.exchange.request.repeatable === false;
    const outcome = await this.#send(request);
    if (!('exchange' in outcome)) {
      this.#prevented = outcome;
      return NOT_MADE;
    }
    this.#main = outcome;
    // A firewall's challenge is the only 2xx that is a fault here. The browser must not run its scripts.
    const isChallenge = outcome.type === 'fault' && (outcome.treatedAs ?? 300) < 300;
    return isChallenge ? NOT_MADE : outcome.exchange.reply;
  }

  async #sendResource(request: PageRequest): Promise<Reply> {
    const outcome = await this.#send(request);
    if ('exchange' in outcome) return outcome.exchange.reply;
    // A resource on a host that cannot be asked is left out. One that we hold back ourselves must not leave the page incomplete.
    const lostHost = outcome.type === 'fail_host' || outcome.type === 'host_down';
    const otherHostWaits = outcome.type === 'wait' && outcome.host !== this.chain.start.host;
    if (!lostHost && !otherHostWaits) this.#prevented ??= outcome;
    return NOT_MADE;
  }

  async #send({ url, method, body, main, signal, ...request }: PageRequest): ReturnType<typeof send> {
    const { context, chain } = this;
    const { caller, session } = context;
    const blocked = guardAddress(caller, url);
    if (blocked) return blocked;
    const { accept: _, cookie: given, ...configured } = headersFor(caller, url, chain.start, chain.headers);
    const headers = { ...request.headers, ...configured };
    const crawlDelay =
      main && chain.checkRobots ? await chain.checkRobots(caller, url, headers['user-agent'] ?? '') : null;
    if (crawlDelay !== null && typeof crawlDelay !== 'number') return crawlDelay;

    if (given) headers.cookie = mergeCookies(given, headers.cookie);
    // The session's jar also has the cookies of its steps that were not rendered.
    if (main || url.host === this.#main?.exchange.request.url.host) await session?.cookies.addTo(headers, url);
    const repeatable = isRepeatable(method, headers);
    const asked: Request = {
      url,
      method,
      headers,
      body,
      repeatable,
      crawlDelay,
      signal,
      read: 'whole',
      purpose: main ? 'page_to_check' : 'resource',
      // Once the page has begun to load, a wait cannot be left to the ledger.
      waitsInPlace: this.#main !== undefined,
      beforeSend: main && !repeatable ? chain.beforeUnsafe : undefined,
    };
    const outcome = await (chain.send ? chain.send(context, chain, asked) : send(context, asked));
    const reply = 'exchange' in outcome ? outcome.exchange.reply : null;
    if (reply?.type === 'answer') await session?.cookies.take(url, reply.headers);
    return outcome;
  }
}

import { failure, messageOf, type Outcome, UnusableError } from '@steadfetch/core';
import { isRepeatable, isSuccess, redirectOf } from '@steadfetch/policy';
import type { PageRequest } from '@steadfetch/transport';
import { type Chain, guard } from './chain.ts';
import { Halt, handBack } from './halt.ts';
import { headersFor } from './headers.ts';
import type { Hooks } from './hooks.ts';
import { judge, pass } from './judge.ts';
import type { Session } from './session.ts';
import type { Step, Trip } from './trip.ts';

export interface Rendered {
  /** The last step of the main document, with the rendered page as its outcome. */
  step: Step;
  /** Why the `browse` hook rejected the page. */
  rejected?: string;
  /** The page was taken on by a request that is unsafe to repeat, such as a form's POST, and then by others. */
  unsafe: boolean;
}

/** The browser's cookies, and over them the session's, which also has those of steps that were not rendered. */
function withJar(sent: string | undefined, kept: string): string {
  const pairs = [...(sent?.split('; ') ?? []), ...kept.split('; ')];
  return [...new Map(pairs.map((pair) => [pair.split('=')[0], pair])).values()].join('; ');
}

/** Loads a page in the browser. Each of its requests is a step like any other. */
export async function render(
  trip: Trip,
  chain: Chain,
  session: Session | null,
  browse: Hooks['browse'],
): Promise<Rendered> {
  const { runtime } = trip;
  const { settings } = trip.run.rules.for(chain.start.host);
  let main: Step | undefined;
  let unsafe = false;
  let withheld: Halt | undefined;

  async function step({ url, method, headers, body, main: isMain, signal }: PageRequest): Promise<Step> {
    guard(trip, url);
    const crawlDelay = isMain ? await runtime.robots.permit(trip, url) : null;
    const { accept: _, ...ours } = headersFor(trip, url, chain.start, chain.headers);
    const all = { ...headers, ...ours };
    const kept = session && (isMain || url.host === main?.request.url.host) && (await session.cookies.headerFor(url));
    if (kept) all.cookie = withJar(all.cookie, kept);
    const repeatable = isRepeatable(method, all);
    // Once the page has begun, a wait cannot be left to the ledger.
    const made = await trip.step({
      url,
      method,
      headers: all,
      body,
      repeatable,
      crawlDelay,
      read: 'whole',
      patient: main !== undefined,
      signal,
      beforeSend: isMain && !repeatable ? chain.beforeUnsafe : undefined,
    });
    if (made.outcome.type === 'answer') await session?.cookies.take(url, made.outcome.headers);
    return made;
  }

  async function send(request: PageRequest): Promise<Outcome> {
    if (!request.main) {
      const part = await step(request).catch((error) => {
        if (!(error instanceof Halt)) throw error;
        // A part on a host that cannot be asked is left out. One that we held back must not leave the page incomplete.
        const { stoppage } = error;
        const elsewhere =
          stoppage.type === 'abandon' ||
          (stoppage.type === 'wait' && stoppage.host && stoppage.host !== chain.start.host);
        if (!elsewhere) withheld ??= error;
        return null;
      });
      if (!part) return failure('refused', 'its host or address may not be asked now', false);
      const { history } = trip;
      await judge(trip, part, { tell: () => ({ run: null }) }).finally(() => (trip.history = history));
      return part.outcome;
    }
    if (main) await runtime.gate.release(main.permit);
    unsafe ||= main?.request.repeatable === false;
    main = await step(request);
    const { outcome } = main;
    // The page's other requests need permits too. Any other outcome ends the load, and keeps its permit to be judged.
    if (outcome.type === 'answer' && (isSuccess(outcome.status) || redirectOf(outcome, request.url, request.method))) {
      pass(trip, main, isSuccess(outcome.status));
    }
    return outcome;
  }

  let rejected: string | undefined;
  try {
    const { outcome, finalUrl, storage } = await runtime.browser.render({
      url: chain.start.href,
      headers: { 'user-agent': headersFor(trip, chain.start, chain.start, chain.headers)['user-agent'] as string },
      timeouts: settings.timeouts,
      maxBodyBytes: settings.max_body_bytes,
      maxRedirects: settings.max_redirects,
      signal: runtime.aborted,
      storage: session?.state.storage ?? null,
      send,
      browse:
        browse &&
        (async (page) => {
          try {
            await browse(page);
          } catch (error) {
            rejected = `the browse hook threw: ${messageOf(error)}`;
          }
        }),
    });
    if (withheld) throw withheld;
    if (session && storage) session.state.storage = storage;
    if (!main) {
      if (outcome.type === 'failure' && outcome.kind === 'local')
        await runtime.selfCheck.isOwn(outcome, chain.start, undefined);
      else
        throw new UnusableError(
          `the browser made no request: ${outcome.type === 'failure' ? outcome.message : outcome.status}`,
        );
      throw handBack();
    }
    chain.hop = { ...chain.hop, url: finalUrl };
    return { step: { ...main, outcome }, rejected, unsafe };
  } catch (error) {
    if (main) await runtime.gate.release(main.permit);
    throw error;
  }
}

import {
  failure,
  isRepeatable,
  isSuccess,
  messageOf,
  type Outcome,
  redirectOf,
  UnusableError,
} from '@steadfetch/policy';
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

  async function step({ url, method, headers, body, main: isMain }: PageRequest): Promise<Step> {
    guard(trip, url);
    const crawlDelay = isMain ? await runtime.robots.permit(trip, url) : null;
    const { accept: _, ...ours } = headersFor(trip, url, chain.start, chain.headers);
    const all = { ...headers, ...ours };
    const repeatable = isRepeatable(method, all);
    // Once the page has begun, a wait cannot be left to the ledger.
    return trip.step({
      url,
      method,
      headers: all,
      body,
      repeatable,
      crawlDelay,
      read: 'whole',
      patient: main !== undefined,
    });
  }

  async function send(request: PageRequest): Promise<Outcome> {
    if (!request.main) {
      const part = await step(request).catch((error) => {
        if (error instanceof Halt) return null;
        throw error;
      });
      if (!part) return failure('refused', 'its host or address may not be asked now', false);
      const { history } = trip;
      await judge(trip, part, { tell: () => ({ run: null }) }).finally(() => (trip.history = history));
      return part.outcome;
    }
    if (main) await runtime.gate.release(main.permit);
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
    return { step: { ...main, outcome }, rejected };
  } catch (error) {
    if (main) await runtime.gate.release(main.permit);
    throw error;
  }
}

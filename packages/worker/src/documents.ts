import { setTimeout as sleep } from 'node:timers/promises';
import { routeNameOf } from '@steadfetch/config';
import { hostOf, InputError, UnusableError, type UrlRecord } from '@steadfetch/core';
import { type History, nextStep, type Outcome, type Step } from '@steadfetch/policy';
import type { ListedRecord } from '@steadfetch/store';
import { Authenticator } from './auth/authenticator.ts';
import type { NamedHooks } from './process/named-hooks.ts';
import { type Connections, Runtime } from './process/runtime.ts';
import { type Attempt, attemptWithoutJob, descentFromSitemap } from './request/attempt.ts';
import { followRedirects } from './request/redirects.ts';
import { RobotsFiles } from './robots/files.ts';

/** The sitemap protocol allows 50 MiB. */
const MOST_BYTES = 64 << 20;
/** How long to wait where the gate names no time, as for a free slot. */
const RETRY_MS = 250;

interface Document {
  /** Where its redirects led. */
  url: string;
  body: Buffer;
}

/** Fetches what a producer reads, such as sitemaps, through the same gate and route as its run's pages. */
export class Documents {
  readonly #robots: RobotsFiles;
  readonly #authenticator: Authenticator;

  private constructor(
    private readonly runtime: Runtime,
    hooks: NamedHooks,
  ) {
    this.#authenticator = new Authenticator(hooks);
    this.#robots = new RobotsFiles(runtime);
  }

  static async open(connections: Connections, hooks: NamedHooks = {}): Promise<Documents> {
    const runtime = new Runtime(connections, null);
    await runtime.heartbeat.start().catch(async (error) => {
      await runtime.close();
      throw error;
    });
    return new Documents(runtime, hooks);
  }

  /** Gets a document, with the retries that the run's policy allows. Throws `InputError` with the cause if it cannot. */
  async get(runId: number, { url, headers, route, listedBy }: ListedRecord): Promise<Document> {
    const { runtime } = this;
    const host = hostOf(url);
    const run = await runtime.controls.run(runId);
    if (!run) throw new InputError(`${url} was not fetched, as its run is gone`);
    const spent = await runtime.withStore((store) => store.progress.run(run.name));
    const used = (['bytes', 'cost'] as const).find((key) => (spent?.[key] ?? 0) >= (run.rules.budget[key] ?? Infinity));
    if (used)
      throw new InputError(`${url} was not fetched, as budget.${used} is used up; raise it and give the input again`);
    const name = routeNameOf(route, run.rules.for(host).settings, false, run.options);
    const attempt = attemptWithoutJob(runtime, run, url, {
      routeName: name,
      pinned: route !== undefined,
      ...(listedBy && descentFromSitemap(host, listedBy)),
    });
    try {
      return await this.#getWithRetries(attempt, url, headers);
    } catch (error) {
      throw error instanceof UnusableError ? new InputError(`cannot fetch ${url}: ${error.message}`) : error;
    } finally {
      attempt.memory.free();
      const { bytes, cost, route: taken = name } = attempt.spend;
      await runtime.withStore((store) => store.ledger.spend(runId, host, taken, bytes, cost));
    }
  }

  close(): Promise<void> {
    return this.runtime.close();
  }

  /** A document is no URL of the ledger, so its backoffs and its host's pauses are waited out here. */
  async #getWithRetries(attempt: Attempt, url: string, headers: UrlRecord['headers']): Promise<Document> {
    const { controls, aborted } = this.runtime;
    const { settings } = attempt;
    const deadline = controls.now() + settings.deadline_seconds * 1000;
    for (let history: History = {}; ; ) {
      const child = attempt.child(settings, url, {
        history,
        headers,
        checkRobots: this.#robots.check,
        send: this.#authenticator.send,
        waitsInPlace: true,
        maxBodyBytes: MOST_BYTES,
      });
      const outcome = await followRedirects(child);
      if (outcome.type === 'success') return { url: child.hop.url, body: outcome.page.body };
      const exit = outcome.type === 'fault' ? outcome.roundTrip.exit : null;
      const now = controls.now();
      const step = nextStep(outcome, { settings, history, exit, repeatable: true }, { runMs: now, startedMs: now });
      const waitMs = waitAfter(outcome, step);
      if (!step.attempt ? now + waitMs > deadline : waitMs === Infinity)
        throw new InputError(`cannot fetch ${url}: ${explain(outcome, step)}`);
      history = step.attempt?.history ?? history;
      await sleep(waitMs, undefined, { signal: aborted });
    }
  }
}

/** Infinity where waiting would not help. */
function waitAfter(outcome: Outcome, step: Step): number {
  if (step.verb === 'retry') return step.waitMs;
  if (step.verb !== 'wait' || step.block) return Infinity;
  return outcome.type === 'wait' && outcome.wait ? (outcome.wait.ms ?? Infinity) : RETRY_MS;
}

function explain(outcome: Outcome, step: Step): string {
  if ('ending' in step) return step.ending.error ?? step.ending.reason;
  if (outcome.type === 'wait' && outcome.wait) return outcome.wait.detail;
  return (step.verb === 'wait' && step.block?.reason) || 'its host is busy';
}

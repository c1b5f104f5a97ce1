import type { Answer } from '@steadfetch/core';
import { isSuccess, mayHaveArrived, pastDeadline } from '@steadfetch/policy';
import type { EarlierPage } from '@steadfetch/store';
import { type Chain, follow } from './chain.ts';
import { conclude } from './conclusion.ts';
import { Cookies } from './cookies.ts';
import { Halt } from './halt.ts';
import { hasCredentials } from './headers.ts';
import type { Hooks } from './hooks.ts';
import { type Judgement, judge } from './judge.ts';
import { type Reading, readPage, validatorsOf } from './reading.ts';
import { render } from './render.ts';
import { MOST_CRASHES } from './stoppages.ts';
import type { Conclusion, Task } from './task.ts';
import { type Step, Trip } from './trip.ts';
import { askWitness } from './witness.ts';

/** Commits "sending", and throws `Halt` if the claim is no longer this job's. */
export type MarkSending = (task: Task) => Promise<void>;

/** One attempt at one URL. It throws `Halt` wherever no request is to be made. */
export class Attempt {
  readonly #trip: Trip;
  readonly #chain: Chain;
  #earlier: EarlierPage | null = null;

  constructor(
    private readonly task: Task,
    private readonly hooks: Hooks,
    markSending: MarkSending,
  ) {
    const { runtime, run, job, claim, session, memory, settings } = task;
    const route = runtime.exits.route(run, task.routeName);
    const pinned = task.namesRoute || (session !== null && (route.type !== 'direct' || session.state.pinned === true));
    this.#trip = new Trip(runtime, run, job, { route, pinned, spend: task.spend, memory: task.bodies });
    task.trip = this.#trip;
    this.#trip.history = memory.history ?? (session?.state.lost ? { exit: session.state.lost, leave: true } : {});
    if (session) this.#trip.session = { id: session.id, exit: session.state.exit };
    this.#chain = {
      start: new URL(job.url),
      headers: claim?.request?.headers,
      body: claim?.request?.body,
      hop: memory.hop ?? { url: job.url, method: task.method, count: 0 },
      cookies: session?.cookies ?? new Cookies(memory.cookies),
      inSession: session !== null,
      polite: true,
      read: settings.store === 'status' ? 'head' : 'whole',
      beforeUnsafe: () => markSending(task),
    };
  }

  async run(): Promise<Conclusion> {
    const { runtime, run, job, session, settings } = this.task;
    if (this.#isLate())
      throw new Halt({
        type: 'end',
        state: 'failed',
        ending: { reason: 'deadline_exceeded', layer: null, error: null },
      });
    const why = this.#whyInterrupted();
    if (why) throw new Halt({ type: 'interrupt', why });
    if (job.witness) await askWitness(this.task, this.#trip.aside(), job.witness, this.hooks);
    if (run.options.since) await this.#recall(run.options.since);

    const chain = this.#chain;
    // A browser opens a URL; it does not send a record's method and body.
    const rendered = settings.render && this.task.method === 'GET' ? await this.#render() : null;
    const step = rendered?.step ?? (await follow(this.#trip, chain, () => this.#hopped()));
    try {
      const conditional = chain.validators?.url === chain.hop.url;
      const { outcome } = step;
      const arrived =
        outcome.type === 'answer' && (isSuccess(outcome.status) || (conditional && outcome.status === 304));
      const reading = rendered?.rejected ? { invalid: rendered.rejected } : arrived ? await this.#read(outcome) : null;
      const judgement = await judge(this.#trip, step, {
        // The URL's own limits on retries hold, wherever its redirects led.
        settings,
        startedMs: runtime.view.clockOf(run) - this.#trip.durationMs,
        conditional,
        pastUnsafe: rendered?.unsafe,
        invalid: reading?.invalid,
        credentials: outcome.type === 'answer' && outcome.status === 401 && hasCredentials(step.request.headers),
        tell: rendered && arrived ? () => ({ latencyMs: undefined }) : undefined,
      });
      this.#observe(step, judgement);
      const wasBound = session?.state.exit !== undefined;
      if (session && judgement.counts) {
        this.#bindSession(rendered?.unsafe || (!step.request.repeatable && mayHaveArrived(outcome)));
        session.state.requests = (session.state.requests ?? 0) + 1;
      }
      return conclude(this.task, { trip: this.#trip, step, hop: chain.hop, judgement, reading, wasBound });
    } catch (error) {
      runtime.gate.release(step.permit).catch(() => {});
      throw error;
    }
  }

  #whyInterrupted(): string | null {
    const { runtime, session, settings, memory, namesRoute, wantedRoute } = this.task;
    if (!session) return null;
    const { broken, route, pinned } = session.state;
    if (broken || memory.hop) return broken ?? null;
    if (route === 'direct' && wantedRoute !== 'direct' && (namesRoute || !pinned))
      return `it began direct, and this step is to take route ${wantedRoute}; name that route in its first step`;
    return session.spent(settings, runtime.view.now());
  }

  #observe({ outcome }: Step, { name: decision, layer, error }: Judgement): void {
    const { durationMs, bytesReceived: bytes } = this.#trip;
    const status = (outcome.type === 'answer' ? outcome : outcome.reply)?.status ?? null;
    this.hooks.onAttempt?.({ decision, layer, status, durationMs, bytes });
    this.task.runtime.log.debug({ url: this.task.job.url, status, decision, error }, 'attempt');
  }

  /** Where an operator's pause of its host or route has been lifted since its first attempt, its time starts anew. */
  #isLate(): boolean {
    const { runtime, run, job, settings } = this.task;
    const { history } = this.#trip;
    if (history.firstAt === undefined) return false;
    const now = runtime.view.clockOf(run);
    if (job.released) history.firstAt = Math.max(history.firstAt, now - (runtime.view.now() - job.released));
    return pastDeadline(history, settings, now);
  }

  async #recall(since: string): Promise<void> {
    const { runtime, run, job, settings } = this.task;
    const earlier = await runtime.patiently(() => runtime.store.ledger.earlier(run.id, job.seq, since, false));
    const headers =
      earlier &&
      !settings.render &&
      this.#chain.hop.method === 'GET' &&
      validatorsOf(earlier, settings, run, this.hooks.extract);
    if (earlier && headers) this.#chain.validators = { url: earlier.final_url, headers };
    this.#earlier = earlier;
  }

  async #render(): ReturnType<typeof render> {
    const { task } = this;
    const rendered = await render(this.#trip, this.#chain, task.session, this.hooks.browse);
    const { outcome } = rendered.step;
    if (outcome.type !== 'failure' || outcome.kind !== 'local') return rendered;
    task.memory.crashes = (task.memory.crashes ?? 0) + 1;
    if (task.memory.crashes < MOST_CRASHES) return rendered;
    await task.runtime.gate.release(rendered.step.permit);
    throw new Halt({
      type: 'end',
      state: 'failed',
      ending: { reason: 'worker_crashed', layer: null, error: outcome.message },
    });
  }

  /** From here on, a wait is taken up at this hop and not at the start. */
  #hopped(): void {
    const { task } = this;
    const { hop, cookies } = this.#chain;
    const { history, counted } = task.memory;
    task.memory = { history, counted, hop, cookies: task.session ? undefined : cookies.toJSON() };
    this.#bindSession(hop.pastUnsafe ?? false);
  }

  #bindSession(unsafe: boolean): void {
    const { session, namesRoute, runtime } = this.task;
    const { route, ownExit, session: bound } = this.#trip;
    if (!session || !bound) return;
    if (!session.state.exit && ownExit) session.bind(route, namesRoute, ownExit, runtime.view.now());
    session.state.unsafe ||= unsafe;
    bound.exit = session.state.exit;
  }

  async #read(answer: Answer): Promise<Reading> {
    const { runtime, run, job, settings, memory } = this.task;
    const claim = this.task.claim && {
      ...this.task.claim,
      attempts: this.task.claim.attempts - (memory.counted ? 1 : 0),
    };
    const { since } = run.options;
    const earlier =
      since && this.#earlier?.has_body
        ? await runtime.patiently(() => runtime.store.ledger.earlier(run.id, job.seq, since, true))
        : this.#earlier;
    return readPage({ job, run, claim, settings, finalUrl: this.#chain.hop.url, answer, earlier }, this.hooks.extract);
  }
}

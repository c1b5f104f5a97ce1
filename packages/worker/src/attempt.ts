import { type Answer, isSuccess, mayHaveArrived, pastDeadline, type RouteType } from '@steadfetch/policy';
import type { EarlierPage, Entry } from '@steadfetch/store';
import { type Chain, follow, plainGet } from './chain.ts';
import { Cookies } from './cookies.ts';
import { evidenceOf } from './evidence.ts';
import { Halt } from './halt.ts';
import { hasCredentials } from './headers.ts';
import type { Hooks } from './hooks.ts';
import { type Judgement, judge } from './judge.ts';
import { type Reading, readPage, validatorsOf } from './reading.ts';
import { pauseWait, rateWait } from './refusals.ts';
import { render } from './render.ts';
import { MOST_CRASHES, parkOf, sizeOf } from './stoppages.ts';
import type { Conclusion, Task } from './task.ts';
import { type Step, Trip } from './trip.ts';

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
    this.#trip = new Trip(runtime, run, job, route, { spend: task.spend, memory: task.bodies });
    this.#trip.history = memory.history ?? (session?.state.lost ? { exit: session.state.lost, leave: true } : {});
    if (session) this.#trip.session = { id: session.id, exit: session.state.exit };
    this.#chain = {
      start: new URL(job.url),
      headers: claim?.request?.headers,
      body: claim?.request?.body,
      hop: memory.hop ?? { url: job.url, method: claim?.request?.method ?? 'GET', count: 0 },
      cookies: session?.cookies ?? new Cookies(memory.cookies),
      inSession: session !== null,
      polite: true,
      read: settings.store === 'status' ? 'head' : 'whole',
      beforeUnsafe: () => markSending(task),
    };
  }

  async run(): Promise<Conclusion> {
    const { runtime, run, job, session, settings, memory } = this.task;
    const startedMs = runtime.view.clockOf(run);
    if (pastDeadline(this.#trip.history, settings, startedMs)) {
      return { entry: { ...this.task.entry('failed'), reason: 'deadline_exceeded' } };
    }
    const why = session && (session.state.broken ?? (memory.hop ? null : session.spent(settings, runtime.view.now())));
    if (why) throw new Halt({ type: 'interrupt', why });
    if (job.witness) await this.#askWitness(job.witness);
    if (run.options.since) await this.#recall(run.options.since);

    const chain = this.#chain;
    // A browser opens a URL; it does not send a record's method and body.
    const rendered = settings.render && chain.hop.method === 'GET' ? await this.#render() : null;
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
        invalid: reading?.invalid,
        credentials: outcome.type === 'answer' && outcome.status === 401 && hasCredentials(step.request.headers),
        tell: rendered && arrived ? () => ({ latencyMs: undefined }) : undefined,
      });
      return this.#conclude(step, judgement, reading);
    } catch (error) {
      runtime.gate.release(step.permit).catch(() => {});
      throw error;
    }
  }

  /** A probe of a page that is known to work tells a bad host from bad pages, and costs no URL an attempt. */
  async #askWitness(url: string): Promise<void> {
    const { task } = this;
    const trip = this.#trip.aside();
    const step = await follow(trip, plainGet(url, { read: this.#chain.read, polite: true }));
    const { outcome } = step;
    const checks = outcome.type === 'answer' && isSuccess(outcome.status) && !task.settings.render;
    const arrival = { ...task, job: { ...task.job, url }, finalUrl: url, earlier: null };
    const reading = checks ? await readPage({ ...arrival, answer: outcome }, this.hooks.extract) : null;
    await judge(trip, step, { invalid: reading?.invalid, credentials: hasCredentials(step.request.headers) });
  }

  async #recall(since: string): Promise<void> {
    const { runtime, run, job, settings } = this.task;
    const earlier = await runtime.patiently(() => runtime.store.ledger.earlier(run.id, job.seq, since, false));
    const headers =
      earlier && !settings.render && this.#chain.hop.method === 'GET' && validatorsOf(earlier, settings, run);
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
    task.memory = { history: task.memory.history, hop, cookies: task.session ? undefined : cookies.toJSON() };
    this.#bindSession(hop.pastUnsafe ?? false);
  }

  #bindSession(unsafe: boolean): void {
    const { session, routeName, runtime } = this.task;
    const { exit, session: bound } = this.#trip;
    if (!session || !exit || !bound) return;
    session.bind(routeName, exit.id, runtime.view.now());
    session.state.unsafe ||= unsafe;
    bound.exit = exit.id;
  }

  async #read(answer: Answer): Promise<Reading> {
    const { runtime, run, job, claim, settings } = this.task;
    const { since } = run.options;
    const earlier =
      since && this.#earlier?.has_body
        ? await runtime.patiently(() => runtime.store.ledger.earlier(run.id, job.seq, since, true))
        : this.#earlier;
    return readPage({ job, run, claim, settings, finalUrl: this.#chain.hop.url, answer, earlier }, this.hooks.extract);
  }

  #conclude(step: Step, judgement: Judgement, reading: Reading | null): Conclusion {
    const { task } = this;
    const { session, settings } = task;
    const { outcome, permit, request } = step;
    const { next, counts, history } = judgement;
    const { hop } = this.#chain;
    const wasBound = session?.state.exit !== undefined;
    if (session && counts) {
      this.#bindSession(!request.repeatable && mayHaveArrived(outcome));
      session.state.requests = (session.state.requests ?? 0) + 1;
    }
    // A retry begins at the start, as a redirect's target may have expired, unless that would repeat an unsafe request.
    task.memory = hop.pastUnsafe ? { ...task.memory, history, sending: undefined } : { history };

    const entry = task.entry(
      ({ store: 'ok', fail: 'failed', backoff: 'backoff', again: 'return' } as const)[next.type],
    );
    const answer = outcome.type === 'answer' ? outcome : outcome.reply;
    Object.assign(entry, this.#evidence(step, judgement, answer));
    if (next.type === 'fail') entry.reason = next.reason;

    const turnMs = permit.nextIn - (performance.now() - permit.grantedAt);
    const wait =
      judgement.host === 'refusal' && next.type === 'again'
        ? pauseWait(judgement.pausedMs)
        : rateWait(turnMs, permit, permit.ask, request.crawlDelay ?? null);
    Object.assign(entry, {
      host_gate: permit.ask.gate,
      size: sizeOf(permit, step.durationMs),
      park: wait && parkOf(task, wait),
    });

    if (reading && reading.invalid === undefined) {
      const witness = hop.count === 0 && !task.claim?.request && !session?.name;
      return { entry: Object.assign(entry, reading.fields, { witness }), body: reading.body };
    }
    const failed = next.type === 'fail';
    if (session && wasBound && judgement.exit === 'down') {
      Object.assign(
        entry,
        { decision: 'stop' },
        session.interrupt(`it lost its exit ${step.exit.id} (${judgement.error})`, settings, failed),
      );
    } else if (
      session &&
      failed &&
      (settings.stop_statuses.includes(answer?.status ?? 0) || (task.claim?.request?.method ?? 'GET') !== 'GET')
    ) {
      Object.assign(entry, session.interrupt(`its step ${task.job.url} failed (${judgement.error})`, settings, true));
    }
    return { entry };
  }

  #evidence({ request, exit }: Step, judgement: Judgement, answer: Answer | undefined): Partial<Entry> {
    const { runtime, session, settings, routeName } = this.task;
    const { route, durationMs, bytesReceived } = this.#trip;
    const proxied: RouteType = route.type === 'proxy' ? (session ? 'sticky' : 'rotating') : route.type;
    const { name: decision, layer, next } = judgement;
    const keeps = answer && (settings.evidence_on.includes(answer.status) || judgement.run === 'failure');
    this.hooks.onAttempt?.({ decision, layer, status: answer?.status ?? null, durationMs, bytes: bytesReceived });
    runtime.log.debug(
      { url: this.task.job.url, status: answer?.status, decision, error: judgement.error ?? undefined },
      'attempt',
    );
    return {
      decision,
      layer,
      error: judgement.error,
      counted: judgement.counts,
      host: request.url.host,
      http_status: answer?.status,
      retry_after: judgement.hint?.text,
      wait_ms: next.type === 'backoff' || next.type === 'again' ? judgement.waitMs : undefined,
      duration_ms: Math.round(durationMs),
      bytes_received: bytesReceived,
      at_ms: runtime.view.now(),
      route: routeName,
      route_type: settings.render ? 'browser' : proxied,
      exit: exit.key === null ? undefined : exit.id,
      session_id: session?.id,
      session_scope: settings.session_scope ?? undefined,
      ...(keeps && evidenceOf(answer, request.headers, settings, runtime.env)),
    };
  }
}

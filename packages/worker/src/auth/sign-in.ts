import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Auth, messageOf, within } from '@steadfetch/core';
import { HAND_BACK, type History, type NotSent, nextStep } from '@steadfetch/policy';
import { type NamedHooks, namedHook } from '../process/named-hooks.ts';
import type { Attempt } from '../request/attempt.ts';
import { waitFor } from '../request/refusals.ts';
import { type Credentials, inHeaders, MOST_BYTES, refused, type SignInOutcome } from './credentials.ts';
import { submitLoginForm } from './login-form.ts';
import { requestToken } from './oauth2.ts';

/** Where a process stands with one origin. */
type State =
  | { type: 'signed_out' }
  | { type: 'signing_in'; done: Promise<Credentials | NotSent>; run: number }
  | { type: 'signed_in'; credentials: Credentials }
  /** The last try met a fault that may pass. Times are on the database's clock. */
  | { type: 'backing_off'; until: number; error: string }
  /** A wrong password must not be tried again by each URL, only after the run has been resumed or changed. */
  | { type: 'refused'; outcome: NotSent; run: number; version: number };

/** How long to wait where the gate names no time, as for a free slot. */
const RETRY_MS = 100;

/** Signs one process in to one origin. Only one sign-in is in flight, and all the requests that need it wait for it. */
export class SignIn {
  #state: State = { type: 'signed_out' };
  #history: History = {};
  /** When the credentials in use were obtained, on the database's clock. */
  signedInAt = 0;

  constructor(
    private readonly origin: URL,
    private readonly auth: Auth,
    private readonly hooks: NamedHooks,
  ) {}

  isCurrent(credentials: Credentials): boolean {
    return this.#state.type === 'signed_in' && this.#state.credentials === credentials;
  }

  /** The site has refused these credentials. Of all the requests that met that, only the first has any effect. */
  discard(credentials: Credentials): void {
    if (this.isCurrent(credentials)) this.#state = { type: 'signed_out' };
  }

  /** Requests that are not `urgent` let the others go first, so that a refused one is repeated while its credentials are new. */
  async credentials(attempt: Attempt, urgent: boolean): Promise<Credentials | NotSent> {
    const state = this.#state;
    if (state.type === 'signed_in' && performance.now() < state.credentials.renewAt) return state.credentials;
    if (state.type === 'refused' && state.run === attempt.run.id && state.version >= attempt.run.version)
      return state.outcome;
    if (state.type === 'backing_off' && state.until > attempt.runtime.controls.now() + RETRY_MS)
      return this.#wait(state.until - attempt.runtime.controls.now(), state.error);

    const signingIn = state.type === 'signing_in' ? state : this.#start(attempt);
    const outcome = await signingIn.done;
    // What stopped another run's sign-in, such as its pause, need not stop this one's.
    if (outcome.type !== 'credentials' && signingIn.run !== attempt.run.id) return this.credentials(attempt, urgent);
    if (!urgent) await nextTurn();
    return outcome;
  }

  #start(attempt: Attempt): Extract<State, { type: 'signing_in' }> {
    const done = this.#signIn(attempt).finally(() => {
      // After a fault, another request may have begun the next sign-in already.
      if (this.#state.type === 'signing_in' && this.#state.done === done) this.#state = { type: 'signed_out' };
    });
    this.#state = { type: 'signing_in', done, run: attempt.run.id };
    return this.#state;
  }

  async #signIn(attempt: Attempt): Promise<Credentials | NotSent> {
    const { auth, origin } = this;
    const { controls } = attempt.runtime;
    const configured = attempt.run.rules.for(origin.host).settings;
    // A sign-in has no limit on attempts. It is tried for as long as a host that is down would be.
    const settings = { ...configured, max_attempts: Infinity, deadline_seconds: configured.breaker.give_up_seconds };
    const child = attempt.child(settings, origin.href, {
      history: this.#history,
      onBehalfOf: origin,
      maxBodyBytes: MOST_BYTES,
    });
    const startedMs = controls.clockOf(attempt.run);
    const outcome = await ('hook' in auth
      ? this.#callHook(auth.hook, settings.timeouts.total_seconds)
      : 'form' in auth
        ? submitLoginForm(child, origin, auth.form)
        : requestToken(child, auth.oauth2));
    if (outcome.type === 'credentials') {
      this.#state = { type: 'signed_in', credentials: outcome };
      this.signedInAt = controls.now();
      this.#history = {};
      return outcome;
    }
    if (outcome.type === 'refused') return this.#refuse(attempt, `was refused: ${outcome.why}`);
    if (outcome.type !== 'fault') return this.#afterNotSent(attempt, outcome);

    const situation = { settings, history: this.#history, exit: outcome.roundTrip.exit, repeatable: true };
    const step = nextStep(outcome, situation, { runMs: controls.clockOf(attempt.run), startedMs });
    if (step.verb === 'fail') return this.#refuse(attempt, `failed: ${outcome.error}`);
    if (!step.attempt) return HAND_BACK;
    this.#history = step.attempt.history;
    this.#state = { type: 'backing_off', until: controls.now() + outcome.waitMs, error: outcome.error };
    return this.#wait(outcome.waitMs, outcome.error);
  }

  /** The sign-in may be at another host than the URL, which must neither wait in that host's lane nor fail with it. */
  #afterNotSent(attempt: Attempt, outcome: NotSent): NotSent {
    if (!('host' in outcome) || outcome.host === this.origin.host) return outcome;
    if (outcome.type === 'wait')
      return this.#wait(outcome.wait?.ms ?? RETRY_MS, `${outcome.host}: ${outcome.wait?.detail ?? 'busy'}`);
    return this.#refuse(attempt, `failed: ${outcome.type === 'fail_host' ? outcome.ending.error : outcome.error}`);
  }

  async #callHook(name: string, seconds: number): Promise<SignInOutcome> {
    const hook = namedHook(this.hooks, name);
    const calling = (async () => hook({ host: this.origin.host }))();
    if (!(await within(seconds * 1000, calling)))
      return refused(`the hook ${name} took longer than timeouts.total_seconds (${seconds})`);
    const returned = await calling.catch((error: unknown) => new Error(messageOf(error)));
    if (returned instanceof Error) return refused(`the hook ${name} threw: ${returned.message}`);
    try {
      const headers = Object.fromEntries(new Headers(returned as Record<string, string>));
      if (Object.keys(headers).length > 0) return inHeaders(headers);
    } catch {
      // The error would quote the value, which is a secret.
    }
    return refused(`the hook ${name} must return the headers to send, such as { authorization: 'Bearer …' }`);
  }

  #wait(ms: number, cause: string): NotSent {
    return waitFor(this.origin.host, { cause: 'sign_in', detail: `the sign-in is waiting (${cause})`, ms });
  }

  #refuse({ run }: Attempt, what: string): NotSent {
    const outcome: NotSent = {
      type: 'block',
      block: { cause: 'sign_in', reason: `the sign-in to ${this.origin.host} ${what}` },
    };
    this.#state = { type: 'refused', outcome, run: run.id, version: run.version };
    this.#history = {};
    return outcome;
  }
}

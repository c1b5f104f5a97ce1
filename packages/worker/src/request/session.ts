import { randomBytes } from 'node:crypto';
import { BUILT_IN_ROUTES, type Rules } from '@steadfetch/config';
import type { Json, Settings } from '@steadfetch/core';
import type { Decision, Fault, Redirect, Success } from '@steadfetch/policy';
import type { Claim, SessionUpdate } from '@steadfetch/store';
import type { Exit, Route } from '@steadfetch/transport';
import { Cookies } from './cookies.ts';

/** What one step of a session leaves in the ledger for the next, whichever worker takes it. */
interface State {
  id?: string;
  /** The route and the exit are set once a request has got through. From then on the session never moves. */
  route?: string;
  /**
   * The exit is found again by its `key`, since its `id` is only a place in a list that may be edited. After a change of
   * password it is found by its `address`, which is left out where only passwords tell the route's exits apart.
   */
  exit?: Pick<Exit, 'id' | 'key'> & { address?: string };
  /** A record named that route, so it holds whatever the policy says. */
  pinned?: boolean;
  startedAt?: number;
  requests?: number;
  cookies?: Json;
  storage?: Json;
  /** It has sent a request that is unsafe to repeat. */
  unsafe?: boolean;
  restarted?: boolean;
  /** The exit that it lost before it restarted. */
  lost?: string;
  /** Why it was interrupted. Its later steps fail with that. */
  broken?: string;
}

/** The route that a step would take by itself, and whether its record names that. */
interface Wanted {
  route: string;
  byRecord: boolean;
}

/** A session, as one step of it sees and changes it. */
export class Session {
  /** Null for the session that `mode: sticky` gives a host. */
  readonly name: string | null;
  readonly isLastStep: boolean;
  readonly id: string;
  readonly cookies: Cookies;
  readonly state: State;

  constructor(
    { name, state, last, missed }: NonNullable<Claim['session']>,
    private readonly wanted: Wanted,
    { routes }: Rules,
  ) {
    this.name = name;
    this.isLastStep = last;
    const saved = (state ?? {}) as State;
    const { route = wanted.route } = saved;
    // The URLs of `mode: sticky` do not depend on each other, so one that wants another route starts a new session.
    this.state = name === null && route !== wanted.route ? {} : saved;
    if (name !== null && saved.route && !BUILT_IN_ROUTES.includes(route) && !Object.hasOwn(routes, route))
      this.state.broken ??= `its route ${route} is no longer in the policy`;
    if (missed) this.state.broken ??= `its step ${missed} did not succeed`;
    this.state.id ??= randomBytes(8).toString('hex');
    this.id = this.state.id;
    this.cookies = new Cookies(this.state.cookies);
  }

  get routeName(): string {
    return (!this.state.broken && this.state.route) || this.wanted.route;
  }

  /** The exit that it keeps to. Null until one of its requests has got through. */
  get exitId(): string | null {
    return this.state.exit?.id ?? null;
  }

  get canRestart(): boolean {
    return !this.state.restarted && !this.state.unsafe && !this.state.broken;
  }

  /** Its exit among a route's, unless that has been taken out of the list. */
  exitIn({ exits }: Route): Exit | undefined {
    const { key, address } = this.state.exit ?? {};
    return exits.find((exit) => exit.key === key) ?? exits.find((exit) => exit.address === address);
  }

  /** Why it cannot begin another step, if so. */
  whyOver(settings: Settings, now: number): string | null {
    const { route, pinned, requests = 0, startedAt = now } = this.state;
    if (route === 'direct' && this.wanted.route !== 'direct' && (this.wanted.byRecord || !pinned))
      return `it began direct, and this step is to take route ${this.wanted.route}; name that route in its first step`;
    if (requests >= settings.session_max_requests)
      return `it reached session_max_requests (${settings.session_max_requests})`;
    if (now - startedAt > settings.session_ttl_seconds * 1000)
      return `it passed session_ttl_seconds (${settings.session_ttl_seconds})`;
    return null;
  }

  /** Binds the session to the exit of its first request that got through. */
  bind(outcome: Success | Fault | Redirect, route: Route, { id, key, address }: Exit, now: number): void {
    const spoilt = outcome.type === 'fault' && (outcome.remedy.type === 'free' || outcome.remedy.type === 'hand_back');
    if (spoilt || this.state.exit) return;
    const shared = route.exits.some((exit) => exit.address === address && exit.key !== key);
    const exit = { id, key, address: shared ? undefined : address };
    Object.assign(this.state, { route: route.name, pinned: this.wanted.byRecord, exit, startedAt: now });
  }

  /** What the ledger is to keep of the session after this step. A session that has sent nothing yet leaves nothing. */
  updateAfter({ attempt, interruption }: Pick<Decision, 'attempt' | 'interruption'>): SessionUpdate | undefined {
    const { exit, unsafe, requests = 0 } = this.state;
    if (interruption) {
      const state: State =
        interruption.type === 'end'
          ? { broken: interruption.why }
          : { lost: exit?.id, restarted: interruption.type === 'restart' || undefined };
      return { state: JSON.stringify(state), interrupted: true };
    }
    if (!exit && !unsafe) return undefined;
    const state = { ...this.state, requests: requests + (attempt?.counts ? 1 : 0), cookies: this.cookies };
    return { state: JSON.stringify(state), interrupted: false };
  }
}

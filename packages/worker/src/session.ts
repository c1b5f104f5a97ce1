import { randomBytes } from 'node:crypto';
import { BUILT_IN_ROUTES, type Rules } from '@steadfetch/config';
import type { Json, Settings } from '@steadfetch/core';
import type { Claim, Entry } from '@steadfetch/store';
import type { Exit, Route } from '@steadfetch/transport';
import { Cookies } from './cookies.ts';

/** The exit that a session keeps to. Its id is only a place in a list that may be edited. */
export interface Binding extends Pick<Exit, 'id' | 'key'> {
  /** Left out where only their passwords tell its route's exits apart. */
  address?: string;
}

export const boundExit = ({ exits }: Route, { key, address }: Binding): Exit | undefined =>
  exits.find((exit) => exit.key === key) ?? exits.find((exit) => exit.address === address);

/** What one step of a session leaves for the next, whichever worker takes it. */
interface State {
  id?: string;
  /** Set once a request has got through; from then on the session never moves. */
  route?: string;
  /** A record named that route, so it holds whatever the policy says. */
  pinned?: boolean;
  exit?: Binding;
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

/** A session, as one step of it sees and changes it. */
export class Session {
  readonly name: string | null;
  readonly last: boolean;
  readonly id: string;
  readonly cookies: Cookies;
  readonly state: State;

  /** `wanted` is the route that the step at hand would take by itself. */
  constructor({ name, state, last, missed }: NonNullable<Claim['session']>, wanted: string, { routes }: Rules) {
    this.name = name;
    this.last = last;
    const saved = (state ?? {}) as State;
    const { route = wanted } = saved;
    // The URLs of `mode: sticky` do not depend on each other, so each gets its own route.
    this.state = name === null && route !== wanted ? {} : saved;
    if (name !== null && saved.route && !BUILT_IN_ROUTES.includes(route) && !Object.hasOwn(routes, route))
      this.state.broken ??= `its route ${route} is no longer in the policy`;
    this.state.id ??= randomBytes(8).toString('hex');
    if (missed) this.state.broken ??= `its step ${missed} did not succeed`;
    this.id = this.state.id;
    this.cookies = new Cookies(this.state.cookies);
  }

  /** Which of its bounds it has passed, if any. */
  spent(settings: Settings, now: number): string | null {
    const { requests = 0, startedAt = now } = this.state;
    if (requests >= settings.session_max_requests)
      return `it reached session_max_requests (${settings.session_max_requests})`;
    if (now - startedAt > settings.session_ttl_seconds * 1000)
      return `it passed session_ttl_seconds (${settings.session_ttl_seconds})`;
    return null;
  }

  bind({ name, exits }: Route, pinned: boolean, { id, key, address }: Exit, now: number): void {
    const shared = exits.some((exit) => exit.address === address && exit.key !== key);
    const exit: Binding = { id, key, address: shared ? undefined : address };
    Object.assign(this.state, { route: name, pinned, exit, startedAt: now });
  }

  save(): string {
    return JSON.stringify({ ...this.state, cookies: this.cookies });
  }

  /**
   * What an interruption makes of the step at hand, and of the session. The session of `mode: sticky` is renewed, since
   * its URLs do not depend on each other. `failed` says that the step has a failure of its own to end with.
   */
  interrupt(why: string, settings: Settings, failed: boolean): Partial<Entry> {
    const { restarted, unsafe, exit, broken } = this.state;
    const afresh = (state: State): string => JSON.stringify(state);
    const again = { reason: undefined, memory: '{}', interrupted: true };
    if (this.name === null)
      return { interrupted: true, session_state: afresh({ lost: exit?.id }), ...(!failed && { next: 'return' }) };
    if (settings.on_session_interrupt === 'restart' && !restarted && !unsafe && !broken) {
      return { ...again, next: 'restart', session_state: afresh({ restarted: true, lost: exit?.id }) };
    }
    const ending = {
      next: 'failed',
      reason: 'session_interrupted',
      error: `session ${this.name} was interrupted: ${why}`,
    } as const;
    return { interrupted: true, session_state: afresh({ broken: why }), ...(!failed && ending) };
  }
}

import { randomBytes } from 'node:crypto';
import type { Json, Settings } from '@steadfetch/policy';
import type { Claim, Entry } from '@steadfetch/store';
import type { Exit, Route } from '@steadfetch/transport';
import { Cookies } from './cookies.ts';

/** The exit that a session keeps to. Its id is only a place in a list that may be edited. */
export type Binding = Pick<Exit, 'id' | 'key' | 'address'>;

export function boundExit({ exits }: Route, { id, key, address }: Binding): Exit | undefined {
  const same = exits.find((exit) => exit.key === key);
  if (same) return same;
  const alike = exits.filter((exit) => exit.address === address);
  return alike.length === 1 ? alike[0] : alike.find((exit) => exit.id === id);
}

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

  constructor({ name, state, last, missed }: NonNullable<Claim['session']>) {
    this.name = name;
    this.last = last;
    this.state = (state ?? {}) as State;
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

  bind(route: string, pinned: boolean, { id, key, address }: Exit, now: number): void {
    Object.assign(this.state, { route, pinned, exit: { id, key, address }, startedAt: now });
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

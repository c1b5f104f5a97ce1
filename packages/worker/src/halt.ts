import type { Settings } from '@steadfetch/core';
import type { Allowance } from '@steadfetch/gate';
import type { Block, Ending, Park } from '@steadfetch/store';

export type Wait = Omit<Park, 'version' | 'lead'> & { lead?: number; version?: number };

export type Stoppage =
  /** The URL goes back to the ledger, to wait for `host` if one is named. `unsent`: its request never left. */
  | { type: 'wait'; host?: string; wait?: Wait; allowance?: Allowance; unsent?: boolean }
  /** The URL gets a result. */
  | { type: 'end'; state: 'failed' | 'skipped'; ending: Ending }
  /** The URL fails, and so do its run's others that wait for `host` and begin with `prefix`. */
  | { type: 'abandon'; host: string; prefix: string; ending: Ending; breaker?: string }
  /** The run stops, and keeps its URLs. */
  | { type: 'block'; block: Block; host?: string; breaker?: string }
  /** The URL's session cannot go on. */
  | { type: 'interrupt'; why: string };

/** Thrown where a request is not to be made. It is no `Error`, as it is routine and needs no stack. */
export class Halt {
  constructor(readonly stoppage: Stoppage) {}
}

export const handBack = (): Halt => new Halt({ type: 'wait' });

/** What `on_give_up` makes of a host that has stayed down. */
export function giveUp(host: string, settings: Settings, cause: Omit<Ending, 'reason'>, breaker?: string): Halt {
  if (settings.on_give_up === 'fail') {
    return new Halt({ type: 'abandon', host, prefix: '', ending: { reason: 'circuit_open', ...cause }, breaker });
  }
  const reason = `${host} stayed down past breaker.give_up_seconds (${cause.error}), and on_give_up is block`;
  return new Halt({ type: 'block', block: { cause: 'host_down', reason }, host, breaker });
}

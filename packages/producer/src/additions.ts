import { createHash } from 'node:crypto';
import type { Rules } from '@steadfetch/config';
import { hostOf, type UrlRecord } from '@steadfetch/core';
import { type Addition, additionOf } from '@steadfetch/store';

/** Turns one input's records into the ledger's rows. A request that a session repeats is a new step each time. */
export class Additions {
  /** How often each request of a session has come, by a short hash of it. */
  readonly #repeats = new Map<string, number>();

  constructor(private readonly rules: Rules) {}

  of(record: UrlRecord): Addition {
    const addition = additionOf(record, hostOf(record.url), this.rules);
    if (record.session === undefined) return addition;
    const request = createHash('sha256')
      .update(addition.url + addition.variant)
      .digest()
      .toString('latin1', 0, 12);
    const before = this.#repeats.get(request) ?? 0;
    this.#repeats.set(request, before + 1);
    return before === 0 ? addition : { ...addition, variant: `${addition.variant} ${before}` };
  }
}

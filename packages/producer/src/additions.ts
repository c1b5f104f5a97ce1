import { createHash } from 'node:crypto';
import type { Rules } from '@steadfetch/config';
import { hostOf, type RunOptions, type UrlRecord } from '@steadfetch/core';
import type { Entry } from '@steadfetch/formats';
import { type Addition, additionOf, reuseOf } from '@steadfetch/store';
import { compares } from './since.ts';

/** Turns one input's records into the ledger's rows. A request that a session repeats is a new step each time. */
export class Additions {
  /** How often each request of a session has come, by a short hash of it. */
  readonly #repeats = new Map<string, number>();

  readonly #mayReuse: boolean;

  constructor(
    private readonly rules: Rules,
    private readonly options: RunOptions = {},
  ) {
    this.#mayReuse = compares(options) && rules.valuesOf('max_age_seconds').some(Boolean);
  }

  of(
    record: UrlRecord,
    { lastmod, inSitemap }: Pick<Extract<Entry, { type: 'record' }>, 'lastmod' | 'inSitemap'> = {},
  ): Addition {
    const addition = additionOf(record, hostOf(record.url), this.rules);
    addition.in_sitemap = inSitemap;
    addition.lastmod = lastmod;
    if (this.#mayReuse) addition.reuse = reuseOf(record.url, this.rules, this.options);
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

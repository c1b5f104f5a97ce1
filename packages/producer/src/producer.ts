import { randomUUID } from 'node:crypto';
import { routeNameOf, rulesOf, UnmatchedTargets, UrlFilter } from '@steadfetch/config';
import type { Intake, Outage, Rejection, UrlRecord, Work } from '@steadfetch/core';
import type { Entry } from '@steadfetch/formats';
import { type Addition, includeName, type Store } from '@steadfetch/store';
import { Additions } from './additions.ts';
import { boundsOf, followAgain } from './follow-again.ts';
import type { Plan } from './opening.ts';
import { ReadAhead } from './read-ahead.ts';
import { reshape, unmatchedWarning } from './reshape.ts';
import { compares } from './since.ts';
import { expandSitemaps, type GetDocument, type Listed } from './sitemaps.ts';

export interface ProducerOptions {
  store: Store;
  postgres: Outage;
  signal: AbortSignal;
  /** Makes jobs of what the ledger hands out. */
  dispatch(work: Work): Promise<void>;
  onRejected(rejection: Rejection): void;
  onWarning(message: string): void;
}

const RENEW_MS = 2000;

/** Streams one input into one run, under a lease that keeps the run from ending meanwhile. */
export class Producer {
  /** `capped` counts the new URLs that the run's maximum number of pages left out, and `filtered` those that its patterns did. */
  readonly intake: Intake & { capped: number; filtered: number } = {
    added: 0,
    duplicates: 0,
    rejected: 0,
    capped: 0,
    filtered: 0,
    routes: Object.create(null),
  };
  readonly #renewing: NodeJS.Timeout;
  #unmatched: UnmatchedTargets;
  #cancelled = false;
  #whole = false;
  #hasWritten = false;

  private constructor(
    readonly run: number,
    private readonly id: string,
    private readonly plan: Plan,
    private readonly options: ProducerOptions,
  ) {
    this.#renewing = setInterval(() => options.store.runs.renew(id).catch(() => {}), RENEW_MS);
    this.#unmatched = new UnmatchedTargets(Object.keys(plan.policy?.targets ?? {}));
  }

  /** `own` gives the run a queue of its own, for a `fetch`. */
  static async open(plan: Plan, own: boolean, options: ProducerOptions): Promise<Producer> {
    const { store } = options;
    const id = randomUUID();
    const run = await store.runs.open({
      name: plan.name,
      policy: plan.policy,
      options: plan.options,
      own,
      producer: id,
    });
    return new Producer(run, id, plan, options);
  }

  async add(source: AsyncIterable<Entry[]>, get: GetDocument): Promise<void> {
    const { plan, options } = this;
    if (plan.existing) {
      const before = rulesOf((await options.store.fleet.controls()).policy, plan.existing);
      // A run that was finished has missed the fleet's changes since.
      if (plan.policy || plan.existing.state === 'done') {
        this.#unmatched = new UnmatchedTargets(
          await reshape(options.store, this.run, before, plan.rules, this.#unmatched.names),
        );
      }
    }
    for (const warning of plan.warnings) options.onWarning(warning);

    await this.#openComparison();
    await this.#openCrawl();

    const [filter, included] = [new UrlFilter(plan.options), new Set<string>()];
    const wanted = (url: string): boolean => {
      const allowed = filter.allows(url, included);
      if (!allowed) this.intake.filtered++;
      return allowed;
    };
    const additions = new Additions(plan.rules, plan.options);
    // An input is known by its first URL, so a list that is given again, mended or not, counts its rejected rows once.
    let firstUrl: string | undefined;
    const batches = new ReadAhead((urls) => this.#write(urls));
    try {
      for await (const entries of expandSitemaps(source, get, wanted, (url, read) => this.#noteSitemap(url, read))) {
        if (this.#cancelled || options.signal.aborted) return;
        for (const entry of entries) {
          if (!this.#accepts(entry)) continue;
          firstUrl ??= entry.record.url;
          const full = batches.add(this.#note(entry.record, additions.of(entry.record, entry)));
          if (full) await full;
        }
      }
    } finally {
      await batches.flush();
    }
    await this.#countLeftOut(included);
    if (firstUrl) await this.#noteRejected(firstUrl);
    this.#whole = !options.signal.aborted;
    if (firstUrl && this.#whole) await this.#noteInput(true);
    // Links may yet lead to the hosts of the other targets.
    const roams = plan.options.checkLinks || plan.options.scope === 'domain' || plan.options.scope === 'any';
    if (!roams && (this.intake.added + this.intake.duplicates > 0 || plan.existing))
      for (const pattern of this.#unmatched.names) options.onWarning(unmatchedWarning(pattern));
    if (this.intake.capped > 0)
      options.onWarning(`--max-pages ${plan.options.maxPages} left out ${this.intake.capped} URLs of the input`);
  }

  async close(): Promise<void> {
    const { postgres, store, signal } = this.options;
    clearInterval(this.#renewing);
    await postgres.retryUntilAvailable(() => store.runs.close(this.id, this.#whole), signal);
  }

  #withStore<Value>(call: (store: Store) => Promise<Value>): Promise<Value> {
    const { store, postgres, signal } = this.options;
    return postgres.retryUntilAvailable(() => call(store), signal);
  }

  /** Gives the run its copies, unless it has them: a run that is resumed goes on with the comparison that it began. */
  async #openComparison(): Promise<void> {
    const { options, existing } = this.plan;
    const kept = existing?.total ? existing.options : {};
    if (compares(options) && (options.since !== kept.since || options.sincePattern !== kept.sincePattern))
      await this.#withStore((store) => store.copies.gather(this.run, options));
  }

  /** An input that breaks off must not make the rest of its URLs look unlisted. */
  async #noteInput(finished: boolean): Promise<void> {
    const { options, rules } = this.plan;
    if (!compares(options)) return;
    const followsLinks = options.follow !== undefined || rules.valuesOf('parser').some(Boolean);
    await this.#withStore((store) => store.copies.noteInput(this.run, { followsLinks, finished }));
  }

  /** If the run follows or bounds links, makes it a crawl, and brings its stored pages in line with its options. */
  async #openCrawl(): Promise<void> {
    const { plan, run, id } = this;
    const { follow, checkLinks, maxPages } = plan.options;
    if (!follow && !checkLinks && !maxPages && !(await this.#withStore((store) => store.crawls.exists(run)))) return;
    const { options, policy } = plan.existing ?? plan;
    const before = await this.#withStore((store) => store.crawls.open(run, boundsOf(options, policy ?? {})));
    await followAgain(run, plan, before, {
      ...this.options,
      write: async (pages) => {
        const work = await this.#withStore((store) => store.crawls.followAgain(id, pages));
        if (work) await this.options.dispatch(work);
        return work;
      },
    });
  }

  async #countLeftOut(included: Set<string>): Promise<void> {
    const { added, duplicates, capped, filtered } = this.intake;
    const underCap = this.plan.options.maxPages !== undefined && added + duplicates + capped > 0;
    if (!underCap && filtered + included.size === 0) return;
    const matched = Object.fromEntries([...included].map((pattern) => [includeName(pattern), true]));
    const counts = { not_followed: { pattern: filtered }, matched };
    await this.#withStore((store) => store.crawls.countInput(this.run, counts, capped));
  }

  #accepts(entry: Listed): entry is Extract<Listed, { type: 'record' }> {
    const route = entry.type === 'record' ? entry.record.route : undefined;
    const known = route === undefined || route === 'direct' || Object.hasOwn(this.plan.rules.routes, route);
    if (entry.type === 'record' && known) return true;
    const { why, text } =
      entry.type === 'rejected'
        ? entry
        : { why: `the policy has no route "${route}"; define it under routes`, text: entry.record.url };
    this.intake.rejected++;
    this.options.onRejected({ place: entry.place, why, text });
    return false;
  }

  #note(record: UrlRecord, addition: Addition): Addition {
    const { rules, options, standardProxyFor } = this.plan;
    const { settings } = rules.for(addition.host);
    const name = routeNameOf(record.route, settings, addition.sticky || record.session !== undefined, options);
    const route = name === 'direct' && !(record.route ?? settings.route) ? standardProxyFor(record.url) : name;
    this.intake.routes[route] = (this.intake.routes[route] ?? 0) + 1;
    this.#unmatched.see(addition.host);
    return addition;
  }

  #noteRejected(input: string): Promise<void> {
    return this.#withStore((store) => store.runs.noteRejected(this.run, input, this.intake.rejected));
  }

  #noteSitemap(url: string, read: boolean): Promise<void> {
    return this.#withStore((store) => store.changes.noteSitemap(this.run, url, read));
  }

  async #write(urls: Addition[]): Promise<void> {
    const { store, postgres, signal, dispatch } = this.options;
    if (!this.#hasWritten) await this.#noteInput(false);
    this.#hasWritten = true;
    const written = await postgres.retryUntilAvailable(() => store.runs.add(this.id, urls), signal);
    if (!written) {
      this.#cancelled = true;
      return;
    }
    this.intake.added += written.added;
    this.intake.capped += written.capped;
    this.intake.duplicates += urls.length - written.added - written.capped;
    await dispatch(written.work);
  }
}

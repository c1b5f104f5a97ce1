import { setTimeout as sleep } from 'node:timers/promises';
import { parseRobots, ROBOTS_MAX_BYTES, type Robots, robotsText } from '@steadfetch/content';
import { batched, type Layer, type Settings, within } from '@steadfetch/core';
import { type Decision, isSuccess } from '@steadfetch/policy';
import type { RobotsLease, RobotsReading } from '@steadfetch/store';
import { LRUCache } from 'lru-cache';
import { follow, plainGet } from './chain.ts';
import { giveUp, Halt } from './halt.ts';
import { judge } from './judge.ts';
import type { Runtime } from './runtime.ts';
import type { Trip } from './trip.ts';

const DAY_MS = 86_400_000;
/** How long a job waits in place for a robots.txt that another is reading. */
const PATIENCE_MS = 1500;
/** RFC 9309 asks for five at least. It is no policy's to set, as the rules are read for every run. */
const MOST_REDIRECTS = 10;
const SERVER_ERRORS = Array.from({ length: 100 }, (_, i) => 500 + i);
/** No page of the origin could be had either. For any other final failure RFC 9309 says that all is allowed. */
const HOPELESS = new Set(['tls', 'dns', 'blocked_address', 'proxy_refused']);

/** It is asked for until the host is given up on, however often that is. */
const untiring = (settings: Settings): Settings => ({
  ...settings,
  max_attempts: Infinity,
  deadline_seconds: Infinity,
  max_hint_seconds: Infinity,
  retry_statuses: [408, 425, 429, ...SERVER_ERRORS],
  stop_statuses: [],
  rotate_on: [],
});

const layerOf = (error: string): Layer => (error.includes(': HTTP ') ? 'origin' : 'network');

const waitFor = (host: string, ms: number, detail: string): Halt =>
  new Halt({ type: 'wait', host, wait: { cause: 'robots', detail, ms } });

/** Each origin's robots.txt: read once for the fleet, kept in Postgres for a day, and parsed once in each process. */
export class RobotsFiles {
  readonly #parsed = new LRUCache<string, { robots: Robots; at: number }>({
    max: 20_000,
    maxSize: 16 << 20,
    ttl: DAY_MS,
    ttlResolution: 1000,
  });
  readonly #reading = new Map<string, { run: number; done: Promise<Robots> }>();

  constructor(private readonly runtime: Runtime) {}

  /** Returns the Crawl-delay, if any. Throws `Halt` where the URL is disallowed, or the rules cannot be had yet. */
  async permit(trip: Trip, url: URL): Promise<number | null> {
    const { settings } = trip.run.rules.for(url.host);
    if (settings.robots === 'ignore') return null;
    const kept = this.#parsed.get(url.origin);
    let robots = kept?.robots;
    let allowed = robots?.allows(url.href);
    // A `retry` may have made the fleet's copy expire since this one was taken.
    if (!robots || (!allowed && (kept?.at ?? 0) < trip.errand.since)) {
      robots = await this.#share(trip, url);
      allowed = robots.allows(url.href);
    }
    if (allowed) return robots.crawlDelaySeconds && Math.min(robots.crawlDelaySeconds, settings.max_hint_seconds);
    const error = `disallowed by ${url.origin}/robots.txt`;
    throw new Halt({ type: 'end', state: 'skipped', ending: { reason: 'robots', layer: 'origin', error } });
  }

  async #share(trip: Trip, url: URL): Promise<Robots> {
    const { origin, host } = url;
    for (let reading = this.#reading.get(origin); reading; reading = this.#reading.get(origin)) {
      if (!(await within(PATIENCE_MS, reading.done))) throw waitFor(host, 500, 'its robots.txt is being read');
      try {
        return await reading.done;
      } catch (error) {
        if (error instanceof Halt && error.stoppage.type === 'abandon' && reading.run === trip.run.id) throw error;
      }
    }
    const done = this.#obtain(trip, url).finally(() => this.#reading.delete(origin));
    this.#reading.set(origin, { run: trip.run.id, done });
    return done;
  }

  async #obtain(trip: Trip, url: URL): Promise<Robots> {
    for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += 50) {
      const lease = await this.#lease(url.origin);
      if (lease.rules !== null) return this.#keep(url.origin, lease.rules, lease.ageMs ?? 0);
      if (lease.mine) return this.#read(trip, url, lease);
      if (!lease.busy && lease.error)
        throw this.#unavailable(trip, url.host, lease.error, lease.failingSince, lease.waitMs ?? 0);
      await sleep(50);
    }
    throw waitFor(url.host, 500, 'its robots.txt is being read');
  }

  async #read(trip: Trip, { origin, host }: URL, lease: RobotsLease): Promise<Robots> {
    const reading: RobotsReading = { origin };
    try {
      const { decision, text } = await this.#request(trip.aside(), origin, lease.failures);
      const { next } = decision;
      const error = `robots.txt: ${decision.error}`;
      if (next.type === 'fail' && HOPELESS.has(next.reason)) {
        throw new Halt({
          type: 'abandon',
          host,
          prefix: `${origin}/`,
          ending: { reason: next.reason, layer: decision.layer, error },
        });
      }
      if (next.type === 'store' || next.type === 'fail') {
        reading.rules = text;
        return this.#keep(origin, text, 0);
      }
      // After a refusal it is the gate that makes the host wait.
      const { settings } = trip.run.rules.for(host);
      const { max_hint_seconds, breaker } = settings;
      const waitMs = decision.hint ? Math.min(decision.waitMs, (max_hint_seconds + 1) * 1000) : decision.waitMs;
      Object.assign(reading, { error, waitMs: next.type === 'backoff' ? waitMs : 0 });
      const hinted = decision.hint?.seconds ?? 0;
      if (hinted > max_hint_seconds) {
        const why = `${error}, with a wait of ${hinted} s, and max_hint_seconds is ${max_hint_seconds}`;
        const ending = { reason: 'deadline_exceeded', layer: 'origin', error: why } as const;
        throw new Halt({ type: 'abandon', host, prefix: `${origin}/`, ending });
      }
      if (hinted > breaker.give_up_seconds) {
        const why = `${error}, with a wait of ${hinted} s, and breaker.give_up_seconds is ${breaker.give_up_seconds}`;
        throw giveUp(host, settings, { layer: 'origin', error: why }, 'host');
      }
      throw this.#unavailable(trip, host, error, lease.failingSince, reading.waitMs ?? 0);
    } finally {
      await this.#save(reading);
    }
  }

  /** Asks until the outcome is the host's and not an exit's. */
  async #request(trip: Trip, origin: string, failures: number): Promise<{ decision: Decision; text: string }> {
    trip.history = {
      tries: failures,
      secondChance: failures > 0,
      noTarget: failures > 0 ? '' : undefined,
      fresh: failures > 0,
    };
    for (;;) {
      const chain = plainGet(`${origin}/robots.txt`, {
        read: 'truncate',
        polite: false,
        maxBodyBytes: ROBOTS_MAX_BYTES,
        maxRedirects: MOST_REDIRECTS,
      });
      const step = await follow(trip, chain, () => (chain.patient = true));
      const decision = await judge(trip, step, {
        settings: untiring(step.permit.ask.settings),
        // Only its being unavailable counts against the host; a 403 here says nothing of the pages.
        tell: ({ remedy, host, error }) => ({
          run: null,
          host: host === 'failure' && remedy.type !== 'retry' ? null : host,
          error: error && `robots.txt: ${error}`,
          latencyMs: undefined,
        }),
      });
      const { outcome } = step;
      if (decision.counts)
        return {
          decision,
          text: outcome.type === 'answer' && isSuccess(outcome.status) ? robotsText(outcome.body) : '',
        };
      trip.exit = undefined;
    }
  }

  #unavailable(trip: Trip, host: string, error: string, failingSince: number | null, waitMs: number): Halt {
    const { settings } = trip.run.rules.for(host);
    const failingMs = failingSince === null ? 0 : Math.min(this.runtime.view.now() - failingSince, trip.ageAt(host));
    const left = settings.breaker.give_up_seconds * 1000 - failingMs;
    if (left <= 0) return giveUp(host, settings, { layer: layerOf(error), error }, 'host');
    return waitFor(host, Math.min(waitMs, left + 25), `${error}; it is tried again until breaker.give_up_seconds`);
  }

  #keep(origin: string, text: string, ageMs: number): Robots {
    const robots = parseRobots(text);
    this.#parsed.set(
      origin,
      { robots, at: this.runtime.view.now() },
      { size: text.length + 1, ttl: Math.max(1, Math.floor(DAY_MS - ageMs)) },
    );
    return robots;
  }

  readonly #lease = batched((origins: string[]) =>
    this.runtime.patiently(() => this.runtime.store.hosts.leaseRobots(this.runtime.id, origins)),
  );

  readonly #save: (reading: RobotsReading) => Promise<void> = batched(async (readings: RobotsReading[]) => {
    await this.runtime.patiently(() => this.runtime.store.hosts.saveRobots(readings));
    return [];
  }, 100);
}

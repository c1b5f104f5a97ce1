import { setTimeout as sleep } from 'node:timers/promises';
import { parseRobots, productToken, type Robots } from '@steadfetch/content';
import { batched, within } from '@steadfetch/core';
import type { NotSent } from '@steadfetch/policy';
import type { RobotsLease, RobotsReading } from '@steadfetch/store';
import { LRUCache } from 'lru-cache';
import type { Runtime } from '../process/runtime.ts';
import { type Caller, waitingMs } from './context.ts';
import type { RobotsCheck } from './redirects.ts';
import { WAKE_MARGIN_MS, waitFor } from './refusals.ts';
import { requestRobots } from './robots-request.ts';

const DAY_MS = 86_400_000;
/** How long a job waits in place for a robots.txt that another job is reading. */
const PATIENCE_MS = 1500;
const POLL_MS = 50;

/** One origin's robots.txt, with its rules for the user agent that last asked. */
interface RobotsFile {
  type: 'file';
  text: string;
  /** When this process took it, on the database's clock. */
  at: number;
  parsed?: { userAgent: string; rules: Robots };
}

const beingRead = (host: string): NotSent =>
  waitFor(host, { cause: 'robots', detail: 'its robots.txt is being read', ms: 500 });

function rulesFor(file: RobotsFile, userAgent: string): Robots {
  if (file.parsed?.userAgent !== userAgent)
    file.parsed = { userAgent, rules: parseRobots(file.text, productToken(userAgent)) };
  return file.parsed.rules;
}

/** Each origin's robots.txt. One worker reads it for the fleet, Postgres keeps it for a day, and each process caches it. */
export class RobotsFiles {
  readonly #files = new LRUCache<string, RobotsFile>({
    max: 20_000,
    maxSize: 16 << 20,
    ttl: DAY_MS,
    ttlResolution: 1000,
  });
  readonly #loading = new Map<string, { run: number; done: Promise<RobotsFile | NotSent> }>();

  constructor(private readonly runtime: Runtime) {}

  readonly check: RobotsCheck = async (caller, url, userAgent) => {
    const { settings } = caller.run.rules.for(url.host);
    if (settings.robots === 'ignore') return null;
    let file: RobotsFile | NotSent | undefined = this.#files.get(url.origin);
    let allowed = file && rulesFor(file, userAgent).allows(url.href);
    // `retry --reason robots` makes the fleet's copy expire, so a refusal by a copy from before that is checked again.
    if (!file || (!allowed && file.at < caller.since)) {
      file = await this.#loadOnce(caller, url);
      if (file.type !== 'file') return file;
      allowed = rulesFor(file, userAgent).allows(url.href);
    }
    const { crawlDelaySeconds } = rulesFor(file, userAgent);
    if (allowed) return crawlDelaySeconds && Math.min(crawlDelaySeconds, settings.max_hint_seconds);
    return {
      type: 'skip',
      ending: { reason: 'robots', layer: 'origin', error: `disallowed by ${url.origin}/robots.txt` },
    };
  };

  /** The jobs of one process share one load. If it fails, each tries for itself, unless their run has lost the host. */
  async #loadOnce(caller: Caller, url: URL): Promise<RobotsFile | NotSent> {
    const { origin, host } = url;
    for (let loading = this.#loading.get(origin); loading; loading = this.#loading.get(origin)) {
      if (!(await within(PATIENCE_MS, loading.done))) return beingRead(host);
      const loaded = await loading.done.catch(() => null);
      const lostHost = loaded?.type === 'fail_host' || loaded?.type === 'host_down';
      if (loaded?.type === 'file' || (lostHost && loading.run === caller.run.id)) return loaded;
    }
    const done = this.#load(caller, url).finally(() => this.#loading.delete(origin));
    this.#loading.set(origin, { run: caller.run.id, done });
    return done;
  }

  async #load(caller: Caller, url: URL): Promise<RobotsFile | NotSent> {
    for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += POLL_MS) {
      const lease = await this.#lease(url.origin);
      if (lease.rules !== null) return this.#cache(url.origin, lease.rules, lease.ageMs ?? 0);
      if (lease.mine) return this.#read(caller, url, lease);
      if (!lease.busy && lease.error)
        return this.#waitOrGiveUp(caller, url.host, lease, lease.error, lease.waitMs ?? 0);
      await sleep(POLL_MS);
    }
    return beingRead(url.host);
  }

  async #read(caller: Caller, url: URL, lease: RobotsLease): Promise<RobotsFile | NotSent> {
    const reading: RobotsReading = { origin: url.origin };
    try {
      const answer = await requestRobots(caller, url, lease.failures);
      if (answer.type === 'rules') {
        reading.rules = answer.text;
        return this.#cache(url.origin, answer.text, 0);
      }
      if (answer.type !== 'unavailable') return answer;
      reading.error = answer.error;
      reading.waitMs = answer.waitMs;
      return answer.outcome ?? this.#waitOrGiveUp(caller, url.host, lease, answer.error, answer.waitMs);
    } finally {
      // This also ends the lease.
      await this.#save(reading);
    }
  }

  #waitOrGiveUp(caller: Caller, host: string, { failingSince }: RobotsLease, error: string, waitMs: number): NotSent {
    const { breaker, on_give_up: onGiveUp } = caller.run.rules.for(host).settings;
    const failingMs = failingSince === null ? 0 : this.runtime.controls.now() - failingSince;
    const left = breaker.give_up_seconds * 1000 - Math.min(failingMs, waitingMs(caller, host));
    const layer = error.includes(': HTTP ') ? 'origin' : 'network';
    if (left <= 0) return { type: 'host_down', host, breaker: 'host', onGiveUp, layer, error };
    const detail = `${error}; it is tried again until breaker.give_up_seconds`;
    return waitFor(host, { cause: 'robots', detail, ms: Math.min(waitMs, left + WAKE_MARGIN_MS) });
  }

  #cache(origin: string, text: string, ageMs: number): RobotsFile {
    const file: RobotsFile = { type: 'file', text, at: this.runtime.controls.now() };
    this.#files.set(origin, file, { size: text.length + 1, ttl: Math.max(1, Math.floor(DAY_MS - ageMs)) });
    return file;
  }

  readonly #lease = batched((origins: string[]) =>
    this.runtime.withStore((store) => store.hosts.leaseRobots(this.runtime.id, origins)),
  );

  readonly #save: (reading: RobotsReading) => Promise<void> = batched(async (readings: RobotsReading[]) => {
    await this.runtime.withStore((store) => store.hosts.saveRobots(readings));
    return [];
  }, 100);
}

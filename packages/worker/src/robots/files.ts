import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseRobots, type Robots } from '@steadfetch/content';
import { batched, within } from '@steadfetch/core';
import type { NotSent } from '@steadfetch/policy';
import type { RobotsKey, RobotsLease, RobotsReading } from '@steadfetch/store';
import { LRUCache } from 'lru-cache';
import type { Runtime } from '../process/runtime.ts';
import { type Attempt, type RobotsCheck, waitingMs } from '../request/attempt.ts';
import { WAKE_MARGIN_MS, waitFor } from '../request/refusals.ts';
import { requestRobots } from './request.ts';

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

/** One client's need for a robots.txt. */
interface RobotsLookup {
  attempt: Attempt;
  url: URL;
  userAgent: string;
  key: RobotsKey;
}

/** A client is known by what may decide whether it gets the file: its User-Agent, its route and its time-outs. */
function lookupOf(attempt: Attempt, url: URL, userAgent: string): RobotsLookup {
  const { rules } = attempt.run;
  const { name, exits } = attempt.routeOf(url);
  const traits = [userAgent, name, exits[0]?.key, rules.for(url.host, name).settings.timeouts];
  const client = createHash('sha256').update(JSON.stringify(traits)).digest('base64url').slice(0, 16);
  return { attempt, url, userAgent, key: { origin: url.origin, client } };
}

const ownName = ({ origin, client }: RobotsKey): string => `${origin} ${client}`;

const beingRead = (host: string): NotSent =>
  waitFor(host, { cause: 'robots', detail: 'its robots.txt is being read', ms: 500 });

function rulesFor(file: RobotsFile, userAgent: string): Robots {
  if (file.parsed?.userAgent !== userAgent) file.parsed = { userAgent, rules: parseRobots(file.text, userAgent) };
  return file.parsed.rules;
}

/**
 * Each origin's robots.txt. One worker reads it for the fleet, Postgres keeps it for a day, and each process caches it.
 * A file that was read serves every client. A refusal or a failure holds only for the client that met it.
 */
export class RobotsFiles {
  /** By origin, or for a refusal by its `ownName`. */
  readonly #files = new LRUCache<string, RobotsFile>({
    max: 20_000,
    maxSize: 16 << 20,
    ttl: DAY_MS,
    ttlResolution: 1000,
  });
  readonly #loading = new Map<string, { run: number; done: Promise<RobotsFile | NotSent> }>();

  constructor(private readonly runtime: Runtime) {}

  readonly check: RobotsCheck = async (attempt, url, userAgent) => {
    const { settings } = attempt.run.rules.for(url.host);
    if (settings.robots === 'ignore') return null;
    let file: RobotsFile | NotSent | undefined =
      this.#files.get(url.origin) ?? this.#files.get(ownName(lookupOf(attempt, url, userAgent).key));
    let allowed = file && rulesFor(file, userAgent).allows(url.href);
    // `retry --reason robots` makes the fleet's copy expire, so a refusal by a copy from before that is checked again.
    if (!file || (!allowed && file.at < attempt.since)) {
      file = await this.#loadOnce(lookupOf(attempt, url, userAgent));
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
  async #loadOnce(lookup: RobotsLookup): Promise<RobotsFile | NotSent> {
    const { attempt, url } = lookup;
    const name = ownName(lookup.key);
    for (let loading = this.#loading.get(name); loading; loading = this.#loading.get(name)) {
      if (!(await within(PATIENCE_MS, loading.done))) return beingRead(url.host);
      const loaded = await loading.done.catch(() => null);
      const lostHost = loaded?.type === 'fail_host' || loaded?.type === 'host_down';
      if (loaded?.type === 'file' || (lostHost && loading.run === attempt.run.id)) return loaded;
    }
    const done = this.#load(lookup).finally(() => this.#loading.delete(name));
    this.#loading.set(name, { run: attempt.run.id, done });
    return done;
  }

  async #load(lookup: RobotsLookup): Promise<RobotsFile | NotSent> {
    const { attempt, url, key } = lookup;
    for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += POLL_MS) {
      const lease = await this.#lease(key);
      if (lease.rules !== null) return this.#cache(key, lease.rules, lease.refused, lease.ageMs ?? 0);
      if (lease.mine) return this.#read(lookup, lease);
      if (!lease.busy && lease.error)
        return this.#waitOrGiveUp(attempt, url.host, lease, lease.error, lease.waitMs ?? 0);
      await sleep(POLL_MS);
    }
    return beingRead(url.host);
  }

  async #read({ attempt, url, userAgent, key }: RobotsLookup, lease: RobotsLease): Promise<RobotsFile | NotSent> {
    const reading: RobotsReading = { ...key };
    try {
      const answer = await requestRobots(attempt, url, userAgent, lease.failures);
      if (answer.type === 'rules') {
        reading.rules = answer.text;
        reading.refused = answer.refused;
        return this.#cache(key, answer.text, answer.refused, 0);
      }
      if (answer.type !== 'unavailable') return answer;
      reading.error = answer.error;
      reading.waitMs = answer.waitMs;
      return answer.outcome ?? this.#waitOrGiveUp(attempt, url.host, lease, answer.error, answer.waitMs);
    } finally {
      // This also ends the lease.
      await this.#save(reading);
    }
  }

  #waitOrGiveUp(attempt: Attempt, host: string, { failingSince }: RobotsLease, error: string, waitMs: number): NotSent {
    const { breaker, on_give_up: onGiveUp } = attempt.run.rules.for(host).settings;
    const failingMs = failingSince === null ? 0 : this.runtime.controls.now() - failingSince;
    const left = breaker.give_up_seconds * 1000 - Math.min(failingMs, waitingMs(attempt, host));
    const layer = error.includes(': HTTP ') ? 'origin' : 'network';
    if (left <= 0) return { type: 'host_down', host, breaker: 'host', onGiveUp, layer, error };
    const detail = `${error}; it is tried again until breaker.give_up_seconds`;
    return waitFor(host, { cause: 'robots', detail, ms: Math.min(waitMs, left + WAKE_MARGIN_MS) });
  }

  #cache(key: RobotsKey, text: string, refused: boolean, ageMs: number): RobotsFile {
    const file: RobotsFile = { type: 'file', text, at: this.runtime.controls.now() };
    if (refused) this.#files.delete(key.origin);
    this.#files.set(refused ? ownName(key) : key.origin, file, {
      size: text.length + 1,
      ttl: Math.max(1, Math.floor(DAY_MS - ageMs)),
    });
    return file;
  }

  readonly #lease = batched((keys: RobotsKey[]) =>
    this.runtime.withStore((store) => store.hosts.leaseRobots(this.runtime.id, keys)),
  );

  readonly #save: (reading: RobotsReading) => Promise<void> = batched(async (readings: RobotsReading[]) => {
    await this.runtime.withStore((store) => store.hosts.saveRobots(readings));
    return [];
  }, 100);
}

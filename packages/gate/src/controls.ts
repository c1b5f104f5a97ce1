import { EXITS, type Link } from './link.ts';
import type { ExitHealth, Inspection, Op, Place } from './protocol.ts';
import { type Archive, runScript, seedsFor } from './script.ts';

const FORGET_EXIT_MS = 86_400_000;

/** The gate as an operator sees and steers it. */
export class GateControls {
  constructor(
    private readonly link: Link,
    private readonly archive: Archive,
  ) {}

  inspect(places: Place[]): Promise<Inspection[]> {
    return this.#run(places.map((place) => ({ op: 'inspect', terms: place }))) as Promise<Inspection[]>;
  }

  /** Closes the hosts' breakers, so that their next requests find out afresh. A pause that a host asked for stays. */
  async forgive(run: number, hosts: string[]): Promise<void> {
    await this.#run(hosts.map((name) => ({ op: 'forgive', terms: { name, gate: name }, run: String(run) })));
  }

  /** Every exit that was used in the last day. */
  async exits(): Promise<(ExitHealth & { key: string })[]> {
    const stored = await this.link.use((redis) => redis.hgetall(EXITS));
    const all = Object.entries(stored).map(([key, json]) => ({ key, ...(JSON.parse(json) as ExitHealth) }));
    const since = (await this.#now()) - FORGET_EXIT_MS;
    const old = all.filter((exit) => exit.seenAt < since).map((exit) => exit.key);
    if (old.length > 0) await this.link.use((redis) => redis.hdel(EXITS, ...old));
    return all.filter((exit) => exit.seenAt >= since);
  }

  /** Lets refused exits be tried again, and unless `onlyRefused` resting ones. A wait that an API asked for stays. */
  async forgiveExits({ route, onlyRefused }: { route?: string; onlyRefused?: boolean } = {}): Promise<void> {
    const rests = (exit: ExitHealth): boolean => !onlyRefused && exit.failures > 0 && !exit.limited;
    const faulty = (await this.exits()).filter(
      (exit) => (exit.stopped || rests(exit)) && (route === undefined || exit.id.startsWith(`${route}#`)),
    );
    if (faulty.length === 0) return;
    const forgivenAt = await this.#now();
    const afresh = ({ id, seenAt }: ExitHealth): string => JSON.stringify({ id, failures: 0, seenAt, forgivenAt });
    await this.link.use((redis) => redis.hset(EXITS, new Map(faulty.map((exit) => [exit.key, afresh(exit)]))));
  }

  /** The server's INFO, by field. */
  async info(): Promise<Record<string, string>> {
    const text = await this.link.use((redis) => redis.info());
    return Object.fromEntries([...text.matchAll(/^(\w+):(.*?)\r?$/gm)].map(([, name, value]) => [name, value]));
  }

  async #now(): Promise<number> {
    const [seconds, microseconds] = await this.link.use((redis) => redis.time());
    return Number(seconds) * 1000 + Number(microseconds) / 1000;
  }

  async #run(ops: Op[]): Promise<object[]> {
    if (ops.length === 0) return [];
    const seeds = await seedsFor(this.archive, ops);
    for (;;) {
      const ran = await runScript(this.link, this.archive, { epoch: await this.link.epoch(), worker: '', seeds, ops });
      if (ran) return ran.archived.then(() => ran.replies);
    }
  }
}

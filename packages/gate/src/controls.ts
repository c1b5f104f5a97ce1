import { scopesOf } from './breakers.ts';
import { EXITS, type RedisConnection } from './connection.ts';
import type { ExitHealth, HostKeys, Inspection, Op } from './protocol.ts';
import { loadStates, runScript, type StateStore } from './script.ts';

const FORGET_EXIT_MS = 86_400_000;

/** An exit as one route has it. `id` is its name there, and `seenAt` is when that route last used it. */
type ListedExit = Omit<ExitHealth, 'listings'> & { key: string; id: string; routeDigest: string };

/** What an operator can read and reset in the gate. */
export class GateControls {
  constructor(
    private readonly redis: RedisConnection,
    private readonly store: StateStore,
  ) {}

  inspect(hosts: HostKeys[]): Promise<Inspection[]> {
    return this.#run(hosts.map((terms) => ({ op: 'inspect', terms }))) as Promise<Inspection[]>;
  }

  /** Closes each host's breaker and the run's own breakers for it. A pause that a host asked for stays. */
  async resetBreakers(run: number, hosts: string[]): Promise<void> {
    await this.#run(hosts.map((name) => ({ op: 'resetBreakers', terms: { name, gate: name }, scopes: scopesOf(run) })));
  }

  /** Every exit that was used in the last day, once for each route that used it. */
  async exits(): Promise<ListedExit[]> {
    const since = (await this.#now()) - FORGET_EXIT_MS;
    return (await this.#exitRecords()).flatMap(([key, { listings = {}, ...health }]) =>
      Object.entries(listings).flatMap(([name, seenAt]) => {
        const at = name.lastIndexOf('@');
        return seenAt < since
          ? []
          : [{ ...health, key, id: name.slice(0, at), routeDigest: name.slice(at + 1), seenAt }];
      }),
    );
  }

  /** Lets refused and resting exits be tried again. A wait that a provider asked for stays. */
  async resetExits({ route, onlyRefused }: { route?: string; onlyRefused?: boolean } = {}): Promise<void> {
    const rests = (exit: ExitHealth): boolean => !onlyRefused && exit.failures > 0 && !exit.limited;
    const isMeant = ({ listings = {} }: ExitHealth): boolean =>
      route === undefined || Object.keys(listings).some((name) => name.startsWith(`${route}#`));
    const faulty = (await this.#exitRecords()).filter(([, exit]) => (exit.stopped || rests(exit)) && isMeant(exit));
    if (faulty.length === 0) return;
    const forgivenAt = await this.#now();
    const reset = ({ listings, seenAt }: ExitHealth): string =>
      JSON.stringify({ listings, failures: 0, seenAt, forgivenAt });
    await this.redis.use((redis) => redis.hset(EXITS, new Map(faulty.map(([key, exit]) => [key, reset(exit)]))));
  }

  /** The health of the exits that were used in the last day, with their keys. Older ones are deleted. */
  async #exitRecords(): Promise<[string, ExitHealth][]> {
    const stored = await this.redis.use((redis) => redis.hgetall(EXITS));
    const all = Object.entries(stored).map(([key, json]): [string, ExitHealth] => [key, JSON.parse(json)]);
    const since = (await this.#now()) - FORGET_EXIT_MS;
    const old = all.filter(([, exit]) => exit.seenAt < since).map(([key]) => key);
    if (old.length > 0) await this.redis.use((redis) => redis.hdel(EXITS, ...old));
    return all.filter(([, exit]) => exit.seenAt >= since);
  }

  /** The server's INFO, by field. */
  async info(): Promise<Record<string, string>> {
    const text = await this.redis.use((redis) => redis.info());
    return Object.fromEntries([...text.matchAll(/^(\w+):(.*?)\r?$/gm)].map(([, name, value]) => [name, value]));
  }

  async #now(): Promise<number> {
    const [seconds, microseconds] = await this.redis.use((redis) => redis.time());
    return Number(seconds) * 1000 + Number(microseconds) / 1000;
  }

  async #run(ops: Op[]): Promise<object[]> {
    if (ops.length === 0) return [];
    const saved = await loadStates(this.store, ops);
    for (;;) {
      const result = await runScript(this.redis, this.store, {
        epoch: await this.redis.epoch(),
        worker: '',
        saved,
        ops,
      });
      if (result) return result.saved.then(() => result.replies);
    }
  }
}

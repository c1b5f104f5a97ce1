import { scopesOf } from './breakers.ts';
import { EXITS, type RedisConnection } from './connection.ts';
import type { ExitHealth, HostKeys, Inspection, Op } from './protocol.ts';
import { loadStates, runScript, type StateStore } from './script.ts';

const FORGET_EXIT_MS = 86_400_000;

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

  /** Every exit that was used in the last day. Older ones are deleted. */
  async exits(): Promise<(ExitHealth & { key: string })[]> {
    const stored = await this.redis.use((redis) => redis.hgetall(EXITS));
    const all = Object.entries(stored).map(([key, json]) => ({ key, ...(JSON.parse(json) as ExitHealth) }));
    const since = (await this.#now()) - FORGET_EXIT_MS;
    const old = all.filter((exit) => exit.seenAt < since).map((exit) => exit.key);
    if (old.length > 0) await this.redis.use((redis) => redis.hdel(EXITS, ...old));
    return all.filter((exit) => exit.seenAt >= since);
  }

  /** Lets refused and resting exits be tried again. A wait that a provider asked for stays. */
  async resetExits({ route, onlyRefused }: { route?: string; onlyRefused?: boolean } = {}): Promise<void> {
    const rests = (exit: ExitHealth): boolean => !onlyRefused && exit.failures > 0 && !exit.limited;
    const faulty = (await this.exits()).filter(
      (exit) => (exit.stopped || rests(exit)) && (route === undefined || exit.id.startsWith(`${route}#`)),
    );
    if (faulty.length === 0) return;
    const forgivenAt = await this.#now();
    const reset = ({ id, seenAt }: ExitHealth): string => JSON.stringify({ id, failures: 0, seenAt, forgivenAt });
    await this.redis.use((redis) => redis.hset(EXITS, new Map(faulty.map((exit) => [exit.key, reset(exit)]))));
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

import type { Inspector } from '@steadfetch/admin';
import { messageOf, ServiceError, type ServiceOutage, within } from '@steadfetch/core';
import { duration } from './view/format.ts';

export type Service = 'Postgres' | 'Redis';

/** A frozen server keeps its connections open, so only its silence shows that something is wrong. */
const SILENT_MS = 2000;
const READ_MS = 100;
const RECHECK_MS = 500;

/** Knows whether Postgres and Redis answer. Each has at most one ping on its way, however many pages are open. */
export class Health {
  readonly #pings = new Map<Service, { since: number; problem: Promise<string | null> }>();

  constructor(private readonly inspector: Inspector) {}

  /** Answers at once unless a service has only just gone silent. */
  async outages(services: Service[] = ['Postgres', 'Redis']): Promise<ServiceOutage[]> {
    const causes = await Promise.all(services.map((service) => this.#problemOf(service)));
    return services.flatMap((service, i) => (causes[i] ? [{ service, cause: causes[i] }] : []));
  }

  /** Does `work`, but throws `ServiceError` as soon as one of the services is found to be down or silent. */
  async whileUp<Value>(services: Service[], work: () => Promise<Value>): Promise<Value> {
    let working: Promise<Value> | undefined;
    do {
      const [outage] = await this.outages(services);
      if (outage) throw new ServiceError(outage.cause);
      working ??= work();
    } while (!(await within(RECHECK_MS, working)));
    return working;
  }

  async #problemOf(service: Service): Promise<string | null> {
    const ping = this.#pings.get(service) ?? {
      since: performance.now(),
      problem: this.inspector
        .ping(service === 'Redis' ? 'redis' : 'postgres')
        .then(() => null, messageOf)
        .finally(() => this.#pings.delete(service)),
    };
    this.#pings.set(service, ping);
    await within(Math.max(0, ping.since + SILENT_MS - performance.now()), ping.problem);
    // If it was this process that stood still, the answer has arrived and is only waiting to be read.
    if (await within(READ_MS, ping.problem)) return ping.problem;
    const seconds = (performance.now() - ping.since) / 1000;
    return `${service} has not answered for ${duration(seconds)}. Its server may be frozen, overloaded or cut off.`;
  }
}

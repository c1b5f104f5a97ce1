import { setTimeout as sleep } from 'node:timers/promises';
import type { Inspector } from '@steadfetch/admin';
import { within } from '@steadfetch/core';
import type { FastifyInstance } from 'fastify';
import { Gauge, Registry } from 'prom-client';

export type Scrape = () => Promise<Registry>;

type Sample = [labels: Record<string, string>, value: number];

/** Under Prometheus's own time-out, so that a scrape still says which service is down. */
const TIMEOUT_MS = 4000;
const SYNC_MS = 1000;

/** Null if a service does not answer. The metric is then left out: a zero would scale the fleet down. */
export const orNull = <Value>(work: Promise<Value>): Promise<Value | null> =>
  Promise.race([work, sleep(TIMEOUT_MS, null, { ref: false })]).catch(() => null);

export function gauge(registry: Registry, name: string, help: string, value: number | Sample[] | null): void {
  if (value === null) return;
  const samples: Sample[] = typeof value === 'number' ? [[{}, value]] : value;
  const labelNames = Object.keys(samples[0]?.[0] ?? {});
  const metric = new Gauge({ name: `steadfetch_${name}`, help, labelNames, registers: [registry] });
  for (const [labels, sample] of samples) metric.set(labels, sample);
}

export const readyGauge = (registry: Registry, urls: number | null): void =>
  gauge(registry, 'ready_urls', "The fleet's requests in flight, plus those that hosts' limits would allow now.", urls);

async function queueJobs(inspector: Inspector): Promise<Sample[]> {
  // BullMQ's connection would hold the commands until Redis is back.
  await inspector.ping('redis');
  // The queues are counted also while Postgres is down.
  await within(SYNC_MS, inspector.jobs.removeOutdated());
  const counts = Object.entries(await inspector.jobs.queues()).map(async ([queue, jobs]) =>
    Object.entries(await jobs.getJobCounts('waiting', 'active', 'delayed', 'failed')).map(
      ([state, count]): Sample => [{ queue, state }, count],
    ),
  );
  return (await Promise.all(counts)).flat();
}

/** The whole fleet's gauges. No label holds a host, a run or a URL. */
export const fleetMetrics =
  (inspector: Inspector): Scrape =>
  async () => {
    const [ready, totals, jobs, routes] = await Promise.all([
      orNull(inspector.readyUrls()),
      orNull(inspector.totals()),
      orNull(queueJobs(inspector)),
      orNull(inspector.routes()),
    ]);
    const registry = new Registry();
    readyGauge(registry, ready);
    gauge(registry, 'service_up', 'Whether the dashboard can use a service.', [
      [{ service: 'postgres' }, Number(totals !== null)],
      [{ service: 'redis' }, Number(jobs !== null)],
    ]);
    gauge(registry, 'queue_jobs', "Jobs in the fleet's queues.", jobs);
    if (routes) {
      const exits = [...new Map(routes.flatMap((route) => route.exits).map((exit) => [exit.key, exit])).values()];
      const healths = ['healthy', 'untried', 'failing', 'resting', 'limited', 'refused'];
      const samples = healths.map(
        (health): Sample => [{ health }, exits.filter((one) => one.health === health).length],
      );
      gauge(registry, 'exits', 'Proxy exits used in the last day.', samples);
    }
    if (totals) {
      const states = ['running', 'paused', 'blocked'] as const;
      const runs = states.map((state): Sample => [{ state }, totals.runs[state] ?? 0]);
      gauge(registry, 'runs', "The fleet's unfinished runs.", runs);
      gauge(registry, 'pending_urls', 'URLs that have no result yet.', totals.pending);
      gauge(registry, 'undelivered_results', 'Results whose delivery was given up on.', totals.undelivered);
      gauge(registry, 'workers', 'Live workers.', totals.workers);
      gauge(registry, 'slots', 'URLs that the live workers could have in hand.', totals.slots);
      gauge(registry, 'busy_slots', 'URLs that the live workers have in hand.', totals.busy);
      gauge(registry, 'stalled_seconds', 'The longest that a running run has had no result.', totals.stalled_seconds);
    }
    return registry;
  };

/** Scrapes that overlap share one answer. */
export function serveMetrics(app: FastifyInstance, scrape: Scrape): void {
  let text: Promise<string> | undefined;
  app.get('/metrics', async (_, reply) => {
    text ??= scrape()
      .then((registry) => registry.metrics())
      .finally(() => (text = undefined));
    return reply.type(Registry.PROMETHEUS_CONTENT_TYPE).send(await text);
  });
}

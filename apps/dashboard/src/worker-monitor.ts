import { Inspector } from '@steadfetch/admin';
import type { Worker, WorkOptions } from '@steadfetch/sdk';
import type { Client } from '@steadfetch/sdk/client';
import Fastify from 'fastify';
import { Counter, collectDefaultMetrics, Histogram, Registry } from 'prom-client';
import { type Address, type Listening, listen } from './listen.ts';
import { gauge, orNull, readyGauge, type Scrape, serveMetrics } from './metrics.ts';

const NAMED_STATUSES = [403, 407, 429];

/** A site can send any number, and a label's values must be few. */
function statusLabel(status: number | null): string {
  if (status === null) return 'none';
  if (NAMED_STATUSES.includes(status)) return String(status);
  return status >= 200 && status < 600 ? `${Math.floor(status / 100)}xx` : 'other';
}

/** One worker's health and metrics. */
export class WorkerMonitor {
  /** Set once it has started. */
  worker?: Worker;
  readonly #registry = new Registry();
  readonly #attempts = new Counter({
    name: 'steadfetch_attempts_total',
    help: "This worker's attempts.",
    labelNames: ['decision', 'layer', 'status'],
    registers: [this.#registry],
  });
  readonly #bytes = new Counter({
    name: 'steadfetch_received_bytes_total',
    help: "Bytes that this worker's attempts received.",
    registers: [this.#registry],
  });
  readonly #durations = new Histogram({
    name: 'steadfetch_attempt_duration_seconds',
    help: "How long this worker's attempts took.",
    buckets: [0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60],
    registers: [this.#registry],
  });

  constructor() {
    collectDefaultMetrics({ register: this.#registry });
  }

  readonly onAttempt: WorkOptions['onAttempt'] = ({ decision, layer, status, durationMs, bytes }) => {
    this.#attempts.inc({ decision, layer: layer ?? 'none', status: statusLabel(status) });
    this.#bytes.inc(bytes);
    this.#durations.observe(durationMs / 1000);
  };

  /** Its own metrics, after the fleet's that `fleet` gives. */
  with(fleet: Scrape): Scrape {
    return async () => {
      const registry = await fleet();
      const { busy = 0, healthy = false } = this.worker?.health ?? {};
      gauge(registry, 'worker_busy_slots', 'URLs that this worker has in hand.', busy);
      gauge(registry, 'worker_healthy', 'Whether this worker can use both Postgres and Redis.', Number(healthy));
      return Registry.merge([registry, this.#registry]);
    };
  }

  /** Serves counts alone, so it asks for no token. */
  serve(client: Client, address: Address): Promise<Listening> {
    const inspector = new Inspector(client.context);
    const app = Fastify({ forceCloseConnections: true, requestTimeout: 10_000 });
    app.get('/healthz', (_, reply) => {
      const ok = this.worker?.health.healthy ?? false;
      return reply.status(ok ? 200 : 503).send({ ok });
    });
    const ready: Scrape = async () => {
      const registry = new Registry();
      readyGauge(registry, await orNull(inspector.readyUrls()));
      return registry;
    };
    serveMetrics(app, this.with(ready));
    return listen(app, address);
  }
}

import { Insight } from '@steadfetch/admin';
import type { Client } from '@steadfetch/sdk/client';
import Fastify from 'fastify';
import { api } from './api/routes.ts';
import { board } from './board.ts';
import { failureOf, Refusal } from './failure.ts';
import { guard } from './guard.ts';
import { type Address, checkAddress, type Listening, listen } from './listen.ts';
import { fleetMetrics, serveMetrics } from './metrics.ts';
import { pages } from './pages/index.ts';
import { errorPage } from './view/layout.ts';
import type { WorkerMonitor } from './worker-monitor.ts';

/** Only a submission may be larger. */
const MOST_BODY_BYTES = 1 << 20;

/** Serves the pages, the board, the API and the metrics, with those of a `monitor`'s worker in this process. */
export async function serveDashboard(client: Client, address: Address, monitor?: WorkerMonitor): Promise<Listening> {
  const { env, log } = client.context;
  checkAddress(address, env.STEADFETCH_TOKEN);
  const insight = new Insight(client.context);
  const app = Fastify({
    bodyLimit: MOST_BODY_BYTES,
    requestTimeout: 120_000,
    forceCloseConnections: true,
    routerOptions: { maxParamLength: 2000, ignoreTrailingSlash: true },
  });

  app.addHook('onRequest', guard(env.STEADFETCH_TOKEN));
  app.setNotFoundHandler(() => {
    throw new Refusal(404, 'there is nothing at this address; the API is described at /api/openapi.json');
  });
  app.setErrorHandler((error, request, reply) => {
    const { status, message } = failureOf(error, request);
    if (status === 500) log.error({ err: error, route: request.routeOptions.url }, 'a request could not be answered');
    reply.status(status);
    return request.headers.accept?.includes('text/html') && !request.url.startsWith('/api/')
      ? reply.type('text/html; charset=utf-8').send(errorPage(status, message))
      : reply.send({ error: message });
  });

  // It stays up through an outage of the services, to say what is wrong.
  app.get('/healthz', () => ({ ok: true }));
  const fleet = fleetMetrics(insight);
  serveMetrics(app, monitor?.with(fleet) ?? fleet);
  app.register(async (scope) => api(scope, client));
  app.register(async (scope) => pages(scope, client, insight));
  app.register((scope) => board(scope, client, insight));
  return listen(app, address);
}

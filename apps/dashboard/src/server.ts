import { Inspector } from '@steadfetch/admin';
import type { Client } from '@steadfetch/sdk/client';
import Fastify from 'fastify';
import { api } from './api/routes.ts';
import { board } from './board/index.ts';
import { acceptsHtml, failureOf, HttpError } from './failure.ts';
import { guard } from './guard.ts';
import { Health } from './health.ts';
import { type Address, type Listening, listen } from './listen.ts';
import { fleetMetrics, serveMetrics } from './metrics.ts';
import { pages } from './pages/index.ts';
import { documentOf, errorPage, REFUSED_POLICY, refusedDocument } from './view/layout.ts';
import type { WorkerMonitor } from './worker-monitor.ts';

/** Only a submission may be larger. */
const MOST_BODY_BYTES = 1 << 20;

/** Serves the pages, the board, the API and the metrics, with those of a `monitor`'s worker in this process. */
export async function serveDashboard(
  client: Client,
  address: Address,
  token: string,
  monitor?: WorkerMonitor,
): Promise<Listening> {
  const { log } = client.context;
  const inspector = new Inspector(client.context);
  const health = new Health(inspector);
  const app = Fastify({
    bodyLimit: MOST_BODY_BYTES,
    requestTimeout: 120_000,
    forceCloseConnections: true,
    routerOptions: { maxParamLength: 2000, ignoreTrailingSlash: true },
  });

  app.addHook('onRequest', guard(token));
  app.setNotFoundHandler(() => {
    throw new HttpError(404, 'there is nothing at this address; the API is described at /api/openapi.json');
  });
  app.setErrorHandler((error, request, reply) => {
    const { status, message } = failureOf(error, request);
    if (status === 500) log.error({ err: error, route: request.routeOptions.url }, 'a request could not be answered');
    reply.status(status);
    // A download's link leads into the API, and a browser that follows it is shown a page too.
    const wantsPage = request.url.startsWith('/api/')
      ? request.headers['sec-fetch-dest'] === 'document'
      : acceptsHtml(request);
    if (!wantsPage) return reply.send({ error: message });
    reply.type('text/html; charset=utf-8');
    return status === 401 || status === 403
      ? reply.header('content-security-policy', REFUSED_POLICY).send(refusedDocument(status, message))
      : reply.send(documentOf(errorPage(status, message)));
  });

  // It stays up through an outage of the services, to say what is wrong.
  app.get('/healthz', () => ({ ok: true }));
  const fleet = fleetMetrics(inspector);
  serveMetrics(app, monitor?.with(fleet) ?? fleet);
  app.register(async (scope) => api(scope, client));
  app.register(async (scope) => pages(scope, client, inspector, health));
  app.register((scope) => board(scope, inspector.jobs, health));
  return listen(app, address);
}

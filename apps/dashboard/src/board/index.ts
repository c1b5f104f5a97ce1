import { Readable } from 'node:stream';
import { createBullBoard } from '@bull-board/api';
import { BullMQAdapter } from '@bull-board/api/bullMQAdapter';
import { FastifyAdapter } from '@bull-board/fastify';
import { isUrlJob, type Jobs } from '@steadfetch/admin';
import type { FastifyInstance } from 'fastify';
import { CONTENT_POLICY } from '../guard.ts';
import type { Health } from '../health.ts';
import { UrlQueue } from './url-queue.ts';
import { rewordedMessages, reworkedPage } from './wording.ts';

const BASE = '/queues';
const RETRY_ONE = `${BASE}/api/queues/:queueName/:jobId/retry`;
const RETRY_ALL = `${BASE}/api/queues/:queueName/retry/:queueStatus`;
const MESSAGES = /^\/queues\/static\/locales\/[\w-]+\/messages\.json/;
/** The board styles its elements inline. Its scripts are held to the same rule as ours. */
const BOARD_POLICY = CONTENT_POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'; font-src 'self'");
const REFUSED =
  'Only Retry works here, as the ledger decides what is queued. Pause or cancel on the Runs and Hosts pages.';
const UNSAFE =
  'This request may have reached the site, and sending it again can repeat its effect. Retry it from the Failures page, which asks first.';

/** An intake job's records and policy may hold credentials, so the board shows only what it is. */
const intakeSummary = (data: { run_id?: unknown; urls?: unknown } | null): object => ({
  run_id: data?.run_id,
  urls: Array.isArray(data?.urls) ? data.urls.length : null,
});

/** bull-board on the fleet's queues. Every change but Retry is refused, also one that a later version may add. */
export async function board(app: FastifyInstance, jobs: Jobs, health: Health): Promise<void> {
  const queues = await jobs.queues();
  const urls = new UrlQueue(queues.fetch, jobs);
  const intake = new BullMQAdapter(queues.intake, { description: 'Lists of URLs from other services.' });
  intake.setFormatter('data', intakeSummary);
  const deliveries = new BullMQAdapter(queues.deliver, { description: 'Results on their way to deliver.' });
  deliveries.setFormatter('data', ({ run_id, seq, event }) => ({ run: run_id, position: seq, event }));
  const serverAdapter = new FastifyAdapter().setBasePath(BASE);
  createBullBoard({
    serverAdapter,
    queues: [urls, intake, deliveries],
    options: { uiConfig: { boardTitle: 'steadfetch', miscLinks: [{ text: 'Back to the runs', url: '/' }] } },
  });

  app.addHook('preHandler', async (request, reply) => {
    const route = request.routeOptions.url;
    const refuse = (status: number, key: string): unknown => reply.status(status).send({ error: { key } });
    reply.header('content-security-policy', BOARD_POLICY);
    // A browser may still hold the messages as they are on disk, and must not be told that they are current.
    if (MESSAGES.test(request.url))
      for (const name of ['if-none-match', 'if-modified-since']) delete request.raw.headers[name];
    if (!route?.startsWith(`${BASE}/api/`)) return;
    const reads = request.method === 'GET' || request.method === 'HEAD';
    // BullMQ's connection would hold the request until Redis is back.
    const outages = await health.outages();
    const outage = outages.find(({ service }) => service === 'Redis' || !reads);
    if (outage) return refuse(503, outage.cause);
    if (outages.length === 0) await urls.follow();
    if (reads) return;
    const { queueName, jobId = '', queueStatus } = request.params as Record<string, string | undefined>;
    if (route !== RETRY_ONE && !(route === RETRY_ALL && queueStatus === 'failed')) return refuse(405, REFUSED);
    if (queueName !== queues.fetch.name) return;
    if (route === RETRY_ALL) {
      const failed = await queues.fetch.getFailed(0, -1);
      // The board cannot ask about a POST that may have arrived, so it leaves those to the Failures page.
      const safe = [...(await jobs.urlsOf(failed))]
        .filter(([job, url]) => !url.unsafe && job.data.seq > 0)
        .map(([job]) => job);
      await jobs.retry(safe);
      await urls.follow();
      return reply.send({ retried: safe.length, skipped: failed.length - safe.length });
    }
    const job = await urls.find(jobId);
    if (!job?.failedReason || !isUrlJob(job)) return;
    if (job.data.seq < 0)
      return refuse(409, 'This is a link check, which is made once in a run. A new run checks it again.');
    if ((await jobs.urlsOf([job])).get(job)?.unsafe) return refuse(409, UNSAFE);
    await jobs.retry([job]);
    await urls.follow();
    return reply.status(204).send();
  });
  app.addHook('onSend', async (request, reply, payload) => {
    if (payload instanceof Readable && reply.statusCode === 200 && MESSAGES.test(request.url)) {
      reply.removeHeader('content-length');
      return rewordedMessages(payload);
    }
    const isPage = typeof payload === 'string' && String(reply.getHeader('content-type')).startsWith('text/html');
    return isPage ? reworkedPage(payload) : payload;
  });
  await app.register(serverAdapter.registerPlugin(), { prefix: BASE });
}

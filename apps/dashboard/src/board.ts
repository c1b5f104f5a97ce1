import { createBullBoard } from '@bull-board/api';
import { BullMQAdapter } from '@bull-board/api/bullMQAdapter';
import { FastifyAdapter } from '@bull-board/fastify';
import type { Insight } from '@steadfetch/admin';
import { messageOf } from '@steadfetch/core';
import type { Client } from '@steadfetch/sdk/client';
import type { FastifyInstance } from 'fastify';
import { CONTENT_POLICY } from './guard.ts';

type Queue = Awaited<ReturnType<Insight['queues']>>['fetch'];
type Job = NonNullable<Awaited<ReturnType<Queue['getJob']>>>;

const BASE = '/queues';
const RETRY_ONE = `${BASE}/api/queues/:queueName/:jobId/retry`;
const RETRY_ALL = `${BASE}/api/queues/:queueName/retry/:queueStatus`;
const OUTSIDE_FONT = /<link href="https:\/\/fonts\.[^>]*>/g;
/** The board styles its elements inline. Its scripts are held to the same rule as ours. */
const BOARD_POLICY = CONTENT_POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'; font-src 'self'");
const REFUSED =
  'Only Retry works here, as the ledger decides what is queued. Pause or cancel on the Runs and Hosts pages.';

/** Reopens failed jobs' URLs in the ledger, which needs no worker, and then drops the jobs. */
async function reopen(client: Client, jobs: Job[]): Promise<number> {
  const ours = jobs.filter((job) => Number.isInteger(job?.data?.run) && Number.isInteger(job.data.seq));
  for (const run of new Set<number>(ours.map((job) => job.data.run))) {
    const positions = ours.filter((job) => job.data.run === run).map((job) => job.data.seq);
    await client.context.controls.retry(run, { positions });
  }
  await Promise.all(ours.map((job) => job.remove()));
  return ours.length;
}

/** An intake job's records and policy may hold credentials, so the board shows only what it is. */
const intakeSummary = (data: { run_id?: unknown; urls?: unknown } | null): object => ({
  run_id: data?.run_id,
  urls: Array.isArray(data?.urls) ? data.urls.length : null,
});

/** bull-board on the fleet's queues. Every change but Retry is refused, also one that a later version may add. */
export async function board(app: FastifyInstance, client: Client, insight: Insight): Promise<void> {
  const queues = await insight.queues();
  const shown = (queue: Queue, description: string): BullMQAdapter => new BullMQAdapter(queue, { description });
  const intake = shown(queues.intake, 'Lists of URLs from other services.');
  intake.setFormatter('data', intakeSummary);
  const urls = shown(queues.fetch, 'The URLs that hosts can take soon. The rest of each run waits in Postgres.');
  urls.setFormatter('name', (job: { data?: { url?: unknown } }) => String(job.data?.url ?? 'not a URL'));
  const serverAdapter = new FastifyAdapter().setBasePath(BASE);
  createBullBoard({
    serverAdapter,
    queues: [urls, intake, shown(queues.deliver, 'Results on their way to deliver.')],
    options: { uiConfig: { boardTitle: 'steadfetch', miscLinks: [{ text: 'Back to the runs', url: '/' }] } },
  });

  app.addHook('preHandler', async (request, reply) => {
    const route = request.routeOptions.url;
    const refuse = (status: number, key: string): unknown => reply.status(status).send({ error: { key } });
    reply.header('content-security-policy', BOARD_POLICY);
    if (!route?.startsWith(`${BASE}/api/`)) return;
    // BullMQ's connection would hold the request until Redis is back.
    const outage = await insight.ping('redis').catch(messageOf);
    if (outage) return refuse(503, outage);
    if (request.method === 'GET' || request.method === 'HEAD') return;
    const { queueName, jobId = '', queueStatus } = request.params as Record<string, string | undefined>;
    if (route !== RETRY_ONE && !(route === RETRY_ALL && queueStatus === 'failed')) return refuse(405, REFUSED);
    if (queueName !== queues.fetch.name) return;
    if (route === RETRY_ALL) {
      const failed = await queues.fetch.getFailed(0, -1);
      const retried = await reopen(client, failed);
      return reply.send({ retried, skipped: failed.length - retried });
    }
    const job = await queues.fetch.getJob(jobId);
    if (job && (await job.isFailed()) && (await reopen(client, [job])) > 0) return reply.status(204).send();
  });
  app.addHook('onSend', async (_, reply, payload) =>
    typeof payload === 'string' && String(reply.getHeader('content-type')).startsWith('text/html')
      ? payload.replace(OUTSIDE_FONT, '')
      : payload,
  );
  await app.register(serverAdapter.registerPlugin(), { prefix: BASE });
}

import { checkSentPolicy, parseSubmission } from '@steadfetch/producer';
import type { Client } from '@steadfetch/sdk/client';
import { z } from 'zod';
import { parsed } from '../failure.ts';
import * as schemas from './schemas.ts';

/** One route of the API. Both the server and the OpenAPI document are made from these. */
export interface Operation {
  id: string;
  method: 'GET' | 'POST';
  path: string;
  summary: string;
  /** The query of a GET, or the body of a POST. */
  input: z.ZodObject;
  output: z.ZodType;
  bodyLimit?: number;
  answer(client: Client, name: string, input: unknown): Promise<object>;
}

type Run = Awaited<ReturnType<Client['run']>>;

const MOST_SUBMITTED_BYTES = 32 << 20;
const NAMED_REJECTIONS = 20;
const PAGE_REQUEST = schemas.onePage.extend({ url: z.unknown() });

async function submit(client: Client, _: string, body: unknown): Promise<object> {
  const { urls, ...options } = parseSubmission(body, (await client.context.store.fleet.controls()).policy);
  const [rejections, warnings]: [string[], string[]] = [[], []];
  const run = await client.enqueue(urls, {
    ...options,
    onRejected: ({ place, why }) => rejections.length < NAMED_REJECTIONS && rejections.push(`${place}: ${why}`),
    onWarning: (warning) => warnings.push(warning),
  });
  return { ...(await run.status()), ...run.intake, rejections, warnings };
}

async function fetchPage(client: Client, _: string, body: unknown): Promise<object> {
  // The record is read by the same code as a list's, which also takes a long integer.
  const { url, policy, timeout_seconds } = parsed(PAGE_REQUEST, body);
  const checked = checkSentPolicy(policy, (await client.context.store.fleet.controls()).policy);
  return client.getByFleet(url, { policy: checked, timeoutSeconds: timeout_seconds });
}

/** An operation on one run. A POST answers with the status that it leaves, too. */
function onRun<Input extends z.ZodObject>(
  method: Operation['method'],
  id: string,
  about: { summary: string; input: Input; output: z.ZodType },
  act: (run: Run, input: z.output<Input>, client: Client) => Promise<object>,
): Operation {
  const answer = async (client: Client, name: string, given: unknown): Promise<object> => {
    const input = parsed(about.input, given) as z.output<Input>;
    const run = await client.run(name);
    const outcome = await act(run, input, client);
    return method === 'POST' ? { ...(await run.status()), ...outcome } : outcome;
  };
  return { ...about, id, method, path: id === 'status' ? '/api/runs/{run}' : `/api/runs/{run}/${id}`, answer };
}

export const OPERATIONS: Operation[] = [
  {
    id: 'fetch',
    method: 'POST',
    path: '/api/fetch',
    summary:
      "One page's result, ok or not, ahead of the runs. Past timeout_seconds the answer is 504, and the URL is cancelled.",
    input: schemas.onePage,
    output: schemas.result,
    answer: fetchPage,
  },
  {
    id: 'submit',
    method: 'POST',
    path: '/api/runs',
    summary: "Add URLs to a run, for the fleet's workers. The same URLs again add nothing.",
    input: schemas.submission,
    output: schemas.submitted,
    bodyLimit: MOST_SUBMITTED_BYTES,
    answer: submit,
  },
  {
    id: 'runs',
    method: 'GET',
    path: '/api/runs',
    summary: 'List unfinished runs, then the newest.',
    input: schemas.listing,
    output: schemas.runs,
    answer: async (client, _, query) => ({ runs: await client.runs(parsed(schemas.listing, query).limit) }),
  },
  onRun('GET', 'status', { summary: 'Where a run stands.', input: schemas.nothing, output: schemas.status }, (run) =>
    run.status(),
  ),
  onRun(
    'GET',
    'results',
    { summary: 'One page of results, in input order.', input: schemas.paging, output: schemas.results },
    async (run, { after, limit, state, bodies }, { context: { store } }) => {
      const { results, next } = await store.results.page(run.key, { after, state, bodies: bodies === 'true' }, limit);
      const total = (await store.runs.find(run.id))?.total ?? 0;
      return { results, next: next === null || next >= total ? null : String(next) };
    },
  ),
  onRun(
    'GET',
    'report',
    { summary: 'Outcome metrics and advice.', input: schemas.nothing, output: schemas.report },
    (run) => run.report(),
  ),
  onRun(
    'POST',
    'retry',
    { summary: 'Give failed URLs a fresh budget.', input: schemas.filter, output: schemas.retried },
    (run, filter) => run.retry(filter),
  ),
  onRun('POST', 'pause', { summary: 'Pause a run.', input: schemas.nothing, output: schemas.steered }, async (run) => ({
    changed: (await run.pause()).changed,
  })),
  onRun(
    'POST',
    'resume',
    { summary: 'Let a paused or blocked run go on.', input: schemas.nothing, output: schemas.resumed },
    async (run) => {
      const { changed, obstacles = [] } = await run.resume();
      return { changed, obstacles };
    },
  ),
  onRun(
    'POST',
    'cancel',
    { summary: "Skip a run's pending URLs, or one host's.", input: schemas.cancellation, output: schemas.cancelled },
    async (run, scope) => ({ cancelled: await run.cancel(scope) }),
  ),
];

import { rulesOf } from '@steadfetch/config';
import { FLEET_QUEUE, hostOf } from '@steadfetch/core';
import { freshServices } from '@steadfetch/testkit';
import { onTestFinished } from 'vitest';
import { additionOf, digestOf, Store } from '../src/index.ts';

export const WORKER = {
  id: 'w',
  name: 'w',
  queue: FLEET_QUEUE,
  slots: 64,
  busy: 0,
  epoch: 'e',
  jobless_tickets: [],
  resolved: null,
};

export async function openStore(url, options) {
  const store = await Store.open(url, options);
  onTestFinished(() => store.close());
  return store;
}

const migrate = async (env) => (await Store.open(env.DATABASE_URL)).close();

export async function freshStore() {
  const { env, sql } = await freshServices(migrate);
  return { sql, url: env.DATABASE_URL, store: await openStore(env.DATABASE_URL) };
}

export const additions = (records) => {
  const rules = rulesOf({}, { policy: {}, options: {} });
  return records
    .map((record) => (typeof record === 'string' ? { url: record } : record))
    .map((record) => additionOf(record, hostOf(record.url), rules));
};

export const urls = (count, host = 'a.test') => Array.from({ length: count }, (_, i) => `http://${host}/${i}`);

/** Makes a run of URLs or records, and returns its id with the first jobs. */
export async function addRun(store, records, name = 'r', policy = {}) {
  const run = await store.runs.open({ name, policy, options: {}, own: false, producer: name });
  const { work } = await store.runs.add(name, additions(records));
  await store.runs.close(name, true);
  return { run, jobs: work.jobs };
}

/** A commit of `decision` for a job, after a request that was answered with `http_status`. */
export function attempted(job, decision, { http_status, request_url, attempt = 1, ...fields } = {}) {
  const timing = { at_ms: Date.now(), duration_ms: 1, bytes_received: 1, route_type: 'direct' };
  const name = decision.verb === 'store' ? 'stored' : 'stop';
  const commit = unattempted(job, { counted: true, ...decision });
  return {
    ...commit,
    evidence: { attempt, counted: true, decision: name, http_status, request_url, ...timing },
    ...fields,
  };
}

export const unattempted = ({ ticket, run, seq, host, step = 0, hasResponse }, decision) => ({
  claim: { ticket, step, run, seq, host, hasResponse },
  decision: { counted: false, checkpoint: {}, lane: null, ...decision },
});

const pageOf = (text, { response, ...page } = {}) => ({
  response: { content_type: 'text/html', digest: digestOf(text), rules_hash: 'rules', ...response },
  body: { type: 'inline', form: 'text', text: Buffer.from(text), raw: null },
  size: text.length,
  ...page,
});

/** What a worker commits for a page, and for a refusal. */
export const stored = (job, text = 'page', page = {}, fields = {}) =>
  attempted(job, { verb: 'store', page: pageOf(text, page) }, { http_status: 200, ...fields });
export const failed = (job, fields = {}) =>
  attempted(job, { verb: 'fail', ending: { reason: 'http_status' } }, { http_status: 401, ...fields });

/** Returns the successors' jobs. */
export const commit = async (store, ...items) => (await store.ledger.commit(FLEET_QUEUE, items)).work?.jobs ?? [];

/** Commits `answer(job)` for each job and its successors, until there are none. */
export async function drain(store, jobs, answer = (job) => stored(job)) {
  while (jobs.length > 0) jobs = await commit(store, ...jobs.map(answer));
}

export const resultsOf = async (store, run) => (await store.results.page(run, {})).results;

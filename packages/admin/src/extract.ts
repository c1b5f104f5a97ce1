// Works out a run's data again from its stored bodies. It sends no request.
import { rulesOf, withReadingKeys } from '@steadfetch/config';
import { type Extraction, NotFoundError, type Policy, type Result, UsageError } from '@steadfetch/core';
import { changeWarnings, findRun } from '@steadfetch/producer';
import type { Revision, Store } from '@steadfetch/store';
import type { UserHooks } from '@steadfetch/worker';
import type { StoredPageReader } from '@steadfetch/worker/stored';
import { applyPolicy } from './apply-policy.ts';

export interface ExtractRequest {
  store: Store;
  name: string;
  /** Its keys that read a page take the place of the run's. */
  policy?: Policy;
  hooks: UserHooks['named'] | string | undefined;
  signal: AbortSignal;
  onWarning(message: string): void;
}

/** A batch is one transaction under the ledger lock, so it is kept short. It also ends at 4 MB of bodies. */
const BATCH_ROWS = 250;
const BATCHES_AHEAD = 2;
/** A sample stops looking after this many pages to which no rule applies. */
const MOST_PASSED_OVER = 10_000;

const hasBody = (result: Result): boolean => result.body !== null || result.body_base64 !== undefined;

const noBodies = (name: string): UsageError =>
  new UsageError(
    `the run ${name} has no stored body to read; only "store: body" keeps them, for pages that were fetched`,
  );

/** Checks all that can be checked, and lends `use` a reader whose threads end with the call. */
async function withReader<T>(
  { store, name, policy, hooks, signal }: ExtractRequest,
  use: (run: number, reader: StoredPageReader) => Promise<T>,
): Promise<T> {
  const { loadHooks, StoredPageReader } = await import('@steadfetch/worker/stored');
  const loaded = await loadHooks(hooks);
  const found = await findRun(store, name);
  const run = { ...found, policy: policy ? withReadingKeys(found.policy, policy) : found.policy };
  const rules = rulesOf((await store.fleet.controls()).policy, run);
  rules.check();
  const done = new AbortController();
  try {
    return await use(run.id, new StoredPageReader({ ...run, rules }, loaded, AbortSignal.any([signal, done.signal])));
  } finally {
    done.abort();
  }
}

interface Batch {
  revised: { result: Result; revision: Revision }[];
  withoutBody: number;
  /** Its last place in the run's input. */
  last: number;
}

/** A batch is read from the database while the one before it is parsed, and the caller stores the one before that. */
async function* batchesOf(store: Store, run: number, reader: StoredPageReader, rows: number): AsyncGenerator<Batch> {
  const revise = async (results: Result[], after: number, last: number): Promise<Batch> => {
    const details = await store.revisions.details(run, after, last);
    const revising = results.filter(hasBody).flatMap((result) => {
      const known = details.get(result.idem_key);
      return known ? [reader.revise(result, known).then((revision) => ({ result, revision }))] : [];
    });
    const withoutBody = results.filter((result) => result.state === 'ok' && !hasBody(result)).length;
    return { revised: await Promise.all(revising), withoutBody, last };
  };
  const underWay: Promise<Batch>[] = [];
  for (let after = 0; ; ) {
    const { results, next: last } = await store.results.page(run, { after }, rows);
    if (last === null) break;
    const batch = revise(results, after, last);
    // Its failure is thrown when its turn comes.
    batch.catch(() => {});
    if (underWay.push(batch) > BATCHES_AHEAD) yield await (underWay.shift() as Promise<Batch>);
    after = last;
  }
  for (const batch of underWay) yield await batch;
}

async function replaceReadingKeys({ store, name, onWarning }: ExtractRequest, given: Policy): Promise<void> {
  const before = (await findRun(store, name)).policy;
  const after = withReadingKeys(before, given);
  await applyPolicy(store, after, name);
  for (const warning of changeWarnings(before, after)) onWarning(warning);
}

/** Stores the new results batch by batch, so an interruption loses nothing. `onProgress` gets a place in the input. */
export function extractRun(request: ExtractRequest, onProgress?: (place: number) => void): Promise<Extraction> {
  const { store, name, policy, signal } = request;
  return withReader(request, async (run, reader) => {
    const sums: Extraction = { pages: 0, now_ok: 0, now_failed: 0, without_body: 0, with_new_links: 0 };
    for await (const { revised, withoutBody, last } of batchesOf(store, run, reader, BATCH_ROWS)) {
      signal.throwIfAborted();
      sums.without_body += withoutBody;
      if (revised.length > 0) {
        // The policy is replaced only once there is a body to apply it to.
        if (policy && sums.pages === 0) await replaceReadingKeys(request, policy);
        const revisions = revised.map(({ revision }) => revision);
        const stored = await store.revisions.store(run, revisions);
        if (!stored) throw new NotFoundError(`the run ${name} has been pruned`);
        sums.pages += revised.length;
        for (const key of ['now_ok', 'now_failed', 'with_new_links'] as const) sums[key] += stored[key];
      }
      onProgress?.(last);
    }
    if (sums.pages === 0) throw noBodies(name);
    return sums;
  });
}

function asRevised({ body_base64: _, ...result }: Result, revision: Revision): Result {
  const outcome =
    revision.state === 'ok'
      ? { reason: null, error: null, data: JSON.parse(revision.data ?? '{}') }
      : { reason: 'invalid_content' as const, error: revision.error, data: {} };
  return { ...result, body: null, state: revision.state, ...outcome };
}

/**
 * `count` results as `extractRun` would leave them, without their bodies. Nothing is stored. Pages to which no rule applies,
 * such as a shop's categories, only make up the number.
 */
export function sampleRun(request: ExtractRequest, count: number): Promise<Result[]> {
  return withReader(request, async (run, reader) => {
    const withRules: Result[] = [];
    const others: Result[] = [];
    const rows = Math.min(Math.max(count, 25), BATCH_ROWS);
    for await (const { revised } of batchesOf(request.store, run, reader, rows)) {
      request.signal.throwIfAborted();
      for (const { result, revision } of revised)
        (revision.state === 'ok' && revision.data === undefined ? others : withRules).push(asRevised(result, revision));
      if (withRules.length >= count || others.length >= Math.max(count, MOST_PASSED_OVER)) break;
    }
    if (withRules.length + others.length === 0) throw noBodies(request.name);
    return [...withRules, ...others].slice(0, count);
  });
}

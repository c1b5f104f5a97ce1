import type { Context } from '@steadfetch/admin';
import { loadPolicy, STANDARD_PROXIES } from '@steadfetch/config';
import {
  FLEET_QUEUE,
  hostOf,
  InputError,
  MOST_BYTES_IN_MEMORY,
  NotFoundError,
  Outage,
  type Policy,
  type UrlRecord,
  UsageError,
  type Work,
  within,
} from '@steadfetch/core';
import { type Plan, Producer, planRun } from '@steadfetch/producer';
import type { Documents } from '@steadfetch/worker';
import type { EnqueueOptions, Input } from './api.ts';
import { entriesOf } from './input.ts';
import { RunHandle } from './run.ts';

export interface Production {
  /** The run gets a queue of its own. */
  own: boolean;
  /** Stops the reading of the input. */
  signal: AbortSignal;
  /** Called when the run exists, and awaited before its input is read. */
  opened?(run: RunHandle): Promise<void>;
}

/** A job that does not get to Redis is no loss, as workers find its claim; so it is not waited for for long. */
const DISPATCH_MS = 2000;

export async function dispatcherOf(context: Context): Promise<(work: Work) => Promise<void>> {
  const queues = await context.queues();
  const redis = new Outage('Redis', context.log);
  return async (work) => {
    if (work.jobs.length + work.deliveries.length === 0) return;
    const adding = queues.add(work).then(
      () => redis.worked(),
      (error) => redis.failed(error),
    );
    if (!(await within(DISPATCH_MS, adding))) redis.failed(new Error('it does not answer'));
  };
}

async function planOf(context: Context, input: Input, options: EnqueueOptions): Promise<Plan> {
  if (input === null && options.run === undefined)
    throw new UsageError('give URLs, a file or - for stdin; or --run ID to go on with a run');
  const policy = options.policy === undefined ? undefined : await loadPolicy(options.policy);
  const plan = await planRun(context.store, { ...options, policy }, context.env);
  if (input === null && !plan.existing)
    throw new NotFoundError(`there is no run "${plan.name}" to go on with; give URLs to start it`);
  return plan;
}

/** A sitemap is read by this process, so it would show this machine's address to a site that the workers reach by proxy. */
async function checkFleetRoute({ store }: Context, { rules, options }: Plan, { url, route }: UrlRecord): Promise<void> {
  if (options.proxy || route || rules.for(hostOf(url)).settings.route) return;
  if (!(await store.fleet.workers()).some(({ queue, has_proxy }) => queue === FLEET_QUEUE && has_proxy)) return;
  throw new InputError(
    `${url} was not fetched, as the workers use a proxy and this process has none; set PROXY_URL here too, or write "route: direct"`,
  );
}

/** Checks everything that can be checked, then makes or finds the run and streams the input into it. */
export async function produce(
  context: Context,
  input: Input,
  options: EnqueueOptions,
  production: Production,
): Promise<RunHandle> {
  const { store, gate, log, postgres } = context;
  const { own, signal } = production;
  const onWarning = options.onWarning ?? ((message: string): void => log.warn({ run_id: plan.name }, message));
  const [plan, entries, dispatch, hooks] = await Promise.all([
    planOf(context, input, options),
    entriesOf(input, signal, onWarning),
    dispatcherOf(context),
    options.hooks === undefined
      ? undefined
      : import('@steadfetch/worker').then((worker) => worker.loadHooks(options.hooks)),
  ]);
  signal.throwIfAborted();
  checkBodyLimits(plan.policy, plan.rules.archive);
  // The fleet's archive was checked when its policy was applied, and an outage of it must not turn work away.
  if (plan.rules.archive && (own || plan.policy?.archive))
    plan.warnings.push(
      ...(await context.archive.check(plan.rules.archive, { begun: plan.existing !== null, writesHere: own })),
    );
  if (own && plan.existing?.queue === FLEET_QUEUE)
    plan.warnings.push(
      `the fleet no longer works on this run; \`steadfetch enqueue --run ${plan.name}\` hands it back`,
    );
  // Credit may have been topped up since an exit was refused.
  if (own || !plan.existing) await gate.resetExits({ onlyRefused: plan.existing?.state !== 'blocked' });

  let firstRejection = '';
  const producer = await Producer.open(plan, own, {
    store,
    postgres,
    signal,
    dispatch,
    onWarning,
    onRejected: (rejection) => {
      firstRejection ||= `${rejection.place}: ${rejection.why}`;
      options.onRejected?.(rejection);
    },
  });
  const run = new RunHandle(context, plan.name, producer.run);
  let documents: Promise<Documents> | undefined;
  const closeDocuments = (): Promise<void> | undefined => documents?.then((open) => open.close()).catch(() => {});
  signal.addEventListener('abort', closeDocuments);
  try {
    options.onOpen?.(run);
    await production.opened?.(run);
    await producer.add(entries, async (record) => {
      if (!own) await checkFleetRoute(context, plan, record);
      documents ??= import('@steadfetch/worker').then((worker) => worker.Documents.open(context, hooks?.named));
      return (await documents).get(producer.run, record);
    });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    signal.removeEventListener('abort', closeDocuments);
    if (!signal.aborted) await closeDocuments();
    await producer.close();
  }
  signal.throwIfAborted();

  const { added, duplicates, rejected, capped, filtered, routes } = producer.intake;
  if (input !== null && added + duplicates + capped === 0) {
    const cause =
      filtered > 0
        ? `--include and --exclude left out all ${filtered} URLs of its sitemaps`
        : rejected > 0
          ? `every record was rejected (${firstRejection})`
          : 'it is empty';
    throw new InputError(
      `the input holds no URL: ${cause}. Give one http or https URL a line, or a table with a url column.`,
    );
  }
  for (const name of own ? [] : STANDARD_PROXIES.filter((variable) => routes[variable]))
    onWarning(`${name} serves only the workers that have it; to block the run on one that has no proxy, use PROXY_URL`);
  run.intake = { added, duplicates, rejected, routes: { ...routes } };
  options.onAdded?.(run.intake);
  return run;
}

/** The archive may be the fleet's, so a policy cannot be checked for this by itself. */
function checkBodyLimits(policy: Policy | null | undefined, archive: string | null): void {
  const sections = [policy?.defaults, ...Object.values(policy?.targets ?? {})];
  if (!archive && sections.some((section) => (section?.max_body_bytes ?? 0) > MOST_BYTES_IN_MEMORY))
    throw new UsageError(
      `max_body_bytes may pass ${MOST_BYTES_IN_MEMORY} only with an archive; add one, such as archive: { to: warc }`,
    );
}

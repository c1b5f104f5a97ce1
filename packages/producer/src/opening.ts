import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  checkRequiredFields,
  hasStandardProxy,
  type Rules,
  rulesOf,
  standardProxiesIn,
  withGateways,
} from '@steadfetch/config';
import {
  type CrawlOptions,
  type Environment,
  NotFoundError,
  type Policy,
  type RunOptions,
  UsageError,
} from '@steadfetch/core';
import type { FoundRun, Store } from '@steadfetch/store';
import { resolveBaseline } from './baseline.ts';
import { checkName } from './checks.ts';
import { changeWarnings, checkRoutesKept } from './replacement.ts';
import { readRunOptions } from './run-options.ts';
import { resolveSince } from './since.ts';
import { readsDifferently, staleDataWarnings } from './stale-data.ts';

export interface RunRequest extends CrawlOptions {
  allowPrivate?: boolean;
  run?: string;
  policy?: Policy;
}

/** A request that has been checked against what the ledger holds, and has changed nothing yet. */
export interface Plan {
  name: string;
  existing: FoundRun | null;
  policy: Policy | null;
  /** The run's options as they will be. */
  options: RunOptions;
  rules: Rules;
  /** The route that `HTTPS_PROXY` and `HTTP_PROXY` give a URL in this process. */
  standardProxyFor(url: string): string;
  /** What is valid, but will not do what was meant. */
  warnings: string[];
}

export async function findRun(store: Store, name: string): Promise<FoundRun> {
  const run = await store.runs.find(checkName(name));
  if (run && !run.pruning) return run;
  throw new NotFoundError(`there is no run "${name}"; \`steadfetch status\` lists the runs`);
}

export async function checkMatches(store: Store, pattern: string): Promise<void> {
  if (!(await store.series.hasAny(checkName(pattern))))
    throw new NotFoundError(
      `no run matches "${pattern}", in which * stands for any characters; \`steadfetch status\` lists the runs`,
    );
}

const newName = (): string =>
  `${new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-')}-${randomBytes(2).toString('hex')}`;

/** Options and rules that are valid, but cannot do what was meant. */
function crawlWarnings({ follow, scope, include = [], exclude = [] }: RunOptions, rules: Rules): string[] {
  const hostLike = [...include, ...exclude].filter((pattern) => /^\*\.[\w-]+(\.[\w-]+)+\//.test(pattern));
  return [
    follow &&
      rules.for('').settings.store === 'status' &&
      '--follow finds no links in pages that "store: status" does not download',
    !follow &&
      scope &&
      rules.valuesOf('parser').length === 0 &&
      '--scope applies only to a crawl; add --follow links or --follow next',
    !follow && rules.valuesOf('links').flat().length > 0 && "the policy's links rules apply only under --follow links",
    ...hostLike.map(
      (pattern) =>
        `the pattern ${pattern} starts with *, so it is matched against paths and not hosts; for subdomains use --scope domain`,
    ),
  ].filter((warning) => typeof warning === 'string');
}

export async function planRun(store: Store, request: RunRequest, env: Environment): Promise<Plan> {
  const { policy = null } = request;
  const { since, ...chosen } = readRunOptions(request, 'key');
  const { maxDepth } = chosen;
  const name = checkName(request.run ?? newName());
  const existing = await store.runs.find(name);
  if (existing?.pruning)
    throw new UsageError(`the run "${name}" is being pruned; let \`steadfetch prune\` finish, or use another id`);

  // Permission for private addresses goes with the policy that it was given beside.
  const allowPrivate = request.allowPrivate ?? (policy ? false : undefined);
  const earlier = await resolveSince(store, name, since, existing?.options);
  const given = {
    ...chosen,
    ...earlier,
    baseline: await resolveBaseline(store, earlier, existing?.id),
    allowPrivate,
    standardProxy: hasStandardProxy(env) || undefined,
  };
  const options: RunOptions = {
    ...withGateways(existing?.options ?? {}, env),
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };

  const { policy: fleet } = await store.fleet.controls();
  const rules = rulesOf(fleet, { policy: policy ?? existing?.policy ?? {}, options });
  rules.check();
  if (policy) checkRequiredFields(policy, fleet);
  if (maxDepth !== undefined && !options.follow && rules.valuesOf('parser').length === 0)
    throw new UsageError('--max-depth applies only to a crawl; add --follow links or --follow next');
  if (existing && policy)
    await checkRoutesKept(store, existing, {
      before: rulesOf(fleet, existing),
      after: rules,
      options,
      meant: [policy],
    });
  const warnings = existing && policy ? changeWarnings(existing.policy, policy) : [];
  warnings.push(...rules.warnings(), ...crawlWarnings(options, rules));
  if (policy?.parsers)
    warnings.push("parsers counts only in the fleet's policy; set it with `steadfetch policy apply`");
  if (options.standardProxy && !options.proxy && !hasStandardProxy(env))
    warnings.push(
      'the run began with HTTPS_PROXY or HTTP_PROXY, and neither is set here, so hosts with no route go direct',
    );
  const changed =
    !isDeepStrictEqual(policy ?? existing?.policy, existing?.policy) ||
    (allowPrivate && !existing?.options.allowPrivate);
  if (existing && changed && (await store.progress.run(name))?.failed)
    warnings.push(`a new policy does not try the run's failed URLs again; \`steadfetch retry ${name}\` does`);
  if (existing && policy && readsDifferently(existing.policy, policy))
    warnings.push(...(await staleDataWarnings(store, name)));
  return { name, existing, policy, options, rules, standardProxyFor: standardProxiesIn(env), warnings };
}

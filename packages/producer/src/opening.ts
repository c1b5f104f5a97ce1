import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { ignoredProxyWarnings, type Rules, rulesOf } from '@steadfetch/config';
import { type Environment, NotFoundError, type Policy, type RunOptions, UsageError } from '@steadfetch/core';
import type { FoundRun, Store } from '@steadfetch/store';
import { checkChoice, checkCount } from './checks.ts';
import { resolveSince } from './since.ts';

export interface RunRequest extends Pick<RunOptions, 'follow' | 'maxDepth' | 'maxPages' | 'allowPrivate'> {
  since?: string;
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
  /** What is valid, but will not do what was meant. */
  warnings: string[];
}

const LONGEST_NAME = 200;

export function checkName(name: unknown): string {
  if (name === '.' || name === '..')
    throw new UsageError(`a run's id cannot be "${name}", which no URL can hold; choose another`);
  if (typeof name === 'string' && name.length <= LONGEST_NAME && /^[^\p{Cc}\p{Cs}]+$/u.test(name) && name.trim())
    return name;
  throw new UsageError(
    `a run's id is text of 1 to ${LONGEST_NAME} characters with no control character, such as "shop-2026-03"`,
  );
}

export async function findRun(store: Store, name: string): Promise<FoundRun> {
  const run = await store.runs.find(checkName(name));
  if (run && !run.pruning) return run;
  throw new NotFoundError(`there is no run "${name}"; \`steadfetch status\` lists the runs`);
}

const newName = (): string =>
  `${new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-')}-${randomBytes(2).toString('hex')}`;

export async function planRun(store: Store, request: RunRequest, env: Environment): Promise<Plan> {
  const { follow, maxDepth, maxPages, since, policy = null } = request;
  const name = checkName(request.run ?? newName());
  const existing = await store.runs.find(name);
  if (existing?.pruning)
    throw new UsageError(`the run "${name}" is being pruned; let \`steadfetch prune\` finish, or use another id`);
  checkChoice(follow, ['links', 'next'], 'follow');
  checkCount(maxDepth, 0, 'the maximum depth');
  checkCount(maxPages, 1, 'the maximum number of pages');
  if (since !== undefined) checkName(since);

  // Permission for private addresses goes with the policy that it was given beside. A proxy is never taken away.
  const allowPrivate = request.allowPrivate ?? (policy ? false : undefined);
  const given = {
    follow,
    maxDepth,
    maxPages,
    ...(await resolveSince(store, name, since, existing?.options)),
    allowPrivate,
    proxy: env.PROXY_URL ? true : undefined,
    stickyProxy: env.STICKY_PROXY_URL ? true : undefined,
  };
  const options: RunOptions = {
    ...existing?.options,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
  if (maxDepth !== undefined && !options.follow)
    throw new UsageError('--max-depth bounds a crawl; add --follow links or --follow next');

  const rules = rulesOf((await store.fleet.controls()).policy, { policy: policy ?? existing?.policy ?? {}, options });
  rules.check();
  const warnings = [...rules.warnings(), ...ignoredProxyWarnings(env, rules.for('').settings, options)];
  const widened = (['follow', 'maxDepth', 'maxPages'] as const).some((key) => options[key] !== existing?.options[key]);
  if (existing && options.follow && widened) {
    warnings.push(
      `pages that are already stored are not read for links again; to crawl further, start a new run with --since ${name}`,
    );
  }
  if (options.follow && rules.for('').settings.store === 'status')
    warnings.push('--follow finds no links in pages that "store: status" does not download');
  const changed =
    !isDeepStrictEqual(policy ?? existing?.policy, existing?.policy) ||
    (allowPrivate && !existing?.options.allowPrivate);
  if (existing && changed && (await store.progress.run(name))?.failed)
    warnings.push(`a new policy does not try the run's failed URLs again; \`steadfetch retry ${name}\` does`);
  return { name, existing, policy, options, rules, warnings };
}

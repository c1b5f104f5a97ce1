// Chooses where in a run's policy the rules of a trial belong, so that they apply to its pages and leave others alone.
import { isDeepStrictEqual } from 'node:util';
import { PathTargets, patternsFor, Rules, splitTarget } from '@steadfetch/config';
import { type Extract, hostOf, type JsonObject, type Policy } from '@steadfetch/core';
import type { UrlSet } from '@steadfetch/store';
import type { TargetChange } from '../policy-text.ts';

export interface TriedPage {
  url: string;
  finalUrl: string;
  /** What the rules gave on it. */
  data: JsonObject;
}

/** What becomes of one field's rule. A target that is null is `defaults`. */
export type Placement = { field: string } & (
  | { type: 'set'; targets: (string | null)[] }
  | { type: 'unchanged' | 'empty' }
);

type Scope = Pick<UrlSet, 'hostPattern' | 'search'>;

const hasValue = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : (value ?? '') !== '');

const pathTargetsOf = ({ targets = {} }: Policy, { finalUrl }: TriedPage): string[] =>
  new PathTargets(Object.keys(targets)).matching(hostOf(finalUrl), finalUrl);

/** The target whose rule for the field is in force on a page, or else `defaults`. */
const ownerOf = (policy: Policy, field: string, page: TriedPage): string | null =>
  [...patternsFor(hostOf(page.url)), ...pathTargetsOf(policy, page)].findLast(
    (name) => policy.targets?.[name]?.extract?.[field] !== undefined,
  ) ?? null;

/** The target for pages like this one: the folder that was searched for, the policy's own path target, or the host. */
function narrowTargetOf(policy: Policy, page: TriedPage, { hostPattern, search }: Scope): string {
  const finalHost = hostOf(page.finalUrl);
  const narrowest = pathTargetsOf(policy, page).at(-1);
  const existing = splitTarget(narrowest ?? '');
  const isFolder =
    search?.startsWith('/') && !/[*?]/.test(search) && new URL(page.finalUrl).pathname.startsWith(search);
  if (isFolder && `${search}*`.length > existing.path.length) return `${finalHost}${search}*`;
  if (narrowest === undefined) return hostOf(page.url);
  // A target of many hosts would carry the rule past the one that was chosen.
  const isWider = hostPattern !== undefined && existing.host.startsWith('*') && existing.host !== hostPattern;
  return isWider ? finalHost + existing.path : narrowest;
}

/** A rule is set only for pages on which it gave a value. One that is in force on a tried page was not edited. */
export function placeRules(
  policies: { fleet: Policy; run: Policy },
  tried: Extract,
  pages: TriedPage[],
  scope: Scope,
): Placement[] {
  const rules = new Rules(policies.fleet, policies.run);
  const spansHosts = !scope.hostPattern && !scope.search && new Set(pages.map(({ url }) => hostOf(url))).size > 1;
  return Object.entries(tried).map(([field, rule]): Placement => {
    if (pages.some(({ url, finalUrl }) => isDeepStrictEqual(rules.forPage(url, finalUrl).extract[field], rule)))
      return { field, type: 'unchanged' };
    const filled = pages.filter(({ data }) => hasValue(data[field]));
    // Only a rule that works on every page of several hosts may take the place of one that other hosts share.
    const isGeneral = spansHosts && filled.length === pages.length;
    const targetOf = (page: TriedPage): string | null =>
      isGeneral ? ownerOf(policies.run, field, page) : narrowTargetOf(policies.run, page, scope);
    const targets = [...new Set(filled.map(targetOf))];
    return targets.length > 0 ? { field, type: 'set', targets } : { field, type: 'empty' };
  });
}

export const changesOf = (placements: Placement[], tried: Extract): TargetChange[] =>
  placements.flatMap((placement) => {
    const extract = Object.fromEntries(Object.entries(tried).filter(([field]) => field === placement.field));
    return placement.type === 'set' ? placement.targets.map((target) => ({ target, keys: { extract } })) : [];
  });

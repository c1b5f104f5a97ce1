// Chooses where in a run's policy the rules of a trial belong, so that they apply to its pages and leave others alone.
import { isDeepStrictEqual } from 'node:util';
import { PathTargets, patternsFor, Rules, splitTarget } from '@steadfetch/config';
import { type Extract, hostOf, type JsonObject, type Policy } from '@steadfetch/core';
import type { UrlSet } from '@steadfetch/store';
import type { TargetChange } from '../policy-text.ts';
import { hasValue } from './filled.ts';

export interface TriedPage {
  url: string;
  finalUrl: string;
  /** What the rules gave on it, and what the run has stored for it. */
  data: JsonObject;
  stored: JsonObject;
}

/** What becomes of one field's rule. A target that is null is `defaults`. */
export type Placement = { field: string } & (
  | { type: 'set'; targets: (string | null)[] }
  | { type: 'unchanged' | 'empty' | 'overridden' }
);

/** The filter that chose the pages, and the run's host if it has only one. */
type Scope = Pick<UrlSet, 'hostPattern' | 'search'> & { onlyHost?: string };

const pathTargetsOf = ({ targets = {} }: Policy, { finalUrl }: TriedPage): string[] =>
  new PathTargets(Object.keys(targets)).matching(hostOf(finalUrl), finalUrl);

/** The target whose rule for the field is in force on a page, or else `defaults`. */
const ownerOf = (policy: Policy, field: string, page: TriedPage): string | null =>
  [...patternsFor(hostOf(page.url)), ...pathTargetsOf(policy, page)].findLast(
    (name) => policy.targets?.[name]?.extract?.[field] !== undefined,
  ) ?? null;

/** `/product/*` for a search such as `/product`, `/product/` or `/product/12`, if the path begins with it. */
function folderOf(path: string, search = ''): string | null {
  const end = path.startsWith(search) ? path.lastIndexOf('/', search.length) : 0;
  return end > 0 ? `${path.slice(0, end)}/*` : null;
}

/** The target for pages like this one: the folder that was searched for, the policy's own path target, or the host. */
function narrowTargetOf(policy: Policy, page: TriedPage, { hostPattern, search }: Scope): string {
  const finalHost = hostOf(page.finalUrl);
  const narrowest = pathTargetsOf(policy, page).at(-1);
  const existing = splitTarget(narrowest ?? '');
  const folder = folderOf(new URL(page.finalUrl).pathname, search);
  if (folder && folder.length > existing.path.length) return finalHost + folder;
  if (narrowest === undefined) return hostOf(page.url);
  // A target of many hosts would carry the rule past the one that was chosen.
  const isWider = hostPattern !== undefined && existing.host.startsWith('*') && existing.host !== hostPattern;
  return isWider ? finalHost + existing.path : narrowest;
}

/**
 * A rule is set only for pages on which it gave a value. One that is in force on a tried page may not have been edited,
 * so it replaces no value on the others, and adds a field to them only if they were chosen by a filter.
 */
export function placeRules(
  policies: { fleet: Policy; run: Policy },
  tried: Extract,
  pages: TriedPage[],
  scope: Scope,
): Placement[] {
  const rules = new Rules(policies.fleet, policies.run);
  const isFiltered = Boolean(scope.hostPattern ?? scope.search);
  const spansHosts = !isFiltered && new Set(pages.map(({ url }) => hostOf(url))).size > 1;
  return Object.entries(tried).map(([field, rule]): Placement => {
    const ruleOn = ({ url, finalUrl }: TriedPage): unknown => rules.forPage(url, finalUrl).extract[field];
    const others = pages.filter((page) => !isDeepStrictEqual(ruleOn(page), rule));
    const isInForce = others.length < pages.length;
    const lacksValue = (page: TriedPage): boolean =>
      !hasValue(page.stored[field]) && (isFiltered || ruleOn(page) !== undefined);
    const filled = others.filter((page) => hasValue(page.data[field]) && (!isInForce || lacksValue(page)));
    if (filled.length === 0) return { field, type: isInForce ? 'unchanged' : 'empty' };
    if (filled.every((page) => ownerOf(policies.fleet, field, page) !== null)) return { field, type: 'overridden' };
    // Only a rule that works on every page of several hosts may take the place of one that other hosts share.
    const isGeneral = spansHosts && filled.length === pages.length;
    const targetOf = (page: TriedPage): string | null => {
      const owner = ownerOf(policies.run, field, page);
      const narrow = narrowTargetOf(policies.run, page, scope);
      // A target for the run's only host would hide the broken rule, and leave it in the policy.
      const replacesDefault = narrow === scope.onlyHost && policies.run.defaults?.extract?.[field] !== undefined;
      return isGeneral || (replacesDefault && owner === null) ? owner : narrow;
    };
    return { field, type: 'set', targets: [...new Set(filled.map(targetOf))] };
  });
}

export const changesOf = (placements: Placement[], tried: Extract): TargetChange[] =>
  placements.flatMap((placement) => {
    const extract = Object.fromEntries(Object.entries(tried).filter(([field]) => field === placement.field));
    return placement.type === 'set' ? placement.targets.map((target) => ({ target, keys: { extract } })) : [];
  });

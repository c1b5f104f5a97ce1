import type { Policy, Target } from '@steadfetch/core';
import { normaliseTarget, PAGE_KEYS, splitTarget } from '../patterns/target-names.ts';
import { MAX_PROBLEMS, nearest, type Path, type Problem, refusal, showPath, showValue } from '../problems.ts';
import { policySchema } from '../schema/policy.ts';
import { hasVariable } from '../schema/values.ts';
import { problemsOf } from './issues.ts';

export const POLICY_MAX_BYTES = 1024 * 1024;
/** Aliases may make a policy larger than its file. */
const MAX_EXPANDED = 4 * POLICY_MAX_BYTES;
/** Each level of an extraction rule's `each` adds up to three. */
const MAX_DEPTH = 24;
const UNSTORABLE = /[\0\p{Surrogate}]/u;
const UNTRUSTED = "in a policy sent over HTTP or a queue; put it in the fleet's policy, with `steadfetch policy apply`";

export interface CheckOptions {
  /** What messages call the policy. */
  name?: string;
  /** It came from the HTTP API or the intake queue, so it gets no access to the workers' network or environment. */
  untrusted?: boolean;
}

/** Validates a policy, and returns a copy in its normal form. Throws a `PolicyError` with a line for each problem. */
export function checkPolicy(value: unknown, { name = 'policy', untrusted = false }: CheckOptions = {}): Policy {
  return validate(value, untrusted, (problems) => refusal(name, problems));
}

export function validate(value: unknown, untrusted: boolean, refuse: (problems: Problem[]) => Error): Policy {
  const problems: Problem[] = [];
  const result = policySchema().safeParse(plainCopy(value ?? {}, untrusted, problems, refuse), { reportInput: true });
  if (!result.success) throw refuse([...problems, ...result.error.issues.flatMap(problemsOf)]);
  const policy = result.data;
  const all = [
    ...problems,
    ...hostKeysUnderPaths(policy),
    ...unextractedFields(policy),
    ...(untrusted ? privileges(policy) : []),
  ];
  if (all.length > 0) throw refuse(all);
  if (!policy.targets) return policy;
  const targets = Object.entries(policy.targets).map(([pattern, target]) => [normaliseTarget(pattern), target]);
  return { ...policy, targets: Object.fromEntries(targets) };
}

/** A copy with no undefined value, made within bounds, so that a cycle or a bomb of aliases is refused quickly. */
function plainCopy(
  root: unknown,
  untrusted: boolean,
  problems: Problem[],
  refuse: (problems: Problem[]) => Error,
): unknown {
  let room = MAX_EXPANDED;
  const at = (path: Path, rest: string): Problem => ({ path, message: `${showPath(path)} ${rest}` });
  const copy = (value: unknown, path: Path): unknown => {
    room -= typeof value === 'string' ? value.length + 8 : 8;
    if (room < 0)
      throw refuse([at([], 'is larger than 4 MiB with its aliases written out; use "defaults" or wildcards')]);
    if (path.length > MAX_DEPTH)
      throw refuse([at(path, 'is nested deeper than any key of a policy; check its indent')]);
    if (typeof value === 'string') {
      if (UNSTORABLE.test(value)) problems.push(at(path, 'holds a NUL or half a surrogate pair; remove it'));
      if (untrusted && hasVariable(value)) problems.push(at(path, `cannot use \${NAME} ${UNTRUSTED}`));
    }
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item, index) => copy(item, [...path, index]));
    if (Object.prototype.toString.call(value) !== '[object Object]') {
      throw refuse([at(path, 'must be plain data: text, a number, a list or a plain object')]);
    }
    if (Object.hasOwn(value, '__proto__'))
      problems.push(at([...path, '__proto__'], 'cannot be a name; choose another'));
    const entries = Object.entries(value).filter(([key, item]) => item !== undefined && key !== '__proto__');
    return Object.fromEntries(entries.map(([key, item]) => [copy(key, [...path, key]), copy(item, [...path, key])]));
  };
  return copy(root, []);
}

export const sectionsOf = ({ defaults = {}, targets = {} }: Policy): [Path, Target][] => [
  [['defaults'], defaults],
  ...Object.entries(targets).map(([pattern, target]): [Path, Target] => [['targets', pattern], target]),
];

/** The keys that would give a stranger the use of the workers' network, files or credentials. */
function privileges(policy: Policy): Problem[] {
  const { routes = {}, allow_private: allowed = false } = policy;
  const used: [Path, unknown][] = [
    [['routes'], Object.keys(routes).length],
    [['identity'], policy.identity],
    [['parsers'], policy.parsers],
    [['archive'], policy.archive !== undefined],
    [['allow_private'], Array.isArray(allowed) ? allowed.length : allowed],
    ...sectionsOf(policy).map(([section, target]): [Path, unknown] => [[...section, 'auth'], target.auth]),
    ...sectionsOf(policy).map(([section, target]): [Path, unknown] => [[...section, 'tls'], target.tls]),
  ];
  return used
    .filter(([, isUsed]) => isUsed)
    .map(([path]) => ({ path, message: `${showPath(path)} cannot be set ${UNTRUSTED}` }));
}

/** Refuses an untrusted policy that names a hook which the `fleet` does not list. Whatever a parser returns is stored. */
export function checkHooksListed(policy: Policy, { parsers = [] }: Policy): void {
  const named = sectionsOf(policy).flatMap(([section, { parser, browser }]) => [
    { path: [...section, 'parser'], hook: parser },
    { path: [...section, 'browser', 'hook'], hook: browser?.hook },
  ]);
  const problems = named
    .filter(({ hook }) => hook && !parsers.includes(hook))
    .map(({ path, hook }) => ({
      path,
      message: `${showPath(path)} is ${showValue(hook)}, which other services may not name; add it to "parsers" in the fleet's policy`,
    }));
  if (problems.length > 0) throw refusal('policy', problems);
}

function hostKeysUnderPaths({ targets = {} }: Policy): Problem[] {
  return Object.entries(targets).flatMap(([name, target]) => {
    const { host, path } = splitTarget(name);
    const keys = path ? Object.keys(target).filter((key) => !PAGE_KEYS.includes(key)) : [];
    return keys.map((key) => ({
      path: ['targets', name, key],
      message: `${showPath(['targets', name, key])} concerns a whole host, and this target has a path; move it to the target "${host}"`,
    }));
  });
}

/** Only where the policy has an `extract` of its own: otherwise the fleet's policy or a hook may give the fields. */
function unextractedFields(policy: Policy): Problem[] {
  const { defaults = {} } = policy;
  const sections = sectionsOf(policy);
  if (sections.some(([, target]) => target.parser)) return [];
  const extracted = new Set(sections.flatMap(([, target]) => Object.keys(target.extract ?? {})));
  return sections.flatMap(([section, target]) => {
    const names = Object.keys({ ...defaults.extract, ...target.extract });
    return (target.expect?.fields ?? []).flatMap((field, index) => {
      if (names.length === 0 || extracted.has(field)) return [];
      const path = [...section, 'expect', 'fields', index];
      const meant = index < MAX_PROBLEMS && nearest(field, names);
      const fix = meant ? `did you mean ${showValue(meant)}?` : 'add it there';
      return [{ path, message: `${showPath(path)} is ${showValue(field)}, which is not in "extract"; ${fix}` }];
    });
  });
}
